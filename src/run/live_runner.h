/* Runs modules one after another in one process, runtime/live, which keeps their variables. */
#ifndef RUN_LIVE_RUNNER_H
#define RUN_LIVE_RUNNER_H

#include "base/loop.h"
#include "run/runner.h"

/* `program` is that process's executable. It takes over `folder`, and removes it when closed. */
struct runner *live_runner_new(struct loop *loop, const char *program, char *folder,
                               bool wants_context);

/* Takes over the words, which are the request of the runs that follow. */
void live_runner_ask(struct runner *runner, struct strv *words);

/* Whether its process, which the first warming starts, has ended. It is then of no more use. */
bool live_runner_has_died(const struct runner *runner);

/* A new array of what the process has said of its variables and itself since this was last asked.
 */
json_t *live_runner_take_news(struct runner *runner);

#endif
