/*
 * The launches that may still be running. A fault shows only at some later call, and this is how
 * it gets back to its kernel. The caller holds the watcher's lock.
 */
#ifndef JC_GPU_LAUNCHES_H
#define JC_GPU_LAUNCHES_H

#include "common/launch.h"
#include "gpu/watch.h"

/* Optional: does the set-up that the second launch would otherwise pay for. */
void jc_launches_prepare(void);

/* Before every launch, and after one that succeeded. */
void jc_launches_approach(const struct jc_call *call);
void jc_launches_add(const struct jc_call *call);

void jc_launches_begin_capture(const struct jc_call *call);
void jc_launches_end_capture(const struct jc_call *call);
void jc_launches_add_graph(const struct jc_call *call);

/* After the calls that prove work to be finished. */
void jc_launches_all_done(const struct jc_call *call);
void jc_launches_stream_done(const struct jc_call *call);
void jc_launches_copy_done(const struct jc_call *call);
void jc_launches_reset(const struct jc_call *call);

bool jc_launches_unfinished(struct jc_stack *last_launch);

void jc_launches_explain_refusal(const struct jc_call *call, int code, struct jc_event *event,
                                 char *cause, size_t cause_size);
void jc_launches_explain_fault(int code, struct jc_event *event, char *cause, size_t cause_size);

#endif
