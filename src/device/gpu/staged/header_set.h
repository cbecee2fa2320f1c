/*
 * What builds with the same flags and the same prelude (see source/cxx/prelude.h) have in common:
 * nvcc's plan, the preprocessed headers, and their precompiled form for the host compiler.
 */
#ifndef DEVICE_GPU_STAGED_HEADER_SET_H
#define DEVICE_GPU_STAGED_HEADER_SET_H

#include "base/hash.h"
#include "base/set.h"
#include "compile/spec.h"
#include "device/gpu/staged/plan.h"

struct header_set {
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
struct header_set *header_set_new(const struct workspace *workspace, const struct machine *machine,
                                  const struct build_spec *spec, const char *key);
void header_set_free(struct header_set *header_set);

/*
 * False if it leaves more behind than can be restored, or if the preprocessor had anything to say,
 * which it should then say about the real source.
 */
bool header_set_add_prelude(struct header_set *header_set, const struct workspace *workspace,
                            const struct machine *machine, const struct build_spec *spec,
                            const char *prelude);

/* The preprocessed prelude. To be freed. */
char *header_set_headers_path(const struct header_set *header_set, enum side side);

/* Changes a preprocessor's command so that it goes on from the end of the prelude. */
void header_set_resume(const struct header_set *header_set, enum side side, struct strv *command);
/* Whether what resumed and then read `files` came out as the whole source would have. */
bool header_set_resumed_well(const struct header_set *header_set, const struct set *files);

/* The host compiler's command, for code in `folder`. */
void header_set_fill_compiler(const struct header_set *header_set, const char *folder,
                              struct tool *tool);

/*
 * `text` is the headers' share of what cudafe++ wrote. Returns the file to include in its place, to
 * be freed; or NULL, and then keeps the text for header_set_precompile().
 */
char *header_set_precompiled(struct header_set *header_set, const char *text, size_t length);
/* Starts that in the background, if it is due. */
void header_set_precompile(struct header_set *header_set, struct loop *loop);

#endif
