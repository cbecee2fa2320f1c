/* What lets the debugger stop in one thread. Where this is declared, the rewriter inserts calls. */
#ifndef JC_STEPPING_H
#define JC_STEPPING_H

#include "qualifiers.h"

#include <stdbool.h>

JC_BEGIN_C

enum jc_point_kind {
    JC_POINT_STATEMENT,
    JC_POINT_FIRST_STATEMENT, /* of a function */
    JC_POINT_LAST_STATEMENT,  /* a return, or the closing brace */
    JC_POINT_TURN,            /* the end of a loop's body, which counts for the loop's own line */
};

/*
 * Comes before the statement at `line`, which answers for the breakpoints from `first` to `last`.
 * `order` grows along a function's text. Returns true.
 */
__attribute__((leaf, nothrow)) bool jc_step_point(const char *file, unsigned first, unsigned line,
                                                  unsigned last, unsigned order, int kind);

JC_END_C

#if defined(__cplusplus) && __cplusplus >= 201402L
/* Tells the rewriter that a constexpr function may have further statements. */
struct jc_steps_in_constexpr;
#endif

#endif
