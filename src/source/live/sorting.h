/* Sorts a live cell's items into those that are remembered as text, and those with a value to keep.
 */
#ifndef SOURCE_LIVE_SORTING_H
#define SOURCE_LIVE_SORTING_H

#include "source/compose/lineup.h"
#include "source/live/variable.h"

/*
 * Gives each item a place, as snippet_place() does, and a serial to any that has none. Returns the
 * cell's role: variables that are made from those of snippets make it a snippet too.
 */
enum cell_role sorting_place(struct items *cell, struct items *known,
                             const struct variables *variables, struct set *early);

/* For a replay, which is to define nothing: leaves only what runs inside main. */
void sorting_keep_statements(struct items *cell, const struct variables *variables);

#endif
