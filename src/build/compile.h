/* Builds for either device, adding whatever the sources turn out to need. Cells and !nvcc use it.
 */
#ifndef BUILD_COMPILE_H
#define BUILD_COMPILE_H

#include "base/outcome.h"
#include "build/target.h"

struct compilation {
    /* The caller fills these in; of the spec, all but `folder`, `compiler` and `arch`. */
    const struct builder *builder;
    const struct machine *machine;
    const struct target *target;
    struct build_spec spec;         /* its flags end up as they were used */
    const struct strv *own_options; /* also suggested for an unknown flag; may be NULL */

    struct buf messages; /* as the compilers gave them; or the sentence of a FAILURE_USAGE */
    struct strv notes;
    bool used_compatibility; /* jc_compat.h was needed */
};

/* Returns FAILURE_NONE, _USAGE, _COMPILE or _INTERRUPT. */
enum failure compilation_run(struct compilation *compilation);
void compilation_release(struct compilation *compilation);

/* Refuses a flag that neither our table nor this nvcc knows. `own_options` may be NULL. */
bool compilation_knows_flags(const struct machine *machine, const struct flags *flags,
                             const struct strv *own_options, struct error *err);

/* The file that a quoted include in a file of `folder` means, to be freed; or NULL. */
char *compilation_find_header(const struct flags *flags, const char *folder, const char *name);

#endif
