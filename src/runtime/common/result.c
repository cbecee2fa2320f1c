/* Sends the value of a snippet's last expression, which jc_result.h has put into words. */
#include "common/event.h"

#include <stdio.h>

void jc_result(const char *text)
{
    struct jc_event event;

    jc_event_begin(&event, JC_EVENT_RESULT);
    jc_event_string(&event, "text", text);
    if (!jc_event_send(&event))
        puts(text);
}
