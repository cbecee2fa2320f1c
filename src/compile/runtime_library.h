/* The runtime that lives inside users' programs is installed as source, and built here, once. */
#ifndef COMPILE_RUNTIME_LIBRARY_H
#define COMPILE_RUNTIME_LIBRARY_H

#include "compile/spec.h"

enum runtime_part {
    RUNTIME_COMMON,
    RUNTIME_STDIN,       /* announces each read of stdin that would wait */
    RUNTIME_STDIN_READS, /* the half of it that a loadable program holds */
    RUNTIME_CPU_DEVICE,
    RUNTIME_CPU_FFT,
    RUNTIME_CPU_OPERATORS,
    RUNTIME_CPU_SOBOL,
    RUNTIME_GPU_WATCHER,
    RUNTIME_GPU_PROFILER,
    RUNTIME_GPU_SAMPLER, /* likewise, for --hotspots */
    RUNTIME_LOADER,
    RUNTIME_LOADER_WITH_STDIN,
    RUNTIME_COMPILER_HOLD,
    RUNTIME_LIVE,
    RUNTIME_LIVE_CPU,
    RUNTIME_LIVE_GPU,
    RUNTIME_PYTHON_WORKER,
    RUNTIME_PYTHON_LIBRARY,
    RUNTIME_PYTHON_LAUNCHER,
};

struct runtime_recipe {
    enum runtime_part part;
    const struct strv *flags; /* beyond -O2 -fPIC and the runtime's include path; may be NULL */
    const char *generated;    /* the path of one more source, or NULL */
};

/*
 * Stores in `*path` the one file, in the scratch folder, that holds all the recipe's sources. It
 * comes from the cache if it is there. The caller frees the path.
 */
enum tool_result runtime_library(const struct workspace *workspace,
                                 const struct host_compiler *compiler,
                                 const struct runtime_recipe *recipe, char **path,
                                 struct buf *messages);

/* The same with the spec's compiler, and appends the path to `link`. */
enum tool_result runtime_library_add(const struct workspace *workspace,
                                     const struct build_spec *spec,
                                     const struct runtime_recipe *recipe, struct strv *link,
                                     struct buf *messages);

/* Appends to `link` the objects and linker flags that programs of both devices need. */
enum tool_result runtime_library_common(const struct workspace *workspace,
                                        const struct build_spec *spec, bool is_loadable,
                                        struct strv *link, struct buf *messages);

/* As runtime_library(), for the program that runs a loadable one built to that spec. */
enum tool_result runtime_library_loader(const struct workspace *workspace,
                                        const struct build_spec *spec, char **path,
                                        struct buf *messages);

/* Appends the host compiler flags that let the runtime trace a call to the user's line. */
void runtime_library_trace_flags(struct strv *flags);

/* Differs whenever anything in the installed runtime folder does. */
const char *runtime_library_version(void);

#endif
