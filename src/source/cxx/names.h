/* Which names a stretch of code needs from outside, and which it declares for itself. */
#ifndef SOURCE_CXX_NAMES_H
#define SOURCE_CXX_NAMES_H

#include "base/set.h"
#include "source/cxx/syntax.h"

struct names {
    struct set uses;     /* without `locals`. What follows std:: or thrust:: keeps that prefix */
    struct set locals;   /* variables, parameters and members, at any depth */
    struct set launches; /* those of `uses` that stand before <<< */
};

/* Adds those of the tokens [start, end). */
void names_collect(const struct syntax *syntax, size_t start, size_t end, struct names *names);
void names_merge(struct names *names, const struct names *more);
void names_release(struct names *names);

#endif
