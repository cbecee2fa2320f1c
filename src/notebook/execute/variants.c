/* Both ends of a request for one variant's build, and the queue of them. */
#include "notebook/execute/variants.h"

#include "base/files.h"
#include "base/installed.h"
#include "report/failure/diagnostics.h"
#include "source/cell/file_kind.h"
#include "source/cxx/substitution.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct variants {
    struct cell_build *build;
    struct loop *loop;
    char *source;
    struct variant *items; /* in the order in which they start */
    size_t count, started, ended;
    struct watch wake;
};

enum failure variant_failure(const struct variant *variant)
{
    return (enum failure)json_get_integer(variant->answer, "failure", FAILURE_COMPILE);
}

static char *request_path_of(const struct variant *variant)
{
    return xasprintf("%s.json", variant->program);
}

static bool defines(const struct flag *flag, const struct sweep_grid *grid)
{
    for (size_t i = 0; flag_is(flag, "D") && i < grid->count; i++)
        if (text_among(flag->value, strcspn(flag->value, "="), grid->axes[i].name))
            return true;
    return false;
}

/* Only -D can reach the other sources of the program. */
static json_t *flags_for(const struct cell_build *build, size_t number)
{
    const struct sweep_grid *grid = &build->options->sweep;
    struct strv words = STRV_INIT;
    bool has_other_sources = false;

    for (size_t i = 0; i < build->flags.count; i++) {
        struct flag *flag = &build->flags.items[i];

        has_other_sources |= flag->kind == FLAG_INPUT && file_kind_is_code(flag->value);
        if (!defines(flag, grid))
            flags_to_words(&(struct flags){flag, 1}, &words);
    }
    flags_to_words(&build->own_flags, &words);
    for (size_t i = 0; has_other_sources && i < grid->count; i++)
        strv_pushf(&words, "-D%s=%s", grid->axes[i].name, grid_value(grid, number, i));

    json_t *flags = json_texts(&words);
    strv_release(&words);
    return flags;
}

static json_t *request_for(const struct variants *variants, const struct variant *variant)
{
    const struct cell_build *build = variants->build;
    const struct options *options = build->options;
    struct buf source = BUF_INIT;

    buf_adds(&source, variants->source);
    for (size_t i = 0; i < options->sweep.count; i++)
        substitution_apply(&source, options->sweep.axes[i].name,
                           grid_value(&options->sweep, variant->number, i));

    json_t *request =
        json_pack("{sosssososssisisbsbsb}", "source", json_bytes(buf_text(&source), source.length),
                  "cell", build->cell->name.text, "program", json_text(variant->program), "flags",
                  flags_for(build, variant->number), "device", build->target.device->name, "gpu",
                  build->target.archs.gpu, "checks", options->checks, "is_plain_cpp",
                  build->is_plain_cpp, "needs_executable", !build->compilation.spec.may_be_loadable,
                  "is_asked", build->cell->output.input == INPUT_ASKED);
    buf_release(&source);
    return request;
}

static void start(struct variants *variants, struct variant *variant)
{
    json_t *request = request_for(variants, variant);
    char *path = request_path_of(variant);

    json_dump_file(request, path, JSON_COMPACT);
    strv_push_all(&variant->tool.argv, installed_program(), VARIANT_COMMAND, path, NULL);
    cell_build_export(variants->build->cell->notebook, &variant->tool.env);
    variant->tool.wake = &variants->wake;
    tool_start(variants->loop, &variant->tool);
    json_decref(request);
    free(path);
}

static void collect(struct variant *variant)
{
    char *path = request_path_of(variant);

    if (tool_wait(&variant->tool) == TOOL_OK)
        variant->answer = json_load_file(path, 0, NULL);
    if (!variant->answer)
        variant->answer = json_pack("{so}", "messages", json_text(buf_text(&variant->tool.output)));
    free(path);
}

static void keep_cores_busy(void *context)
{
    struct variants *variants = context;

    if (loop_interrupted(variants->loop))
        return;
    for (size_t i = 0; i < variants->started; i++) {
        if (!variants->items[i].answer && !tool_is_running(&variants->items[i].tool)) {
            collect(&variants->items[i]);
            variants->ended++;
        }
    }
    while (variants->started < variants->count &&
           variants->started - variants->ended < tool_core_count())
        start(variants, &variants->items[variants->started++]);
}

struct variants *variants_start(struct cell_build *build, const char *source)
{
    struct variants *variants = xcalloc(1, sizeof *variants);
    size_t count = grid_size(&build->options->sweep);

    *variants = (struct variants){
        build,           build->cell->notebook->workspace.loop,
        xstrdup(source), xcalloc(count, sizeof *variants->items),
        count,           .wake = {.fd = -1, .callback = keep_cores_busy, .context = variants}};
    /* The first and the last share no value, so what breaks both alike is the code's own mistake.
     */
    for (size_t i = 0; i < count; i++) {
        variants->items[i].number = i == 0 ? 0 : i == 1 ? count - 1 : i - 1;
        variants->items[i].program = xasprintf("%s/variant-%zu", build->folder, i);
    }
    loop_add(variants->loop, &variants->wake);
    keep_cores_busy(variants);
    return variants;
}

void variants_free(struct variants *variants)
{
    if (!variants)
        return;
    loop_remove(variants->loop, &variants->wake);
    for (size_t i = 0; i < variants->count; i++) {
        tool_release(&variants->items[i].tool);
        json_decref(variants->items[i].answer);
        free(variants->items[i].program);
    }
    free(variants->items);
    free(variants->source);
    free(variants);
}

/* False after an interrupt. */
static bool wait_a_while(struct variants *variants)
{
    const double longest = 0.1;

    loop_step(variants->loop, longest);
    keep_cores_busy(variants);
    return !loop_interrupted(variants->loop);
}

static char *first_error_of(const struct variant *variant)
{
    return diagnostics_find_error(json_get_text(variant->answer, "messages", ""), NULL);
}

/* An assertion or a limit may refuse both of the extremes, and nothing in between. */
static bool share_a_mistake(const struct variant *one, const struct variant *other)
{
    char *error = first_error_of(one), *twin = first_error_of(other);
    bool shared = text_equal(error, twin) && !strstr(error, "assert") &&
                  (strstr(error, "undefined") || strstr(error, "not declared") ||
                   strstr(error, "expected") || strstr(error, "No such file"));

    free(error);
    free(twin);
    return shared;
}

static const struct variant *first_to_show(const struct variants *variants)
{
    for (size_t i = 0; i < variants->started; i++)
        if (variants->items[i].answer && !variant_failure(&variants->items[i]))
            return &variants->items[i];
    if (variants->ended == variants->count ||
        (variants->count > 1 && share_a_mistake(&variants->items[0], &variants->items[1])))
        return variants->items;
    return NULL;
}

enum failure variants_await_first(struct variants *variants)
{
    struct compilation *compilation = &variants->build->compilation;
    const struct variant *first;

    while (!(first = first_to_show(variants)))
        if (!wait_a_while(variants))
            return FAILURE_INTERRUPT;
    buf_adds(&compilation->messages, json_get_text(first->answer, "messages", ""));
    compilation->first_supplied = compilation->notes.count;
    json_list_texts(json_object_get(first->answer, "supplied"), &compilation->notes);
    return variant_failure(first);
}

bool variants_await_all(struct variants *variants)
{
    while (variants->ended < variants->count)
        if (!wait_a_while(variants))
            return false;
    return true;
}

const struct variant *variants_next(struct variants *variants)
{
    for (bool is_any_left = true; is_any_left && !loop_interrupted(variants->loop);) {
        for (size_t i = 0; i < variants->started; i++) {
            if (variants->items[i].answer && !variants->items[i].is_taken) {
                variants->items[i].is_taken = true;
                return &variants->items[i];
            }
        }
        is_any_left = variants->ended < variants->count && wait_a_while(variants);
    }
    return NULL;
}

static json_t *answer_for(const struct cell_build *build)
{
    const struct compilation *compilation = &build->compilation;
    struct strv supplied = STRV_INIT;

    for (size_t i = compilation->first_supplied; i < compilation->notes.count; i++)
        strv_push(&supplied, compilation->notes.items[i]);

    json_t *answer = json_pack("{sisososb}", "failure", build->failure, "messages",
                               json_text(buf_text(&compilation->messages)), "supplied",
                               json_texts(&supplied), "is_loadable", compilation->is_loadable);
    strv_release(&supplied);
    return answer;
}

static bool build_as_asked(struct cell_build *build, const json_t *request,
                           const char *request_path)
{
    struct strv words = STRV_INIT;
    struct error unused;

    json_list_texts(json_object_get(request, "flags"), &words);
    flags_release(&build->flags);
    /* It may be on a launcher's node. */
    build->target.archs.gpu = (int)json_get_integer(request, "gpu", 0);
    build->is_plain_cpp = json_get_bool(request, "is_plain_cpp", false);
    build->needs_executable = json_get_bool(request, "needs_executable", true);

    bool ok = flags_parse(&build->flags, &words, &unused) &&
              (cell_build_try(build, json_get_text(request, "source", ""), BUILD_PROGRAM) ||
               rename(build->program, json_get_text(request, "program", "")) == 0);
    json_t *answer = answer_for(build);
    ok = ok && json_dump_file(answer, request_path, JSON_COMPACT) == 0;
    json_decref(answer);
    strv_release(&words);
    return ok;
}

bool variant_build(struct notebook *notebook, const char *request_path)
{
    json_t *request = json_load_file(request_path, 0, NULL);
    struct output output = {.input = json_get_bool(request, "is_asked", false) ? INPUT_ASKED
                                                                               : INPUT_NONE};
    struct options options = {.checks = (enum check_level)json_get_integer(request, "checks", 0),
                              .runs_here = true};
    struct outcome outcome = {0};
    struct cell_build build;
    struct cell cell;

    xreplace(&options.device, json_get_text(request, "device", NULL));
    cell_begin(&cell, notebook, &(struct execution){.output = &output}, "", "", &outcome);
    snprintf(cell.name.text, sizeof cell.name.text, "%s", json_get_text(request, "cell", ""));

    bool ok = request && cell_build_begin(&build, &cell, &options);
    if (ok) {
        ok = build_as_asked(&build, request, request_path);
        cell_build_end(&build);
    }
    cell_end(&cell);
    fputs(buf_text(&outcome.text), stderr);
    outcome_release(&outcome);
    options_release(&options);
    json_decref(request);
    return ok;
}
