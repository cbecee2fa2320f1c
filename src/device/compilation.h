/* Builds for either device, adding whatever the sources turn out to need. Cells and !nvcc use it.
 */
#ifndef DEVICE_COMPILATION_H
#define DEVICE_COMPILATION_H

#include "device/target.h"
#include "frontend/outcome.h"

struct compilation {
    /* The caller fills these in; of the spec, all but `folder`, `compiler` and `arch`. */
    const struct workspace *workspace;
    const struct machine *machine;
    const struct target *target;
    struct build_spec spec; /* its flags end up as they were used */
    /* Optional: called before a compiler starts, which is not for a build that the cache has. */
    void (*on_compiling)(void *context);
    void *context;

    struct buf messages; /* as the compilers gave them; or the sentence of a FAILURE_USAGE */
    struct strv notes;
    bool is_loadable; /* as in build_result */
    bool has_kernels;
    bool mentions_device, chooses_device;
    struct strv changed_calls; /* those in the sources that CUDA 13 removed or changed */
    bool used_compatibility;   /* jc_compat.h was needed */
};

/* The flags have passed nvcc_check_flags(). Fails with FAILURE_USAGE, _COMPILE or _INTERRUPT. */
enum failure compilation_run(struct compilation *compilation);
void compilation_release(struct compilation *compilation);

/* The file that a quoted include in a file of `folder` means, to be freed; or NULL. */
char *source_scan_find_header(const struct flags *flags, const char *folder, const char *name);

#endif
