/* Says why one of our headers is about to end the program. */
#include "common/event.h"

static void give_up(const char *text, bool is_over_file)
{
    struct jc_event event;
    struct jc_stack stack;

    jc_stack_capture(&stack);
    jc_event_begin(&event, JC_EVENT_GAVE_UP);
    jc_event_string(&event, "text", text);
    jc_event_bool(&event, "file", is_over_file);
    jc_event_stack(&event, &stack);
    jc_event_send_failure(&event, true, text);
}

void jc_giving_up(const char *text)
{
    give_up(text, false);
}

void jc_giving_up_on_file(const char *text)
{
    give_up(text, true);
}
