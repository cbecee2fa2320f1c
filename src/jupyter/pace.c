/* Keeps count of the last three seconds of output. */
#include "jupyter/pace.h"

/* The margin is for JSON's escapes in the last piece, and for what an interrupt sends at once. */
enum { BYTE_BUDGET = 2200000, MESSAGE_BUDGET = 2000 };

static long long tenth_of(double seconds)
{
    return (long long)(seconds * 10);
}

void pace_record(struct pace *pace, double now, size_t bytes)
{
    long long tenth = tenth_of(now);
    int slot = (int)(tenth % PACE_SLOTS);

    if (pace->slots[slot].tenth != tenth)
        pace->slots[slot].bytes = pace->slots[slot].messages = 0;
    pace->slots[slot].tenth = tenth;
    pace->slots[slot].bytes += bytes;
    pace->slots[slot].messages++;
}

static void add_up(const struct pace *pace, double now, size_t *bytes, size_t *messages)
{
    *bytes = *messages = 0;
    for (int slot = 0; slot < PACE_SLOTS; slot++) {
        if (pace->slots[slot].tenth > tenth_of(now) - PACE_SLOTS) {
            *bytes += pace->slots[slot].bytes;
            *messages += pace->slots[slot].messages;
        }
    }
}

size_t pace_allowance(const struct pace *pace, double now)
{
    size_t bytes, messages;

    add_up(pace, now, &bytes, &messages);
    return bytes < BYTE_BUDGET && messages < MESSAGE_BUDGET ? BYTE_BUDGET - bytes : 0;
}

size_t pace_recent_messages(const struct pace *pace, double now)
{
    size_t bytes, messages;

    add_up(pace, now, &bytes, &messages);
    return messages;
}
