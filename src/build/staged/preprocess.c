/* Goes on from a prelude where that is sure to give the same, and otherwise reads the whole. */
#include "build/staged/preprocess.h"

#include "base/files.h"
#include "build/cache/includes.h"
#include "build/cache/recipe.h"
#include "build/compile.h"
#include "build/staged/workshop.h"
#include "source/includes.h"
#include "source/prelude.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct request {
    const struct builder *builder;
    const struct machine *machine;
    const struct build_spec *spec;
    const char *source;
};

/* Primed tools have already started, in some folder and with some environment. */
static struct hash key_of(const struct request *request, const char *text)
{
    const struct flags *flags = &request->spec->flags;
    struct buf key = BUF_INIT;
    char *here = getcwd(NULL, 0);

    buf_addf(&key, "%d %s\n%s\n", request->spec->product, here ? here : "", text);
    for (size_t i = 0; i < flags->count; i++)
        if (flags->items[i].kind == FLAG_OPTION)
            buf_addf(&key, "-%s %s\n", flags->items[i].name,
                     flags->items[i].value ? flags->items[i].value : "");
    for (char **entry = environ; *entry; entry++)
        buf_addf(&key, "%s\n", *entry);
    recipe_describe_tools(request->machine, flags, &key);

    struct hash hash = hash_of(key.data, key.length);
    buf_release(&key);
    free(here);
    return hash;
}

static bool run_both(struct stand *stand)
{
    struct tool *host = &stand->tools[STAGE_PREPROCESS_HOST];
    struct tool *device = &stand->tools[STAGE_PREPROCESS_DEVICE];

    tool_start(stand->loop, host);
    tool_start(stand->loop, device);
    return tool_wait(host) == TOOL_OK && tool_wait(device) == TOOL_OK;
}

static struct stand *preprocess_whole(const struct request *request)
{
    char *identity = xasprintf("%s %s", request->source, request->spec->output);
    struct hash key = key_of(request, identity);
    struct groundwork *groundwork =
        groundwork_new(request->builder, request->machine, request->spec, key.hex);
    struct stand *stand = groundwork ? stand_new(request->builder, groundwork, key.hex) : NULL;

    for (int side = 0; stand && side < SIDE_COUNT; side++) {
        struct tool *tool = stand_prepare(stand, STAGE_PREPROCESS(side));

        xreplace(plan_word(&tool->argv, "/" PLAN_SOURCE), request->source);
        includes_trace(tool, request->spec->folder);
    }
    free(identity);
    if (stand && run_both(stand))
        return stand;
    stand_free(stand);
    if (groundwork)
        groundwork_free(groundwork);
    return NULL;
}

/* What comes before the source's own marker is only markers, for the macros. */
static bool give_body(struct stand *stand, enum side side, const char *rest_path)
{
    const struct tool *tool = &stand->tools[STAGE_PREPROCESS(side)];
    char *marker = xasprintf("\n# 1 \"%s\"\n", rest_path);
    struct buf text = BUF_INIT;
    const char *start = !tool->output.length && file_read(*plan_preprocessed(&tool->argv), &text)
                            ? strstr(buf_text(&text), marker)
                            : NULL;
    bool ok = start && stand_give_body(stand, side, start + 1,
                                       text.length - (size_t)(start + 1 - text.data));

    buf_release(&text);
    free(marker);
    return ok;
}

static bool pass_on_lists(const char *from, const char *to)
{
    struct strv lists = STRV_INIT;
    bool ok = true;

    folder_glob(from, "*.includes", &lists);
    for (size_t i = 0; i < lists.count; i++) {
        char *copy = path_join(to, path_name(lists.items[i]));

        ok &= link(lists.items[i], copy) == 0 || file_copy(lists.items[i], copy);
        free(copy);
    }
    ok &= lists.count == SIDE_COUNT;
    strv_release(&lists);
    return ok;
}

static bool resume(const struct request *request, struct stand *stand, const struct buf *rest)
{
    char *path = path_join(stand->folder, PLAN_SOURCE);
    struct set files = {0};

    for (int side = 0; side < SIDE_COUNT; side++) {
        struct tool *tool = stand_prepare(stand, STAGE_PREPROCESS(side));

        groundwork_resume(stand->groundwork, side, &tool->argv);
        includes_trace(tool, stand->folder);
    }

    bool ok = file_write(path, buf_text(rest), rest->length) && run_both(stand);
    includes_collect(stand->folder, &files);
    ok = ok && groundwork_resumed_well(stand->groundwork, &files) &&
         give_body(stand, SIDE_HOST, path) && give_body(stand, SIDE_DEVICE, path) &&
         pass_on_lists(stand->folder, request->spec->folder) &&
         pass_on_lists(stand->groundwork->folder, request->spec->folder);
    set_release(&files);
    free(path);
    return ok;
}

static struct groundwork *groundwork_for(const struct request *request, const char *prelude)
{
    struct workshop *workshop = request->builder->workshop;
    struct hash key = key_of(request, prelude);
    struct groundwork *groundwork = workshop_find(workshop, key.hex);

    if (groundwork)
        return groundwork;
    groundwork = groundwork_new(request->builder, request->machine, request->spec, key.hex);
    if (groundwork && groundwork_add_prelude(groundwork, request->builder, request->machine,
                                             request->spec, prelude)) {
        workshop_add(workshop, groundwork, request->spec->compiler);
        return groundwork;
    }
    if (groundwork)
        groundwork_free(groundwork);
    return NULL;
}

static void list_own_headers(const struct flags *flags, const struct buf *source, struct strv *own)
{
    struct flags unused = {0};
    struct strv quoted = STRV_INIT;

    includes_scan(buf_text(source), source->length, &unused, &quoted);
    for (size_t i = 0; i < quoted.count; i++) {
        char *path = compilation_find_header(flags, ".", quoted.items[i]);

        if (path)
            strv_push(own, quoted.items[i]);
        free(path);
    }
    strv_release(&quoted);
    flags_release(&unused);
}

/* The rest is read from another folder and under another name, so this is only for a cell. */
static struct stand *preprocess_after_prelude(const struct request *request)
{
    struct buf text = BUF_INIT, prelude = BUF_INIT, rest = BUF_INIT;
    struct strv own = STRV_INIT, forced = STRV_INIT;
    struct stand *stand = NULL;

    recipe_values(&request->spec->flags, "include", &forced);
    if (request->builder->workshop && !forced.count &&
        recipe_is_generated(request->builder->scratch, request->source) &&
        file_read(request->source, &text)) {
        list_own_headers(&request->spec->flags, &text, &own);

        struct groundwork *groundwork = prelude_split(buf_text(&text), &own, &prelude, &rest)
                                            ? groundwork_for(request, prelude.data)
                                            : NULL;
        stand = groundwork ? workshop_take_stand(request->builder->workshop, groundwork) : NULL;
    }
    if (stand && !resume(request, stand, &rest)) {
        stand_free(stand);
        stand = NULL;
    }
    strv_release(&forced);
    strv_release(&own);
    buf_release(&rest);
    buf_release(&prelude);
    buf_release(&text);
    return stand;
}

struct stand *preprocess_source(const struct builder *builder, const struct machine *machine,
                                const struct build_spec *spec, const char *source)
{
    struct request request = {builder, machine, spec, source};
    struct stand *stand = preprocess_after_prelude(&request);

    return stand || loop_interrupted(builder->loop) ? stand : preprocess_whole(&request);
}
