/* Gets a line to the notebook, whatever the program has done to its own process. */
#ifndef JC_COMMON_DELIVERY_H
#define JC_COMMON_DELIVERY_H

#include <stdbool.h>
#include <stddef.h>

enum jc_delivery {
    JC_NO_NOTEBOOK,
    JC_UNDELIVERED, /* there is a notebook, and it could not be reached */
    JC_FILED,       /* for a Python notebook to read once its cell has ended */
    JC_SENT,
};

/* Safe in a signal handler. One that is to `wait` for the kernel's answer is never filed. */
enum jc_delivery jc_delivery_send(const char *line, size_t length, bool wait);

/*
 * Whether the notebook has moved on to another cell since `*round`, which is brought up to date.
 * What was reported before is then news again. Only a process that outlasts a cell sees that.
 */
bool jc_delivery_is_new_round(long *round);

#endif
