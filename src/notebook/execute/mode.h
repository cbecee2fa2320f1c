/*
 * A mode is a way to build, run or show a cell that an option asks for. Each is one file of
 * notebook/modes and one row of its table, and is called at these points, in the table's order.
 */
#ifndef NOTEBOOK_EXECUTE_MODE_H
#define NOTEBOOK_EXECUTE_MODE_H

#include "base/error.h"
#include "frontend/outcome.h"

#include <stdbool.h>

struct cell_build;
struct cell_run;
struct verdict_rules;

/* All but `is_wanted` are optional. Those that return false have failed the cell, or set `err`. */
struct mode {
    bool (*is_wanted)(const struct cell_build *build);
    bool needs_executable;      /* it cannot work on a program in the loader */
    bool watches_run;           /* so nb_bench does its work only once */
    bool only_remarks;          /* so it goes with any other */
    bool is_useful_without_run; /* so a program that could only fail here is not run */

    bool needs_all_code; /* it looks at the source, so nothing is to be linked from other cells */
    /* The option's name, if it cannot work in a live notebook's process; or NULL. */
    const char *(*why_not_live)(const struct cell_build *build);

    /* Refuses what cannot work, and may add to the build's `own_flags`. */
    bool (*before_build)(struct cell_build *build, struct error *err);
    /*
     * Together, they take the place of compiling the build's `compilation`, and of its one run with
     * all that follows. What they keep in the build's `mode_state`, the third releases.
     */
    enum failure (*compile_instead)(struct cell_build *build, const char *source);
    void (*run_instead)(struct cell_build *build, const struct verdict_rules *rules);
    void (*end)(struct cell_build *build);
    /* Also after a try that failed, before its messages are shown. */
    bool (*after_build)(struct cell_build *build);
    /* May change the run's plan. */
    bool (*before_run)(struct cell_run *run);
    /* Takes the place of the plain run. Of several modes that have it, the first is used. */
    void (*run)(struct cell_run *run);
    /* Once the run has been judged, unless it was interrupted. */
    void (*after_run)(struct cell_run *run);
};

#endif
