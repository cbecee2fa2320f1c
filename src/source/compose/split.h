/* Splits a cell's code into its top-level definitions and statements. */
#ifndef SOURCE_COMPOSE_SPLIT_H
#define SOURCE_COMPOSE_SPLIT_H

#include "source/cell/steps.h"
#include "source/compose/own_headers.h"

/* A zeroed value is a cell that stands alone. */
struct surroundings {
    struct items *known; /* remembered ones, whose headers are read again; or NULL */
    const char *cell_id;
    const struct header_finder *headers;
    const struct programs *programs; /* for a test, more that are known; or NULL */
};

/* Never fails: what is not understood becomes a statement. */
struct items split_items(struct cursor code, struct cell_name cell,
                         const struct surroundings *surroundings);

/* An item with no text, which holds the place of a cell that for now defines nothing. */
void split_add_placeholder(struct items *items, struct cell_name cell, const char *cell_id);

bool split_has_main(const char *code);

#endif
