/* Says why samples/helper_cuda.h or nb_load is about to end the program. */
#include "common/event.h"

void jc_giving_up(const char *text)
{
    struct jc_event event;
    struct jc_stack stack;

    jc_stack_capture(&stack);
    jc_event_begin(&event, JC_EVENT_GAVE_UP);
    jc_event_string(&event, "text", text);
    jc_event_stack(&event, &stack);
    jc_event_send_failure(&event, true, text);
}
