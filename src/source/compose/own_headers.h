/* Reads the user's own headers, since what they spell decides what a source needs. */
#ifndef SOURCE_COMPOSE_OWN_HEADERS_H
#define SOURCE_COMPOSE_OWN_HEADERS_H

#include "base/buf.h"
#include "source/compose/items.h"

struct header_finder {
    /* The path of the user's file that an include in `folder` means, to be freed; or NULL. */
    char *(*find)(const void *context, const char *folder, const char *name, bool quoted);
    const void *context;
};

/*
 * Appends the text of those that are among `includes`, spelled as in `struct names`, with each
 * further one written in where it is first included. Fills in all of `included` but its parts.
 */
void own_headers_read(const struct header_finder *finder, const struct set *includes,
                      struct included *included, struct buf *text);

#endif
