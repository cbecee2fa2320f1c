/* What a back end is asked to build, and what it builds with. */
#ifndef COMPILE_SPEC_H
#define COMPILE_SPEC_H

#include "process/tool.h"
#include "toolchain/flags.h"

/* The same for every build of one kernel process. */
struct workspace {
    struct loop *loop;
    const char *scratch; /* a private folder that lasts as long as the process */
    const char *cache;   /* a private, writable folder; inside `scratch` if there is no other */
    struct warm_pool *warm_pool; /* NULL in a process that builds once, and so prepares nothing */
};

struct host_compiler {
    char *path;    /* the C++ driver; NULL if there is none */
    char *version; /* the first line of --version */
    int major;
    struct strv include_folders; /* its own search paths */
    struct strv library_folders;
};

enum build_product { BUILD_PROGRAM, BUILD_OBJECT, BUILD_SHARED_LIBRARY };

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
     * searched for quoted includes. Libraries and -rdc that the sources need are already there.
     */
    struct flags flags;

    const char *output;
    const char *folder; /* empty and private, for intermediate files; the caller removes it */
    const struct host_compiler *compiler;
    int arch; /* 75 for sm_75 */
    enum check_level checks;
    const char *check_tool; /* the TOOL of --check=TOOL, or NULL */
    bool announce_input;    /* link the runtime's way of saying that it waits for stdin */
    bool only_into_cache;   /* if the cache cannot take it, it fails unbuilt */
    bool may_be_loadable;   /* the caller can run a program through the loader */
};

struct build_result {
    enum tool_result status;
    struct buf messages; /* as a build_function words them */
    bool is_loadable;    /* the output is a shared object for the loader, not an executable */
};

bool build_is_linker_input(const char *input);
bool build_is_cuda_source(const struct flags *flags, const char *input);
/* False for /dev/null and the like, which must be neither replaced nor read back. */
bool build_output_is_file(const struct build_spec *spec);

/*
 * A back end has this shape. It appends warnings and errors to `messages` as the compiler words
 * them ("FILE:LINE:COLUMN: error: ..."); cell names are put in when they are shown.
 */
typedef enum tool_result build_function(const struct workspace *workspace,
                                        const struct build_spec *spec, struct buf *messages);

#endif
