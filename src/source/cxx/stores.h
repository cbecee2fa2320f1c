/* Whether code may change a variable, as far as its text shows. */
#ifndef SOURCE_CXX_STORES_H
#define SOURCE_CXX_STORES_H

#include "base/set.h"

/* A zeroed value has seen no code. */
struct stores {
    struct set stored;      /* assigned, or its address taken */
    struct set handed;      /* a whole argument of a call, which may take it by reference */
    struct set overwritten; /* given a value where it is first mentioned */
    struct set mentioned;
};

/* Adds what the text does with any of the `variables`. */
void stores_scan(const char *text, const struct set *variables, struct stores *stores);
void stores_release(struct stores *stores);

#endif
