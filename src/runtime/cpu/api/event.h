/* Events: moments in a stream, or places in a graph that is being captured. */
#ifndef JC_CPU_API_EVENT_H
#define JC_CPU_API_EVENT_H

#include "cpu/api/graph.h"

struct CUevent_st {
    unsigned flags;
    int64_t time;                  /* 0 until it is recorded */
    unsigned long long capture_id; /* of the capture that it was last recorded in, or 0 */
    struct jc_nodes last;          /* the place in that capture */
};

/* Fails the call unless the event exists. */
cudaError_t jc_event_check(cudaEvent_t event);

/* Records the present moment, if the event still exists. */
void jc_event_stamp(cudaEvent_t event);

#endif
