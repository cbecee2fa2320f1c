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
    struct strv patterns = STRV_INIT;

    buf_addf(key, "%s\n%s\n%s\n%s\n%s\n", PACKAGE_VERSION, runtime_library_version(),
             compiler->path, compiler->version, recipe->link ? recipe->link : "");
    strv_split(&patterns, recipe->sources, " ");
    for (size_t i = 0; i < patterns.count; i++) {
        if (patterns.items[i][0] == '/')
            file_read(patterns.items[i], key);
        else
            buf_addf(key, "%s\n", patterns.items[i]);
    }
    if (recipe->flags)
        strv_join(recipe->flags, "\n", key);
    strv_release(&patterns);
}

static void list_sources(const char *runtime, const char *sources, struct strv *paths)
{
    struct strv patterns = STRV_INIT;

    strv_split(&patterns, sources, " ");
    for (size_t i = 0; i < patterns.count; i++) {
        if (patterns.items[i][0] == '/')
            strv_push(paths, patterns.items[i]);
        else
            folder_glob(runtime, patterns.items[i], paths);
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

    list_sources(runtime, recipe->sources, &sources);
    struct tool *tools = xcalloc(sources.count, sizeof *tools);
    strv_push_all(&link.argv, compiler, "-o", "whole", NULL);
    for (size_t i = 0; i < sources.count; i++) {
        bool is_assembly = text_ends(sources.items[i], ".S");

        strv_pushf(&link.argv, "%zu.o", i);
        tools[i].folder = folder;
        strv_push_all(&tools[i].argv, compiler, "-x", is_assembly ? "assembler-with-cpp" : "c",
                      "-std=gnu11", "-O2", "-fPIC", "-pipe", "-pthread", "-D_GNU_SOURCE",
                      "-fno-omit-frame-pointer", "-I", runtime, "-c", sources.items[i], "-o",
                      link.argv.items[link.argv.count - 1], NULL);
        if (recipe->flags)
            strv_extend(&tools[i].argv, recipe->flags);
    }
    strv_split(&link.argv, recipe->link ? recipe->link : "-r -nostdlib", " ");
    /* The compiler is a C++ driver, and would bring libstdc++. */
    if (recipe->link)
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

    int lock = await_turn(workspace, recipe->name);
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
    *path = xasprintf("%s/%s-%.16s%s", workspace->scratch, recipe->name,
                      hash_of(key.data, key.length).hex, recipe->link ? "" : ".o");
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

static enum tool_result add_object(const struct workspace *workspace, const struct build_spec *spec,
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
    static const struct runtime_recipe common = {.name = "common", .sources = "common/*.c"};
    /* Only an executable can replace stdin in time, so the loader does that part. */
    struct runtime_recipe input = {"input", .sources = is_loadable ? "stdin/read.c" : "stdin/*.c"};
    enum tool_result result = add_object(workspace, spec, &common, link, messages);

    strv_push_all(link, "-Wl,--wrap=_ZNSt8ios_base15sync_with_stdioEb", "-pthread", NULL);
    if (result == TOOL_OK && spec->announce_input && spec->product == BUILD_PROGRAM) {
        result = add_object(workspace, spec, &input, link, messages);
        strv_push(link, "-Wl,--wrap=read");
    }
    return result;
}

enum tool_result runtime_library_loader(const struct workspace *workspace,
                                        const struct build_spec *spec, char **path,
                                        struct buf *messages)
{
    static const struct runtime_recipe plain = {"loader", "loader/loader.c common/event.c",
                                                .link = ""};
    static const struct runtime_recipe announcing = {
        "loader", "loader/loader.c common/event.c stdin/*.c", .link = "-Wl,--wrap=read"};

    return runtime_library(workspace, spec->compiler, spec->announce_input ? &announcing : &plain,
                           path, messages);
}

void runtime_library_trace_flags(struct strv *flags)
{
    /* With DWARF 5, addr2line 2.40 names the wrong file for some lines. */
    strv_push_all(flags, "-gdwarf-4", "-g1", "-fno-omit-frame-pointer",
                  "-fno-optimize-sibling-calls", NULL);
}
