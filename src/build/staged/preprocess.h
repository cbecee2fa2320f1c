/* The start of a staged build: its groundwork, its stand, and its source preprocessed. */
#ifndef BUILD_STAGED_PREPROCESS_H
#define BUILD_STAGED_PREPROCESS_H

#include "build/staged/stand.h"

/*
 * Returns a stand whose preprocessors have succeeded, or NULL. Its groundwork belongs to the
 * builder's workshop if it has facts, and otherwise to the caller.
 */
struct stand *preprocess_source(const struct builder *builder, const struct machine *machine,
                                const struct build_spec *spec, const char *source);

#endif
