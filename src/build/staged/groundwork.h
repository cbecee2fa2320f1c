/*
 * What builds with the same flags and the same prelude (see source/prelude.h) have in common:
 * nvcc's plan, the preprocessed headers, and their precompiled form for the host compiler.
 */
#ifndef BUILD_STAGED_GROUNDWORK_H
#define BUILD_STAGED_GROUNDWORK_H

#include "base/hash.h"
#include "base/set.h"
#include "build/machine.h"
#include "build/staged/plan.h"

struct groundwork {
    char *key;
    char *folder;
    struct plan plan;
    /* With a prelude. Without one, the source is preprocessed whole. */
    json_t *facts;
    struct set files;
    struct hash host_headers; /* of the text that is to be precompiled; or empty */
    struct tool precompiler;
    enum { PRECOMPILED_NOT, PRECOMPILED_BUILDING, PRECOMPILED, PRECOMPILED_FAILED } precompiled;
};

/* Asks nvcc for the plan. NULL if it is not recognised. */
struct groundwork *groundwork_new(const struct builder *builder, const struct machine *machine,
                                  const struct build_spec *spec, const char *key);
void groundwork_free(struct groundwork *groundwork);

/* False if the preprocessor had anything to say, which it should then say about the real source. */
bool groundwork_add_prelude(struct groundwork *groundwork, const struct builder *builder,
                            const struct machine *machine, const struct build_spec *spec,
                            const char *prelude);

/* The preprocessed prelude. To be freed. */
char *groundwork_headers_path(const struct groundwork *groundwork, enum side side);

/* Changes a preprocessor's command so that it goes on from the end of the prelude. */
void groundwork_resume(const struct groundwork *groundwork, enum side side, struct strv *command);
/* Whether what resumed and then read `files` came out as the whole source would have. */
bool groundwork_resumed_well(const struct groundwork *groundwork, const struct set *files);

/* The host compiler's command, for code in `folder`. */
void groundwork_fill_compiler(const struct groundwork *groundwork, const char *folder,
                              struct tool *tool);

/*
 * `text` is the headers' share of what cudafe++ wrote. Returns the file to include in its place, to
 * be freed; or NULL, and then keeps the text for groundwork_precompile().
 */
char *groundwork_precompiled(struct groundwork *groundwork, const char *text, size_t length);
/* Starts that in the background, if it is due. */
void groundwork_precompile(struct groundwork *groundwork, struct loop *loop);

#endif
