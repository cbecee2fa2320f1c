/* What is built together for a call from Python: some callables, and all that they need. */
#ifndef SOURCE_CALLABLE_UNIT_H
#define SOURCE_CALLABLE_UNIT_H

#include "source/callable/callable.h"
#include "source/compose/selection.h"

struct unit_entry {
    const struct callable *callable; /* NULL for a variable */
    const struct item *item, *holder;
    const char *instance; /* such as "scale<float, 4>"; or NULL */
};

/* Must not move between begin and end. */
struct unit {
    struct items nothing;
    struct lineup lineup;
    struct callables callables;
    bool *is_wanted;
    struct selection selection;
    struct unit_entry *entries;
    size_t entry_count;
    bool has_variables;  /* so it holds every function that has to do with any */
    bool has_neighbours; /* it holds the rest of the function's cell, to spare their builds */
    bool is_narrow;      /* set it to leave those out */
};

/* Borrows the lineup's items, and the circumstances, which are those of a selection. */
void unit_begin(struct unit *unit, const struct lineup *lineup, const char *circumstances,
                bool has_unread_code);

/*
 * Each chooses anew. `name` may be a template's instance, and so are the `instances`, which are
 * kept if they share variables with it. All are borrowed. False if there is no such function.
 */
bool unit_choose(struct unit *unit, const char *name, const struct strv *instances);
void unit_choose_all(struct unit *unit, const char *name, const struct strv *instances);
/* What unit_choose() would for that cell's functions. False unless that is all of the cell. */
bool unit_choose_cell(struct unit *unit, const char *cell);
/*
 * For a build of device code alone: a kernel, or else a cell. False if only nvcc can be trusted
 * with it.
 */
bool unit_choose_kernels(struct unit *unit, const char *name, const char *cell);

void unit_end(struct unit *unit);

#endif
