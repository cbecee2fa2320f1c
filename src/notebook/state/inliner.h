/* Writes the user's headers into the text that includes them. */
#ifndef NOTEBOOK_STATE_INLINER_H
#define NOTEBOOK_STATE_INLINER_H

#include "base/buf.h"
#include "base/set.h"
#include "toolchain/flags.h"

/* Set `flags`, and zero the rest. */
struct inliner {
    const struct flags *flags;
    struct strv files;   /* all that were read */
    struct strv missing; /* quoted includes that were not found, and are no known library's */
    struct strv open;    /* those that are being written */
    struct set settled;  /* guarded ones that are surely in, so that another include does nothing */
    int conditions;      /* how many #ifs are open, guards apart */
    size_t bytes;
};

/* Our #line marks are left out. Quoted includes are searched for in `folder` first. */
void inliner_add_text(struct inliner *inliner, const char *text, const char *folder,
                      struct buf *out);
void inliner_add_file(struct inliner *inliner, const char *path, struct buf *out);

/* Whether it gave up, because the headers came to more than it takes. */
bool inliner_is_full(const struct inliner *inliner);
void inliner_release(struct inliner *inliner);

#endif
