/* Programs and objects that were built before, with what the compilers said about them. */
#ifndef COMPILE_PRODUCT_CACHE_H
#define COMPILE_PRODUCT_CACHE_H

#include "compile/spec.h"

/* One build's place in the cache. It borrows what it is given. */
struct product {
    const struct workspace *workspace;
    const struct machine *machine;
    const struct build_spec *spec;
    struct buf key; /* empty if the build cannot be cached */
    double start;
};

/* Call it before the build starts. `device_key` is whatever else tells its product from others. */
void product_cache_begin(struct product *product, const struct workspace *workspace,
                         const struct machine *machine, const struct build_spec *spec,
                         const char *device_key);

/* On a hit, writes the spec's output if that build succeeded, and returns true. */
bool product_cache_recall(const struct product *product, struct build_result *result);

/* The spec's folder must still hold the lists that include_trace_start() asked for. */
void product_cache_keep(const struct product *product, const struct build_result *result);

void product_cache_end(struct product *product);

#endif
