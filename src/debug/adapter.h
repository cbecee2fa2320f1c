/* A notebook's debugger, as a client of the Debug Adapter Protocol sees it. */
#ifndef DEBUG_ADAPTER_H
#define DEBUG_ADAPTER_H

#include "debug/attendant.h"

/* A zeroed value is off, and has no breakpoints. */
struct adapter {
    bool is_on;
    struct sources sources;
    struct debug_client *client;
    struct attendant *attendant; /* of the run that is under way */
};

/* Does not wait. A request to end the program interrupts the loop. */
void adapter_serve(struct adapter *adapter, struct loop *loop, struct debug_call *call);

/* While it is on: puts the plan's run under the debugger, until adapter_end_run(). */
bool adapter_begin_run(struct adapter *adapter, const struct debug_run *run, struct run_plan *plan,
                       struct error *err);
void adapter_end_run(struct adapter *adapter);

void adapter_release(struct adapter *adapter);

#endif
