/* Tells whether making a variable can be seen to change nothing else. */
#ifndef SOURCE_COMPOSE_QUIET_H
#define SOURCE_COMPOSE_QUIET_H

#include "base/multimap.h"
#include "source/compose/items.h"

struct quiet_item {
    const struct item *item;
    enum { QUIET_UNASKED, QUIET_YES, QUIET_NO } answer;
};

/* A zeroed value knows no definition. */
struct quiet {
    struct quiet_item *items;
    size_t count;
    struct multimap by_name;
    bool has_operators;
};

/* The item has to outlive `quiet`. Returns its number, which counts up from 0. */
size_t quiet_add(struct quiet *quiet, const struct item *item);

/* Adds what the user's headers define, for all the items so far. */
void quiet_add_headers(struct quiet *quiet);

/* For a variable, or a class that starts itself. Ask only once all have been added. */
bool quiet_holds(struct quiet *quiet, size_t number);

void quiet_release(struct quiet *quiet);

#endif
