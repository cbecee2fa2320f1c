/* The state of one build, which its compiling and its linking share. */
#ifndef DEVICE_CPU_BUILD_STATE_H
#define DEVICE_CPU_BUILD_STATE_H

#include "device/cpu/gcc_options.h"
#include "device/cpu/precompiled.h"

/* One run of the compiler over one source: a pass over a .cu file, or a whole C or C++ file. */
struct unit {
    const struct flag *input;
    enum language language;
    enum cpu_pass pass;
    char *stem; /* of its intermediate files */
    struct cpu_rewrite rewrite;
};

/* The device pass of a .cu file comes right before its host pass. */
struct build {
    const struct workspace *workspace;
    const struct build_spec *spec; /* its compiler is the one that -ccbin names, if any */
    /* For the runtime and for merging objects, to which a wrapper must not add its libraries. */
    const struct host_compiler *plain_compiler;
    struct buf *messages;
    struct precompiled *precompiled;
    struct unit *units;
    size_t unit_count;
    struct strv system_path; /* options that replace the compiler's own search path */
    const char *cccl;        /* its folder, or NULL for the older Thrust */
    bool is_lenient;         /* see dialect.h */
};

#endif
