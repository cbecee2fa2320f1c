/* The streams that are being captured into graphs. The caller holds the watcher's lock. */
#ifndef JC_GPU_CAPTURES_H
#define JC_GPU_CAPTURES_H

#include <stdbool.h>

void jc_captures_add(void *stream);
void jc_captures_remove(void *stream);
void jc_captures_reset(void);

bool jc_captures_any(void);
/* Whether work that is put into this stream is captured, and so does not run. */
bool jc_captures_include(void *stream);

/* Ends those that the program has left open, during which nothing can be waited for. */
void jc_captures_abandon(void);

#endif
