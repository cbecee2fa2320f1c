/*
 * jupyter_server silently drops output beyond 3 MB or 3,000 messages in three seconds.
 * This keeps count of the last three seconds, so that we stay below both.
 */
#ifndef JUPYTER_PACE_H
#define JUPYTER_PACE_H

#include <stddef.h>

enum { PACE_SLOTS = 33 };

/* A zeroed pace has sent nothing. */
struct pace {
    struct {
        long long tenth; /* of a second */
        size_t bytes;
        size_t messages;
    } slots[PACE_SLOTS];
};

void pace_record(struct pace *pace, double now, size_t bytes);

/* How many more bytes may go now; 0 also if there have been too many messages. */
size_t pace_allowance(const struct pace *pace, double now);
size_t pace_recent_messages(const struct pace *pace, double now);

#endif
