/* The remembered items and a cell's own, in the order of the one file that they make. */
#ifndef SOURCE_COMPOSE_LINEUP_H
#define SOURCE_COMPOSE_LINEUP_H

#include "source/compose/items.h"

enum cell_role { ROLE_DEFINITIONS, ROLE_SNIPPET, ROLE_PROGRAM };

struct entry {
    struct item *item;
    size_t number; /* of an own item, in its cell */
    bool is_own;
    bool takes_over; /* it replaces another cell's */
    bool is_changed; /* it is own, and did not stand here before with this text */
};

struct replacement {
    struct item *old, *newer;
};

/* It only points to the items. Set the first four members, and zero the rest. */
struct lineup {
    struct items *cell;
    const char *cell_id; /* what it defined when it last ran is left out; may be NULL */
    enum cell_role role;
    bool is_loose; /* for a second try: replace and reorder more than shapes alone call for */

    struct entry *entries; /* without what is only inside main */
    size_t count;
    struct replacement *replaced; /* those of other cells */
    size_t replaced_count;
};

#endif
