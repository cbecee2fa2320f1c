/* Builds parts of the installed runtime into the cache, and hands out private copies. */
#include "compile/runtime_library.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/installed.h"
#include "base/scratch.h"
#include "cache/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>

static const double TURN_PATIENCE = 180, TURN_LOOK = 0.05;

#define EVENT_SENDER "common/event.c common/delivery.c"

static const struct {
    const char *name;
    const char *sources; /* shell patterns below the installed runtime folder */
    const char *link;    /* flags for a program or a library, perhaps none; NULL for an object */
} parts[] = {
    [RUNTIME_COMMON] = {"common", "common/*.c", NULL},
    [RUNTIME_STDIN] = {"stdin", "stdin/*.c", NULL},
    [RUNTIME_STDIN_READS] = {"stdin", "stdin/read.c", NULL},
    [RUNTIME_CPU_DEVICE] = {"cpu", "cpu/*.c cpu/*/*.c cpu/*/*/*.c profile/*.c", NULL},
    [RUNTIME_CPU_FFT] = {"fft", "cpu/include/jc/fft_eigen.h", NULL},
    [RUNTIME_CPU_OPERATORS] = {"operators", "operators/*.c", NULL},
    [RUNTIME_CPU_SOBOL] = {"sobol", "sobol/table.c", NULL},
    [RUNTIME_GPU_WATCHER] = {"watcher", "gpu/*.c", NULL},
    /* -Bsymbolic, because the program has an event sender of its own. */
    [RUNTIME_GPU_PROFILER] = {"profiler", "gpu/profile/*.c profile/*.c " EVENT_SENDER,
                              "-shared -Wl,-Bsymbolic"},
    [RUNTIME_GPU_SAMPLER] = {"sampler", "gpu/sampler/*.c " EVENT_SENDER, "-shared -Wl,-Bsymbolic"},
    [RUNTIME_LOADER] = {"loader", "loader/*.c " EVENT_SENDER, ""},
    [RUNTIME_LOADER_WITH_STDIN] = {"loader", "loader/*.c stdin/*.c " EVENT_SENDER,
                                   "-Wl,--wrap=read"},
    [RUNTIME_COMPILER_HOLD] = {"hold", "preload/hold.c", "-shared"},
    [RUNTIME_LIVE] = {"live", "live/*.c", NULL},
    [RUNTIME_LIVE_CPU] = {"live-cpu", "live/cpu/*.c python/worker.c", NULL},
    [RUNTIME_LIVE_GPU] = {"live-gpu", "live/gpu/*.c", NULL},
    [RUNTIME_PYTHON_WORKER] = {"worker", "python/worker.c", NULL},
    [RUNTIME_PYTHON_LIBRARY] = {"python", "python/gpu/*.c python/context.c", NULL},
    [RUNTIME_PYTHON_LAUNCHER] =
        {"launcher", "python/{launcher,shortcut,context}.c common/launch.c " EVENT_SENDER,
         "-shared -Wl,-Bsymbolic"},
};

const char *runtime_library_version(void)
{
    static struct hash version;

    if (!version.hex[0]) {
        char *path = installed_path("runtime/version");
        struct buf text = BUF_INIT;

        file_read(path, &text);
        version = hash_of(buf_text(&text), text.length);
        buf_release(&text);
        free(path);
    }
    return version.hex;
}

static void describe(const struct host_compiler *compiler, const struct runtime_recipe *recipe,
                     struct buf *key)
{
    buf_addf(key, "%s\n%s\n%s\n%s\n%s\n%s\n", PACKAGE_VERSION, runtime_library_version(),
             compiler->path, compiler->version, parts[recipe->part].sources,
             parts[recipe->part].link ? parts[recipe->part].link : "");
    if (recipe->generated)
        file_read(recipe->generated, key);
    if (recipe->flags)
        strv_join(recipe->flags, "\n", key);
}

static void list_sources(const char *runtime, const struct runtime_recipe *recipe,
                         struct strv *paths)
{
    struct strv patterns = STRV_INIT;

    if (recipe->generated)
        strv_push(paths, recipe->generated);
    strv_split(&patterns, parts[recipe->part].sources, " ");
    for (size_t i = 0; i < patterns.count; i++) {
        size_t before = paths->count;

        folder_glob(runtime, patterns.items[i], paths);
        /* The compiler then names what is missing, which no later link would. */
        if (paths->count == before)
            strv_take(paths, path_join(runtime, patterns.items[i]));
    }
    strv_release(&patterns);
}

static enum tool_result compile(const struct workspace *workspace, const char *compiler,
                                const struct runtime_recipe *recipe, const char *folder,
                                struct buf *messages)
{
    char *runtime = installed_path("runtime");
    struct strv sources = STRV_INIT;
    struct tool link = {.folder = folder};

    list_sources(runtime, recipe, &sources);
    struct tool *tools = xcalloc(sources.count, sizeof *tools);
    strv_push_all(&link.argv, compiler, "-o", "whole", NULL);
    for (size_t i = 0; i < sources.count; i++) {
        bool is_assembly = text_ends(sources.items[i], ".S");
        bool is_cxx = text_ends(sources.items[i], ".h");
        const char *language = is_assembly ? "assembler-with-cpp" : is_cxx ? "c++" : "c";

        strv_pushf(&link.argv, "%zu.o", i);
        tools[i].folder = folder;
        strv_push_all(&tools[i].argv, compiler, "-x", language,
                      is_cxx ? "-std=gnu++17" : "-std=gnu11", "-O2", "-fPIC", "-pipe", "-pthread",
                      "-D_GNU_SOURCE", "-fno-omit-frame-pointer", "-iquote", runtime, "-c",
                      sources.items[i], "-o", link.argv.items[link.argv.count - 1], NULL);
        /* For .incbin, which does not search -iquote's folders. */
        strv_push_all(&tools[i].argv, "-Xassembler", "-I", "-Xassembler", runtime, NULL);
        if (recipe->flags)
            strv_extend(&tools[i].argv, recipe->flags);
    }
    strv_split(&link.argv, parts[recipe->part].link ? parts[recipe->part].link : "-r -nostdlib",
               " ");
    /* The compiler is a C++ driver, and would bring libstdc++. */
    if (parts[recipe->part].link)
        strv_push_all(&link.argv, "-pthread", "-nodefaultlibs", "-ldl", "-lpthread", "-lc", "-lgcc",
                      NULL);

    enum tool_result result = tool_run_all(workspace->loop, tools, sources.count);
    if (result == TOOL_OK)
        result = tool_run(workspace->loop, &link);
    if (result == TOOL_FAILED)
        buf_addf(messages, "error: the runtime in %s did not build:\n%s", runtime,
                 buf_text(&link.output));
    for (size_t i = 0; i < sources.count; i++) {
        if (result == TOOL_FAILED)
            buf_adds(messages, buf_text(&tools[i].output));
        tool_release(&tools[i]);
    }
    tool_release(&link);
    free(tools);
    strv_release(&sources);
    free(runtime);
    return result;
}

static enum tool_result build(const struct workspace *workspace, const char *compiler,
                              const struct runtime_recipe *recipe, struct buf *contents,
                              struct buf *messages)
{
    struct error err;
    char *folder = scratch_subfolder(workspace->scratch, &err);

    if (!folder) {
        buf_addf(messages, "error: %s\n", err.message);
        return TOOL_FAILED;
    }

    char *built = path_join(folder, "whole");
    enum tool_result result = compile(workspace, compiler, recipe, folder, messages);
    if (result == TOOL_OK && !file_read(built, contents))
        result = TOOL_FAILED;
    folder_remove(folder);
    free(built);
    free(folder);
    return result;
}

/* When a class starts its kernels together, one builds and the others wait for it. */
static int await_turn(const struct workspace *workspace, const char *name)
{
    char *path = xasprintf("%s/%s.lock", workspace->cache, name);
    int lock = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    double deadline = loop_now() + TURN_PATIENCE;

    while (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
           !loop_interrupted(workspace->loop) && loop_now() < deadline)
        loop_step(workspace->loop, TURN_LOOK);
    free(path);
    return lock;
}

static bool recall(const struct workspace *workspace, const struct buf *key, struct buf *contents)
{
    json_t *entry = store_get(workspace->cache, key, contents);

    json_decref(entry);
    return entry != NULL;
}

static enum tool_result obtain(const struct workspace *workspace, const char *compiler,
                               const struct runtime_recipe *recipe, const struct buf *key,
                               struct buf *contents, struct buf *messages)
{
    if (recall(workspace, key, contents))
        return TOOL_OK;

    int lock = await_turn(workspace, parts[recipe->part].name);
    enum tool_result result = TOOL_OK;

    if (!recall(workspace, key, contents)) {
        result = build(workspace, compiler, recipe, contents, messages);
        if (result == TOOL_OK)
            store_put(workspace->cache, key, json_object(), contents);
    }
    file_close(&lock);
    return result;
}

enum tool_result runtime_library(const struct workspace *workspace,
                                 const struct host_compiler *compiler,
                                 const struct runtime_recipe *recipe, char **path,
                                 struct buf *messages)
{
    struct buf key = BUF_INIT, contents = BUF_INIT;
    enum tool_result result = TOOL_OK;

    describe(compiler, recipe, &key);
    *path = xasprintf("%s/%s-%.16s%s", workspace->scratch, parts[recipe->part].name,
                      hash_of(key.data, key.length).hex, parts[recipe->part].link ? "" : ".o");
    if (!file_exists(*path)) {
        result = obtain(workspace, compiler->path, recipe, &key, &contents, messages);
        if (result == TOOL_OK &&
            (!file_write(*path, buf_text(&contents), contents.length) || chmod(*path, 0700) != 0)) {
            buf_addf(messages, "error: cannot write a temporary file: %s\n", strerror(errno));
            result = TOOL_FAILED;
        }
    }
    buf_release(&contents);
    buf_release(&key);
    return result;
}

enum tool_result runtime_library_add(const struct workspace *workspace,
                                     const struct build_spec *spec,
                                     const struct runtime_recipe *recipe, struct strv *link,
                                     struct buf *messages)
{
    char *object;
    enum tool_result result = runtime_library(workspace, spec->compiler, recipe, &object, messages);

    strv_take(link, object);
    return result;
}

enum tool_result runtime_library_common(const struct workspace *workspace,
                                        const struct build_spec *spec, bool is_loadable,
                                        struct strv *link, struct buf *messages)
{
    static const struct runtime_recipe common = {.part = RUNTIME_COMMON};
    /* Only an executable can replace stdin in time, so the loader does that part. */
    struct runtime_recipe input = {.part = is_loadable ? RUNTIME_STDIN_READS : RUNTIME_STDIN};
    enum tool_result result = runtime_library_add(workspace, spec, &common, link, messages);

    strv_push_all(link, "-Wl,--wrap=_ZNSt8ios_base15sync_with_stdioEb", "-pthread", NULL);
    if (result == TOOL_OK && spec->announce_input && spec->product == BUILD_PROGRAM) {
        result = runtime_library_add(workspace, spec, &input, link, messages);
        strv_push(link, "-Wl,--wrap=read");
    }
    return result;
}

enum tool_result runtime_library_loader(const struct workspace *workspace,
                                        const struct build_spec *spec, char **path,
                                        struct buf *messages)
{
    struct runtime_recipe loader = {.part = spec->announce_input ? RUNTIME_LOADER_WITH_STDIN
                                                                 : RUNTIME_LOADER};

    return runtime_library(workspace, spec->compiler, &loader, path, messages);
}

void runtime_library_trace_flags(struct strv *flags)
{
    /* With DWARF 5, addr2line 2.40 names the wrong file for some lines. */
    strv_push_all(flags, "-gdwarf-4", "-g1", "-fno-omit-frame-pointer",
                  "-fno-optimize-sibling-calls", NULL);
}
