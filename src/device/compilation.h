/* Builds for either device, adding whatever the sources turn out to need. */
#ifndef DEVICE_COMPILATION_H
#define DEVICE_COMPILATION_H

#include "device/standby.h"
#include "device/target.h"
#include "frontend/outcome.h"

struct compilation {
    /* The caller fills these in; of the spec, all but `folder`, the compilers and `arch`. */
    const struct workspace *workspace;
    const struct standby *standby; /* may be NULL */
    const struct target *target;
    struct build_spec spec; /* its flags end up as they were used */
    /* Optional: called before a compiler starts, which is not for a build that the cache has. */
    void (*on_compiling)(void *context);
    void *context;

    struct buf messages; /* as the compilers gave them; or the sentence of a FAILURE_USAGE */
    struct strv notes;
    size_t first_supplied; /* the notes from here on are of what old code missed */
    bool is_loadable;      /* as in build_result */
    struct source_scan scan;
    struct host_compiler named_compiler;
    bool used_compatibility; /* jc_compat.h was needed */
};

/* The flags have passed flag_check(). Fails with FAILURE_USAGE, _COMPILE or _INTERRUPT. */
enum failure compilation_run(struct compilation *compilation);
/* Only its first step, which completes the spec and the scan, and builds nothing. */
enum failure compilation_prepare(struct compilation *compilation);

void compilation_release(struct compilation *compilation);

#endif
