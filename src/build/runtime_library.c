/* Builds parts of the installed runtime into the cache. */
#include "build/runtime_library.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/support.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static void add_tree(const char *folder, struct buf *contents)
{
    struct strv paths = STRV_INIT;

    folder_glob(folder, "*", &paths);
    for (size_t i = 0; i < paths.count; i++) {
        buf_adds(contents, path_name(paths.items[i]));
        if (!file_read(paths.items[i], contents))
            add_tree(paths.items[i], contents);
    }
    strv_release(&paths);
}

const char *runtime_library_version(void)
{
    static struct hash version;

    if (!version.hex[0]) {
        struct buf contents = BUF_INIT;
        char *runtime = support_path("runtime");

        add_tree(runtime, &contents);
        version = hash_of(buf_text(&contents), contents.length);
        free(runtime);
        buf_release(&contents);
    }
    return version.hex;
}

static char *cached_path(const struct builder *builder, const struct host_compiler *compiler,
                         const struct runtime_recipe *recipe)
{
    struct buf key = BUF_INIT;
    struct strv patterns = STRV_INIT;

    buf_addf(&key, "%s\n%s\n%s\n%s\n%s\n", PACKAGE_VERSION, runtime_library_version(),
             compiler->path, compiler->version, recipe->identity ? recipe->identity : "");
    strv_split(&patterns, recipe->sources, " ");
    for (size_t i = 0; i < patterns.count; i++) {
        if (patterns.items[i][0] == '/')
            file_read(patterns.items[i], &key);
        else
            buf_addf(&key, "%s\n", patterns.items[i]);
    }
    if (recipe->flags)
        strv_join(recipe->flags, "\n", &key);

    char *path = xasprintf("%s/%s-%.32s.o", builder->cache, recipe->name,
                           hash_of(buf_text(&key), key.length).hex);
    strv_release(&patterns);
    buf_release(&key);
    return path;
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

static enum tool_result compile(const struct builder *builder, const char *compiler,
                                const struct runtime_recipe *recipe, const char *folder,
                                struct buf *messages)
{
    char *runtime = support_path("runtime");
    struct strv sources = STRV_INIT;
    struct tool link = {.folder = folder};

    list_sources(runtime, recipe->sources, &sources);
    struct tool *tools = xcalloc(sources.count, sizeof *tools);
    strv_push_all(&link.argv, compiler, "-r", "-nostdlib", "-o", "whole.o", NULL);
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

    enum tool_result result = tool_run_all(builder->loop, tools, sources.count);
    if (result == TOOL_OK)
        result = tool_run(builder->loop, &link);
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

/* Builds in the scratch folder, where the object stays if the cache will not take it. */
static enum tool_result build_missing(const struct builder *builder, const char *compiler,
                                      const struct runtime_recipe *recipe, char **object,
                                      struct buf *messages)
{
    char *folder = path_join(builder->scratch, path_name(*object));
    char *built = path_join(folder, "whole.o");
    enum tool_result result = TOOL_OK;

    if (!folder_create(folder, 0700)) {
        buf_addf(messages, "error: cannot create a temporary folder: %s\n", strerror(errno));
        result = TOOL_FAILED;
    } else if (!file_exists(built)) {
        result = compile(builder, compiler, recipe, folder, messages);
    }
    if (result == TOOL_OK && !file_copy(built, *object))
        xreplace(object, built);
    else
        folder_remove(folder);
    free(built);
    free(folder);
    return result;
}

enum tool_result runtime_library(const struct builder *builder,
                                 const struct host_compiler *compiler,
                                 const struct runtime_recipe *recipe, char **object,
                                 struct buf *messages)
{
    *object = cached_path(builder, compiler, recipe);
    if (file_exists(*object))
        return TOOL_OK;
    /* The cache is always safe to delete, even under a running kernel. */
    folder_create(builder->cache, 0700);
    return build_missing(builder, compiler->path, recipe, object, messages);
}

static enum tool_result add_object(const struct builder *builder, const struct build_spec *spec,
                                   const struct runtime_recipe *recipe, struct strv *link,
                                   struct buf *messages)
{
    char *object;
    enum tool_result result = runtime_library(builder, spec->compiler, recipe, &object, messages);

    strv_take(link, object);
    return result;
}

enum tool_result runtime_library_common(const struct builder *builder,
                                        const struct build_spec *spec, struct strv *link,
                                        struct buf *messages)
{
    static const struct runtime_recipe common = {.name = "common", .sources = "common/*.c"};
    static const struct runtime_recipe input = {.name = "input", .sources = "input/*.c"};
    enum tool_result result = add_object(builder, spec, &common, link, messages);

    strv_push_all(link, "-Wl,--wrap=_ZNSt8ios_base15sync_with_stdioEb", "-pthread", NULL);
    if (result == TOOL_OK && spec->announce_input && spec->product == BUILD_PROGRAM) {
        result = add_object(builder, spec, &input, link, messages);
        strv_push(link, "-Wl,--wrap=read");
    }
    return result;
}

void runtime_library_trace_flags(struct strv *flags)
{
    /* With DWARF 5, addr2line 2.40 names the wrong file for some lines. */
    strv_push_all(flags, "-gdwarf-4", "-g1", "-fno-omit-frame-pointer",
                  "-fno-optimize-sibling-calls", NULL);
}
