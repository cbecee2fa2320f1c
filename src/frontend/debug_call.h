/* A request of the Debug Adapter Protocol, from its arrival to its response. */
#ifndef FRONTEND_DEBUG_CALL_H
#define FRONTEND_DEBUG_CALL_H

#include "base/json.h"

/* It lasts as long as the kernel. */
struct debug_client {
    /* Takes over the event. */
    void (*send_event)(struct debug_client *client, json_t *event);
};

struct debug_call {
    const json_t *request;
    struct debug_client *client;
    /* Takes over the response, and frees the call. */
    void (*respond)(struct debug_call *call, json_t *response);
    struct debug_call *next; /* for whoever has to keep it waiting */
};

#endif
