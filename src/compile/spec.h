/* What a device is asked to build, and what came of it. */
#ifndef COMPILE_SPEC_H
#define COMPILE_SPEC_H

#include "process/tool.h"
#include "toolchain/flags.h"
#include "toolchain/machine.h"

enum build_product {
    BUILD_PROGRAM,
    BUILD_OBJECT,
    BUILD_SHARED_LIBRARY,
    BUILD_LIVE_MODULE, /* a shared object with no runtime of its own */
};

enum check_level {
    CHECKS_DEFAULT,
    CHECKS_OFF, /* --no-check */
    CHECKS_ALL, /* --check */
};

struct build_spec {
    enum build_product product; /* an object has exactly one input */
    /*
     * nvcc's options and the inputs (.cu .c .cpp .cc .cxx .o .a .so) in order, without -o, -c and
     * -shared. Paths may be relative to the current folder, which is the notebook's, and which is
     * searched for quoted includes. Libraries and -rdc that the sources need are already there,
     * and so are the flags of nvcc's environment.
     */
    struct flags flags;

    const char *output;
    const char *folder; /* empty and private, for intermediate files; the caller removes it */
    const struct host_compiler *compiler;
    /* For a device that builds without nvcc: the one that -ccbin names, or NULL. */
    const struct host_compiler *named_compiler;
    int arch; /* 75 for sm_75 */
    enum check_level checks;
    const char *check_tool; /* the TOOL of --check=TOOL, or NULL */
    bool announce_input;    /* link the runtime's way of saying that it waits for stdin */
    bool only_into_cache;   /* if the cache cannot take it, it fails unbuilt */
    bool may_be_loadable;   /* the caller can run a program through the loader */
    bool is_for_python;     /* it has the entries of source/callable */
};

struct build_result {
    enum tool_result status;
    struct buf messages; /* as compilers word them: "FILE:LINE:COLUMN: error: ..." */
    bool is_loadable;    /* the output is a shared object for the loader, not an executable */
};

/* Whether it is an input in C, C++ or CUDA. */
bool build_is_source(const struct flag *flag);
bool build_is_linker_input(const char *input);
bool build_is_cuda_source(const struct flags *flags, const char *input);
/* False for /dev/null and the like, which must be neither replaced nor read back. */
bool build_output_is_file(const struct build_spec *spec);

#endif
