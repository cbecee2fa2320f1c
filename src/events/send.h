/* Sends events from a helper of ours that runs under a notebook. */
#ifndef EVENTS_SEND_H
#define EVENTS_SEND_H

#include "base/error.h"
#include "events/event.h"

/* Takes over `event`. Returns once the kernel has taken all earlier output, and has handled it. */
bool event_send(json_t *event, struct error *err);
/* Shows a note under the cell; or on stderr, where there is no notebook. */
void event_send_note(const char *format, ...) PRINTF_LIKE(1);

#endif
