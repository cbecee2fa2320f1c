/* Events: moments in a stream, or places in a graph that is being captured. */
#ifndef JC_CPU_API_EVENT_H
#define JC_CPU_API_EVENT_H

#include "cpu/api/graph.h"

struct CUevent_st {
    unsigned flags;
    int64_t time;                  /* 0 until it is recorded */
    unsigned long long capture_id; /* of the capture that it was last recorded in, or 0 */
    struct jc_mark mark;
    struct jc_origin recorded;
    struct jc_nodes last; /* the place in that capture */
};

/* Fails the call unless the event exists. */
cudaError_t jc_event_check(cudaEvent_t event);

/* Each does nothing if the event no longer exists. Records the present moment. */
void jc_event_stamp(cudaEvent_t event, struct jc_track track);
/* Has the track's later work wait for it. */
void jc_event_hold(cudaEvent_t event, struct jc_track track);

#endif
