/* An index of names with their declarations and documentation, read from headers. */
#ifndef SOURCE_API_H
#define SOURCE_API_H

#include "base/buf.h"

struct api_entry {
    char *name;       /* "Type.member" for a member */
    const char *kind; /* as completion names it: function, instance, class or keyword */
    char *declaration;
    char *comment; /* as it stands in the header; may be NULL */
};

/* A zeroed index is empty. A name may have several entries. */
struct api {
    struct api_entry *entries;
    size_t count;
};

/* Adds the CUDA functions, types, enumerators, members and macros that a header declares. */
void api_read_header(struct api *api, const char *text, size_t length);

/* Adds our own reference: lines of "KIND NAME... | DECLARATION | TEXT". */
void api_read_reference(struct api *api, const char *text);

/* Appends a documentation comment as plain text. */
void api_add_comment(const char *comment, struct buf *out);

void api_release(struct api *api);

#endif
