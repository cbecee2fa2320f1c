/*
 * Marks in a stream that the GPU ticks off in host memory. After a fault the driver answers no
 * question, not even about an event, but these can still be read.
 */
#ifndef JC_GPU_MILESTONES_H
#define JC_GPU_MILESTONES_H

#include <stdbool.h>

void jc_milestones_prepare(void);

/* Returns 0 if there can be none. Only the first few succeed, so that long loops cost nothing. */
int jc_milestones_enqueue(void *stream);
bool jc_milestones_passed(int milestone);

/* While work is being timed there are none, up to the next recycling at most. */
void jc_milestones_pause(bool pauses);

/* All have been passed, and nobody will ask about them. */
void jc_milestones_recycle(void);

/* The context that they belonged to is gone. */
void jc_milestones_reset(void);

#endif
