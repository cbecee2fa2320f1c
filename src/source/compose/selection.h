/* Leaves out of a lineup what cannot matter to its cell, so that it costs and breaks nothing. */
#ifndef SOURCE_COMPOSE_SELECTION_H
#define SOURCE_COMPOSE_SELECTION_H

#include "base/buf.h"
#include "source/compose/lineup.h"

enum need {
    NEED_NONE,
    NEED_PERHAPS, /* it could act without being named, or serves one that could */
    NEED_SURELY,  /* the cell names it, directly or not */
    NEED_BROKEN,  /* it could act, but it or something that it uses was seen not to build */
};

/* Set the first five members, and zero the rest. */
struct selection {
    const struct lineup *lineup;
    /* How it will be built: the device, the arch and the flags, whose words may name things. */
    const char *circumstances;
    bool has_unread_code;     /* other sources or libraries go into the program */
    bool keeps_large_headers; /* even where nothing seems to use them */
    const bool *is_wanted;    /* optional: for each entry, whether it counts as named */

    enum need *needs; /* for each entry */
    struct set uses;  /* of all that is kept, and of the snippet's statements */
    struct set words; /* those, and all else that a macro could replace */
    bool lacks_large_header;
};

void selection_choose(struct selection *selection);
bool selection_keeps(const struct selection *selection, size_t position);
/* Has the entry left out from now on, for as long as all that its error may come from stays the
 * same. */
void selection_blame(const struct selection *selection, size_t position, const char *error);
void selection_release(struct selection *selection);

#endif
