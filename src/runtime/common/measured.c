/* Sends what notebook.h's nb_bench and nb_check have found. */
#include "common/event.h"

#include <stdio.h>

enum { LONGEST_NAME = 200 };

int jc_report_bench(const char *name, const char *members)
{
    struct jc_event event;
    char shortened[LONGEST_NAME];

    snprintf(shortened, sizeof shortened, "%s", name);
    jc_event_begin(&event, JC_EVENT_BENCH);
    jc_event_string(&event, "name", shortened);
    jc_event_members(&event, members);
    return jc_event_send(&event);
}

int jc_report_check(int agrees, const char *text)
{
    struct jc_event event;
    struct jc_stack stack;

    jc_stack_capture(&stack);
    jc_event_begin(&event, agrees ? JC_EVENT_MATCH : JC_EVENT_MISMATCH);
    jc_event_string(&event, "text", text);
    jc_event_stack(&event, &stack);
    return jc_event_send(&event);
}
