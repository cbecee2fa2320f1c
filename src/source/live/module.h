/* What a live cell is built into: what it takes from the process, and what it brings. */
#ifndef SOURCE_LIVE_MODULE_H
#define SOURCE_LIVE_MODULE_H

#include "source/compose/selection.h"
#include "source/live/fingerprints.h"
#include "source/live/stand_ins.h"

/* What failed builds have shown to be needed. A zeroed value takes every short cut. */
struct module_cautions {
    bool links_nothing, keeps_headers, names_all_cells;
    struct set unkept;   /* variables that cannot be handed over, by title */
    struct set repeated; /* those whose type's name does not compile */
};

/* Set the first three members, and zero the rest. */
struct live_module {
    const struct live_contents *contents;
    const struct set *remakes; /* optional: titles of lost globals that it is to make anew */
    struct module_cautions cautions;

    /* Of the latest source. Positions are those of the contents' variables. */
    struct variables made;  /* by slot; `type` is still unknown */
    struct positions bound; /* by slot */
    struct positions used;  /* all that the cell reaches, also through linked functions */
    char **changes;         /* for each variable: the name whose change has ended it, or NULL */
    struct strv request;    /* what the process needs to know of its symbols */
    json_t *homes;          /* the functions that it defines, as in live_contents */
    bool is_single_use;     /* it has storage, which has to start afresh when it is run again */
    bool has_statics;       /* which it may share with other modules */
    bool links_any, lacks_headers;
    struct strv aliases; /* stand for the names of cells */

    /* Private to this folder. */
    struct fingerprints prints;
    struct stand_ins needed; /* the lineup of the caller's selection */
    struct positions locals; /* those that the statements name */
    size_t change_count;
};

/* The variable at that position of the contents; and whether it can still be used. */
const struct variable *live_module_variable(const struct live_module *module, size_t position);
bool live_module_can_bind(const struct live_module *module, const struct variable *variable);

/* Leaves the first three members. */
void live_module_clear(struct live_module *module);
void live_module_release(struct live_module *module);

#endif
