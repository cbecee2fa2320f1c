/* An index of names with their declarations and documentation, read from headers. */
#ifndef SOURCE_CXX_HEADER_INDEX_H
#define SOURCE_CXX_HEADER_INDEX_H

#include "base/buf.h"

struct header_entry {
    char *name;       /* "Type.member" for a member */
    const char *kind; /* as completion names it: function, instance, class or keyword */
    char *declaration;
    char *comment; /* as it stands in the header; may be NULL */
};

/* A zeroed index is empty. A name may have several entries. */
struct header_index {
    struct header_entry *entries;
    size_t count;
};

/* Adds the CUDA functions, types, enumerators, members and macros that a header declares. */
void header_index_read_header(struct header_index *api, const char *text, size_t length);

/* Adds our own reference: lines of "KIND NAME... | DECLARATION | TEXT". */
void header_index_read_reference(struct header_index *api, const char *text);

/* Appends a documentation comment as plain text. */
void header_index_add_comment(const char *comment, struct buf *out);

void header_index_release(struct header_index *api);

#endif
