/*
 * A source's prelude: the system headers that it includes before anything else. Preprocessed once,
 * they leave text and macros, from which the rest can go on as if they had just been read.
 */
#ifndef SOURCE_CXX_PRELUDE_H
#define SOURCE_CXX_PRELUDE_H

#include "base/strv.h"

/*
 * Moves the leading #include lines to `prelude`, up to the first of `own_headers`, and keeps the
 * line numbers of the `rest`. False if the source could tell the difference.
 */
bool prelude_split(const char *source, const struct strv *own_headers, struct buf *prelude,
                   struct buf *rest);

/*
 * From what gcc -E prints for a prelude with -dD (`traced`) and with -dM (`defined`): its plain
 * output, and a header that restores its macros.
 */
bool prelude_digest(const char *traced, const char *defined, struct buf *text, struct buf *macros);

/* Appears in the preprocessed rest if that used a macro which could not be restored. */
#define PRELUDE_POP_MARK "@jc_pops_a_macro"

/* Whether a header that comes after the prelude may pop a macro that it has not pushed itself. */
bool prelude_is_popped_by(const char *header);

#endif
