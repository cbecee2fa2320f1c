/* The envelopes of the Debug Adapter Protocol. */
#ifndef DEBUG_MESSAGES_H
#define DEBUG_MESSAGES_H

#include "frontend/debug_call.h"

const char *messages_command(const struct debug_call *call);
const json_t *messages_arguments(const struct debug_call *call);

/* Takes over `body`. Without one, the request has failed, and `why_not` says why. */
void messages_respond(struct debug_call *call, json_t *body, const char *why_not);
/* Takes over `body`. */
void messages_send_event(struct debug_client *client, const char *name, json_t *body);

#endif
