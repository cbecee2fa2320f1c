/* Shows under a cell how a run ended. */
#ifndef NOTEBOOK_EXECUTE_JUDGE_H
#define NOTEBOOK_EXECUTE_JUDGE_H

#include "notebook/state/cell.h"
#include "report/failure/verdict.h"

/* Puts frames beside the stacks in the ending's events. */
void judge_resolve(struct cell *cell, struct ending *ending);
/* Resolves it and reaches the verdict, and shows nothing. */
void judge_unseen(struct cell *cell, const struct verdict_rules *rules, struct ending *ending,
                  struct outcome *outcome, struct remarks *remarks);

/* Resolves it, then fails the cell or shows its result, with any notes and warnings. */
void judge_ending(struct cell *cell, const struct verdict_rules *rules, struct ending *ending);

/* The same for the events of code that the notebook did not run itself, and any signal that
 * it died of. */
void judge_event_file(struct cell *cell, const char *path, int signal);

/* The table and charts of those "bench" events, which the notebook then remembers. */
void judge_show_bench(struct cell *cell, const json_t *rows);

#endif
