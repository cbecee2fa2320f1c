/*
 * Tries gold with a compiler, and remembers the answer. Its being installed proves nothing: conda's
 * compilers pass an option that it refuses, and new assemblers write sections that it cannot read.
 */
#include "toolchain/linker.h"

#include "base/files.h"
#include "base/scratch.h"
#include "base/text.h"
#include "cache/file_facts.h"
#include "cache/store.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char GOLD[] = "ld.gold", USE_GOLD[] = "-fuse-ld=gold";

/* It needs the C++ library, unwinding tables and thread-local storage, and no header. */
static const char TRIAL[] = "thread_local int status = 1;\n"
                            "int main() { try { throw 0; } catch (int n) { status = n; } "
                            "return status; }\n";

/* The compiler may be a script or ccache, behind which these change unseen. */
static const char *const part_questions[] = {"-print-prog-name=collect2", "-print-prog-name=as",
                                             "-print-prog-name=ld.gold", "-print-file-name=specs",
                                             "-print-file-name=libc.so"};

/* As the link will see it: nvcc gives its commands a PATH of their own. */
static const char *variable(const struct tool *link, const char *name)
{
    for (size_t i = 0; i < link->env.count; i++) {
        const char *rest = text_after(link->env.items[i], name);

        if (rest && *rest == '=')
            return rest + 1;
    }
    return getenv(name) ? getenv(name) : "";
}

static char *find_program(const struct tool *link, const char *name)
{
    struct strv folders = STRV_INIT;
    char *found = NULL;

    strv_split(&folders, strchr(name, '/') ? "." : variable(link, "PATH"), ":");
    for (size_t i = 0; i < folders.count && !found; i++) {
        char *path = path_join(folders.items[i], name);

        found = file_is_program(path) ? xstrdup(path) : NULL;
        free(path);
    }
    strv_release(&folders);
    return found;
}

/* In the link's own folder and environment, since the compiler's path may be relative. */
static void begin_command(const struct tool *link, struct tool *tool)
{
    tool->folder = link->folder;
    strv_extend(&tool->env, &link->env);
    strv_push(&tool->argv, link->argv.items[0]);
}

static json_t *stamp_parts(struct loop *loop, const struct tool *link)
{
    struct tool tools[COUNT_OF(part_questions)] = {0};
    json_t *facts = json_object();

    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        begin_command(link, &tools[i]);
        strv_push(&tools[i].argv, part_questions[i]);
    }
    tool_run_all(loop, tools, COUNT_OF(tools));
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        const char *answer = buf_text(&tools[i].output);
        char *name = xstrndup(answer, strcspn(answer, "\n"));
        char *path = *name == '/' ? xstrdup(name) : find_program(link, name);

        if (path)
            file_facts_add_stamp(facts, path, INFINITY);
        free(path);
        free(name);
        tool_release(&tools[i]);
    }
    return facts;
}

/* A warning would be shown with every cell, so it counts as a failure. */
static enum tool_result run_quietly(struct loop *loop, struct tool *tool)
{
    enum tool_result result = tool_run(loop, tool);

    if (result == TOOL_OK && tool->output.length)
        result = TOOL_FAILED;
    tool_release(tool);
    return result;
}

static enum tool_result build_and_run(struct loop *loop, const struct tool *link,
                                      const char *source, const char *program)
{
    struct tool build = {0}, run = {0};

    begin_command(link, &build);
    strv_push_all(&build.argv, USE_GOLD, "-g", "-pthread", source, "-o", program, "-lm", "-ldl",
                  NULL);

    enum tool_result result = run_quietly(loop, &build);
    if (result != TOOL_OK)
        return result;
    strv_push(&run.argv, program);
    return run_quietly(loop, &run);
}

/* Keeps no answer from a trial that was interrupted, or could not begin. */
static bool try_gold(const struct workspace *workspace, const struct tool *link,
                     const struct buf *key)
{
    struct error unused;
    char *folder = scratch_subfolder(workspace->scratch, &unused);

    if (!folder)
        return false;

    char *source = path_join(folder, "trial.cpp"), *program = path_join(folder, "trial");
    json_t *facts = stamp_parts(workspace->loop, link);
    enum tool_result result = file_write(source, TRIAL, strlen(TRIAL))
                                  ? build_and_run(workspace->loop, link, source, program)
                                  : TOOL_INTERRUPTED;

    if (result != TOOL_INTERRUPTED)
        store_put(workspace->cache, key,
                  json_pack("{sbsO}", "works", result == TOOL_OK, "facts", facts), &BUF_INIT);
    json_decref(facts);
    folder_remove(folder);
    free(program);
    free(source);
    free(folder);
    return result == TOOL_OK;
}

static bool gold_works(const struct workspace *workspace, const struct tool *link,
                       const char *compiler, const char *gold)
{
    static const char *const variables[] = {"PATH", "COMPILER_PATH", "GCC_EXEC_PREFIX",
                                            "LIBRARY_PATH", "LD_LIBRARY_PATH"};
    struct buf key = BUF_INIT, unused = BUF_INIT;

    buf_addf(&key, "linker\n%s", TRIAL);
    file_facts_describe(compiler, &key);
    file_facts_describe(gold, &key);
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        buf_addf(&key, "%s\n", variable(link, variables[i]));

    json_t *known = store_get(workspace->cache, &key, &unused);
    bool works =
        known ? json_is_true(json_object_get(known, "works")) : try_gold(workspace, link, &key);
    json_decref(known);
    buf_release(&unused);
    buf_release(&key);
    return works;
}

void linker_choose(const struct workspace *workspace, struct tool *link)
{
    for (size_t i = 0; i < link->argv.count; i++)
        if (text_starts(link->argv.items[i], "-fuse-ld="))
            return;

    char *compiler = find_program(link, link->argv.items[0]), *gold = find_program(link, GOLD);
    if (compiler && gold && gold_works(workspace, link, compiler, gold))
        strv_push(&link->argv, USE_GOLD);
    free(gold);
    free(compiler);
}
