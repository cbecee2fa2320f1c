/* Runs a cell's code so that no way of ending it ends the process. */
#ifndef JC_LIVE_CELL_H
#define JC_LIVE_CELL_H

#include <stdbool.h>

struct jc_cell_end {
    int status, signal;
    bool was_stopped;  /* at the kernel's request */
    bool has_returned; /* from main, so its variables are gone */
};

/* `give_up` is called after a crash from which there is no going on, and does not return. */
void jc_cell_prepare(void (*give_up)(void));

/* On the main thread. */
void jc_cell_run(void (*code)(void));

/* From within that code, once its main has returned. */
_Noreturn void jc_cell_returned(int status);

/* Before each request; and how it has gone since. */
void jc_cell_forget_end(void);
struct jc_cell_end jc_cell_end(void);

/* From another thread: asks the cell to stop; and goes on urging it, if anything has asked. */
void jc_cell_stop(void);
void jc_cell_urge(void);

/* The kernel kills a stopped cell's children, which the next cell's wait() would get. */
void jc_cell_collect_killed_children(void);

/* For real. */
_Noreturn void jc_cell_end_process(int status);

#endif
