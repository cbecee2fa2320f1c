/* Which names a stretch of code needs from outside, and which it declares for itself. */
#ifndef SOURCE_CXX_NAMES_H
#define SOURCE_CXX_NAMES_H

#include "base/set.h"
#include "source/cxx/syntax.h"

struct names {
    /* Wherever no local hides them. A name after std::, thrust:: or a bare :: keeps that prefix. */
    struct set uses;
    struct set locals;   /* variables, parameters and members, at any depth */
    struct set members;  /* what follows . or -> or std::, which only a macro could change */
    struct set launches; /* those of `uses` that stand before <<< */
    struct set tests;    /* those of `uses` that an #if asks about */
    struct set macros;   /* those that it defines or undefines */
    struct set includes; /* each after its opening " or < */
    bool pastes;         /* it builds names with ## */
};

/* Adds those of the tokens [start, end). */
void names_collect(const struct syntax *syntax, size_t start, size_t end, struct names *names);
void names_merge(struct names *names, const struct names *more);
void names_release(struct names *names);

/* One of the `uses` as a definition at file scope would spell it. */
const char *names_plain(const char *use);

#endif
