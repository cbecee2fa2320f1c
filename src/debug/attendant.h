/* Goes along with one run: serves the requests that need its program, and tells of its stops. */
#ifndef DEBUG_ATTENDANT_H
#define DEBUG_ATTENDANT_H

#include "debug/session.h"
#include "debug/values.h"
#include "frontend/debug_call.h"
#include "run/plan.h"

/* The client is shown one thread, which is whichever has stopped. */
enum { ATTENDANT_THREAD = 1 };

struct attendant;

/* Changes the plan so that its run is under the debugger. NULL on failure. */
struct attendant *attendant_new(const struct debug_run *run, struct sources *sources,
                                struct debug_client *client, struct run_plan *plan,
                                struct error *err);
/* Once the run is over. Accepts NULL. */
void attendant_free(struct attendant *attendant);

/* Returns false for a command that it does not know. Otherwise the call is answered in its turn. */
bool attendant_take(struct attendant *attendant, struct debug_call *call);

/* None of these waits, and all accept NULL. */
bool attendant_is_stopped(const struct attendant *attendant);
void attendant_note_new_breakpoints(struct attendant *attendant);
/* The program runs on by itself. */
void attendant_dismiss(struct attendant *attendant);

#endif
