/* Gives the threads that cells start, and their OpenMP regions, a way out of the cells' code. */
#ifndef JC_LIVE_THREADS_H
#define JC_LIVE_THREADS_H

#include <stdbool.h>

/* What a module, by its dlopen() handle, is to call in place of that function; or NULL. */
void *jc_threads_stand_in(const char *name, void *handle);

/* What the main thread starts from now on is the new cell's, and so is all that they start. */
void jc_threads_begin_cell(void);

/* Marks the present cell's threads as having to end. */
void jc_threads_dismiss(void);
bool jc_threads_is_dismissed(void);
/* Sends the signal, which may be 0, to those that have yet to end. False if there is none. */
bool jc_threads_signal_dismissed(int signal);

/* Whether the caller is such a thread, or is in a region. If so, leaving ends that. */
bool jc_threads_can_leave(void);
_Noreturn void jc_threads_leave(void);

#endif
