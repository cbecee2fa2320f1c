/* Puts the student's code before a test, so that each cell's code keeps its own meaning. */
#ifndef SOURCE_COMPOSE_GRADED_MERGER_H
#define SOURCE_COMPOSE_GRADED_MERGER_H

#include "source/compose/selection.h"

/* A zeroed value is empty. */
struct merger {
    struct items items; /* copies of the student's, with directives that end each realm's macros */
    bool *is_wanted;    /* for each entry of the lineup */
    struct strv notes;
};

/*
 * Each of the `programs` has what it took from the `definitions` too. Marks names in the `test`.
 * `like` says how it will be built.
 */
void merger_make(struct merger *merger, struct items *test, const struct items *definitions,
                 const struct programs *programs, const struct selection *like);
/* In place of order_arrange(): nothing replaces anything, and the test comes last. */
void merger_line_up(struct merger *merger, struct lineup *lineup);
void merger_release(struct merger *merger);

#endif
