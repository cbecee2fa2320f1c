/* Gets a line to the notebook, whatever the program has done to its own process. */
#ifndef JC_COMMON_DELIVERY_H
#define JC_COMMON_DELIVERY_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

enum jc_delivery {
    JC_NO_NOTEBOOK,
    JC_UNDELIVERED, /* there is a notebook, and it could not be reached */
    JC_FILED,       /* for a Python notebook to read once its cell has ended */
    JC_SENT,
};

/* Safe in a signal handler. One that is to `wait` for the kernel's answer is never filed. */
enum jc_delivery jc_delivery_send(const char *line, size_t length, bool wait);

bool jc_delivery_is_filing(void);
/* Whether a kernel takes events as they come. */
bool jc_delivery_is_immediate(void);

/* Who has reported so far, and under which cell of a Python or a live notebook. */
struct jc_reporter {
    pid_t process;
    long cell;
};

/* In a live process. */
void jc_delivery_begin_cell(void);

/* While Python calls a function, this thread's events go to that file. The end tells of any. */
void jc_delivery_begin_call(int file);
bool jc_delivery_end_call(void);

/* Whether either has changed, so that all is news again. Brings `reporter` up to date. */
bool jc_delivery_starts_afresh(struct jc_reporter *reporter);

#endif
