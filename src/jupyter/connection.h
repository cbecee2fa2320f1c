/* The connection file that a Jupyter client writes for its kernel. */
#ifndef JUPYTER_CONNECTION_H
#define JUPYTER_CONNECTION_H

#include "base/error.h"

enum channel {
    CHANNEL_SHELL,
    CHANNEL_CONTROL,
    CHANNEL_STDIN,
    CHANNEL_IOPUB,
    CHANNEL_HEARTBEAT,
    CHANNEL_COUNT,
};

struct connection {
    char *endpoints[CHANNEL_COUNT];
    char *key; /* empty if messages are not signed */
    char *signature_scheme;
    char *curve_public_key; /* both NULL without CurveZMQ */
    char *curve_secret_key;
};

/* Release it whether or not this succeeds. */
bool connection_read(const char *path, struct connection *connection, struct error *err);
void connection_release(struct connection *connection);

#endif
