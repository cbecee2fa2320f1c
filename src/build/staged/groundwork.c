/* The work that depends only on a build's flags and headers. It lives in a folder of its own. */
#include "build/staged/groundwork.h"

#include "base/files.h"
#include "base/folders.h"
#include "build/cache/facts.h"
#include "build/cache/includes.h"
#include "build/nvcc.h"
#include "source/prelude.h"

#include <stdlib.h>
#include <string.h>

enum { TRACED, DEFINED, LISTING_COUNT };

static const char *const side_names[] = {"host", "device"};
static const char HOST_HEADERS[] = "unit.headers.h";

struct groundwork *groundwork_new(const struct builder *builder, const struct machine *machine,
                                  const struct build_spec *spec, const char *key)
{
    struct groundwork *groundwork = xcalloc(1, sizeof *groundwork);
    struct build_spec asked = *spec;
    struct tool nvcc = {0};
    struct error unused;
    bool is_object = spec->product == BUILD_OBJECT;

    groundwork->key = xstrdup(key);
    asked.folder = groundwork->folder = scratch_subfolder(builder->scratch, &unused);
    if (asked.folder) {
        nvcc_add_options(machine, &asked, &nvcc);
        strv_push_all(&nvcc.argv, "--dryrun", "--keep", "--keep-dir", asked.folder, "-o", NULL);
        strv_take(&nvcc.argv, path_join(asked.folder, is_object ? PLAN_OBJECT : PLAN_PROGRAM));
        strv_take(&nvcc.argv, path_join(asked.folder, PLAN_SOURCE));
        if (is_object)
            strv_push(&nvcc.argv, "-c");
    }
    if (!asked.folder || tool_run(builder->loop, &nvcc) != TOOL_OK ||
        !plan_read(&groundwork->plan, buf_text(&nvcc.output), asked.folder) ||
        is_object != !groundwork->plan.commands[STAGE_LINK].count) {
        groundwork_free(groundwork);
        groundwork = NULL;
    }
    tool_release(&nvcc);
    return groundwork;
}

void groundwork_free(struct groundwork *groundwork)
{
    tool_abandon(&groundwork->precompiler);
    if (groundwork->folder)
        folder_remove(groundwork->folder);
    plan_release(&groundwork->plan);
    json_decref(groundwork->facts);
    set_release(&groundwork->files);
    free(groundwork->folder);
    free(groundwork->key);
    free(groundwork);
}

static char *macros_path(const struct groundwork *groundwork, enum side side)
{
    return xasprintf("%s/unit.%s-macros.h", groundwork->folder, side_names[side]);
}

char *groundwork_headers_path(const struct groundwork *groundwork, enum side side)
{
    return xasprintf("%s/unit.%s-headers", groundwork->folder, side_names[side]);
}

static bool digest(struct groundwork *groundwork, enum side side, const struct tool *listings)
{
    struct buf outputs[LISTING_COUNT] = {0}, text = BUF_INIT, macros = BUF_INIT;
    char *path = macros_path(groundwork, side),
         *headers = groundwork_headers_path(groundwork, side);
    bool ok = true;

    for (int i = 0; i < LISTING_COUNT; i++)
        ok &= !listings[i].output.length &&
              file_read(*plan_preprocessed(&listings[i].argv), &outputs[i]);
    ok = ok &&
         prelude_digest(buf_text(&outputs[TRACED]), buf_text(&outputs[DEFINED]), &text, &macros) &&
         file_write(path, buf_text(&macros), macros.length) &&
         file_write(headers, text.data, text.length);
    for (int i = 0; i < LISTING_COUNT; i++) {
        folder_remove(*plan_preprocessed(&listings[i].argv));
        buf_release(&outputs[i]);
    }
    buf_release(&macros);
    buf_release(&text);
    free(headers);
    free(path);
    return ok;
}

bool groundwork_add_prelude(struct groundwork *groundwork, const struct builder *builder,
                            const struct machine *machine, const struct build_spec *spec,
                            const char *prelude)
{
    struct tool tools[SIDE_COUNT * LISTING_COUNT] = {0};
    char *source = path_join(groundwork->folder, PLAN_SOURCE);
    double start = facts_now();

    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        char *output = xasprintf("%s/unit.%zu.ii", groundwork->folder, i);

        plan_fill(&groundwork->plan, STAGE_PREPROCESS(i / LISTING_COUNT), groundwork->folder,
                  &tools[i]);
        xreplace(plan_preprocessed(&tools[i].argv), output);
        strv_push(&tools[i].argv, i % LISTING_COUNT == TRACED ? "-dD" : "-dM");
        if (i % LISTING_COUNT == TRACED)
            includes_trace(&tools[i], groundwork->folder);
        free(output);
    }

    bool ok = file_write(source, prelude, strlen(prelude)) &&
              tool_run_all(builder->loop, tools, COUNT_OF(tools)) == TOOL_OK &&
              digest(groundwork, SIDE_HOST, tools) &&
              digest(groundwork, SIDE_DEVICE, tools + LISTING_COUNT);
    /* A backtrace takes any file that exists for the user's own. */
    folder_remove(source);
    if (ok) {
        includes_collect(groundwork->folder, &groundwork->files);
        groundwork->facts =
            includes_facts(builder, machine, &spec->flags, &groundwork->files, start);
    }
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        tool_release(&tools[i]);
    free(source);
    return groundwork->facts != NULL;
}

/* nvcc's own -include comes before any of the user's. */
void groundwork_resume(const struct groundwork *groundwork, enum side side, struct strv *command)
{
    char **header = plan_word(command, "cuda_runtime.h");

    free(*header);
    *header = macros_path(groundwork, side);
}

/* An include guard is a macro, and so is restored. That a file was read once already is not. */
bool groundwork_resumed_well(const struct groundwork *groundwork, const struct set *files)
{
    struct set prelude_names = {0};
    bool ok = true;

    SET_FOREACH(&groundwork->files, file)
        set_add(&prelude_names, path_name(file));
    SET_FOREACH(files, file) {
        struct buf text = BUF_INIT;

        if (set_has(&prelude_names, path_name(file)) && file_read(file, &text))
            for (const char *at = buf_text(&text); (at = strstr(at, "pragma")); at++)
                ok &= !text_starts(at + strlen("pragma") + strspn(at + strlen("pragma"), " \t"),
                                   "once");
        buf_release(&text);
    }
    set_release(&prelude_names);
    return ok;
}

void groundwork_fill_compiler(const struct groundwork *groundwork, const char *folder,
                              struct tool *tool)
{
    plan_fill(&groundwork->plan, STAGE_COMPILE, folder, tool);
    strv_push(&tool->argv, "-pipe");
    /* A program may become a shared object, and should call its own functions as directly. */
    if (groundwork->plan.commands[STAGE_LINK].count)
        strv_push_all(&tool->argv, "-fPIC", "-fno-semantic-interposition", NULL);
}

static void look_at_precompiler(struct groundwork *groundwork)
{
    struct tool *tool = &groundwork->precompiler;

    if (groundwork->precompiled == PRECOMPILED_BUILDING && !tool_is_running(tool))
        groundwork->precompiled =
            tool_wait(tool) == TOOL_OK && !tool->output.length ? PRECOMPILED : PRECOMPILED_FAILED;
}

/* Named by its text, since a precompiler that was given up may still be writing. */
static char *host_headers_path(const struct groundwork *groundwork)
{
    return xasprintf("%s/%.16s/%s", groundwork->folder, groundwork->host_headers.hex, HOST_HEADERS);
}

static void forget_host_headers(struct groundwork *groundwork)
{
    char *path = host_headers_path(groundwork), *folder = path_parent(path);

    tool_abandon(&groundwork->precompiler);
    if (groundwork->host_headers.hex[0])
        folder_remove(folder);
    free(folder);
    free(path);
}

char *groundwork_precompiled(struct groundwork *groundwork, const char *text, size_t length)
{
    struct hash hash = hash_of(text, length);

    look_at_precompiler(groundwork);
    if (text_equal(hash.hex, groundwork->host_headers.hex))
        return groundwork->precompiled == PRECOMPILED ? host_headers_path(groundwork) : NULL;
    forget_host_headers(groundwork);
    groundwork->host_headers = hash;

    char *path = host_headers_path(groundwork), *folder = path_parent(path);
    groundwork->precompiled = folder_create(folder, 0700) && file_write(path, text, length)
                                  ? PRECOMPILED_NOT
                                  : PRECOMPILED_FAILED;
    free(folder);
    free(path);
    return NULL;
}

void groundwork_precompile(struct groundwork *groundwork, struct loop *loop)
{
    struct tool *tool = &groundwork->precompiler;

    if (!groundwork->host_headers.hex[0] || groundwork->precompiled != PRECOMPILED_NOT)
        return;

    char *path = host_headers_path(groundwork), *output = xasprintf("%s.gch", path);
    groundwork_fill_compiler(groundwork, groundwork->folder, tool);
    plan_drop_word(&tool->argv, "/" PLAN_HOST_CODE);
    xreplace(plan_word(&tool->argv, "/" PLAN_OBJECT), output);
    strv_push_all(&tool->argv, "-x", "c++-header", path, NULL);
    tool->background = true;
    tool_start(loop, tool);
    groundwork->precompiled = PRECOMPILED_BUILDING;
    free(output);
    free(path);
}
