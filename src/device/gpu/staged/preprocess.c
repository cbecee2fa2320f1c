/* Goes on from a prelude where that is sure to give the same, and otherwise reads the whole. */
#include "device/gpu/staged/preprocess.h"

#include "base/files.h"
#include "compile/dependencies.h"
#include "compile/include_trace.h"
#include "compile/source_scan.h"
#include "device/gpu/staged/warm_pool.h"
#include "source/cxx/includes.h"
#include "source/cxx/prelude.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct request {
    struct build_job job;
    const char *source;
};

/* Primed tools have already started, in some folder and with some environment. */
static struct hash key_of(const struct request *request, const char *text)
{
    const struct flags *flags = &request->job.spec->flags;
    struct buf key = BUF_INIT;
    char *here = getcwd(NULL, 0);

    buf_addf(&key, "%d %s\n%s\n", request->job.spec->product, here ? here : "", text);
    for (size_t i = 0; i < flags->count; i++)
        if (flags->items[i].kind == FLAG_OPTION)
            buf_addf(&key, "-%s %s\n", flags->items[i].name,
                     flags->items[i].value ? flags->items[i].value : "");
    for (char **entry = environ; *entry; entry++)
        buf_addf(&key, "%s\n", *entry);
    dependencies_describe_tools(request->job.machine, flags, &key);

    struct hash hash = hash_of(key.data, key.length);
    buf_release(&key);
    free(here);
    return hash;
}

static bool run_both(struct attempt *attempt)
{
    struct tool *host = &attempt->tools[STAGE_PREPROCESS_HOST];
    struct tool *device = &attempt->tools[STAGE_PREPROCESS_DEVICE];

    tool_start(attempt->loop, host);
    tool_start(attempt->loop, device);
    return tool_wait(host) == TOOL_OK && tool_wait(device) == TOOL_OK;
}

static struct attempt *preprocess_whole(const struct request *request)
{
    char *identity = xasprintf("%s %s", request->source, request->job.spec->output);
    struct hash key = key_of(request, identity);
    struct header_set *header_set =
        header_set_new(request->job.workspace, request->job.machine, request->job.spec, key.hex);
    struct attempt *attempt =
        header_set ? attempt_new(request->job.workspace, header_set, key.hex) : NULL;

    for (int side = 0; attempt && side < SIDE_COUNT; side++) {
        struct tool *tool = attempt_prepare(attempt, STAGE_PREPROCESS(side));

        xreplace(plan_word(&tool->argv, "/" PLAN_SOURCE), request->source);
        include_trace_start(tool, request->job.spec->folder);
    }
    free(identity);
    if (attempt && run_both(attempt))
        return attempt;
    attempt_free(attempt);
    if (header_set)
        header_set_free(header_set);
    return NULL;
}

/* What comes before the source's own marker is only markers, for the macros. */
static bool give_body(struct attempt *attempt, enum side side, const char *rest_path)
{
    const struct tool *tool = &attempt->tools[STAGE_PREPROCESS(side)];
    char *marker = xasprintf("\n# 1 \"%s\"\n", rest_path);
    struct buf text = BUF_INIT;
    const char *start = !tool->output.length && file_read(*plan_preprocessed(&tool->argv), &text)
                            ? strstr(buf_text(&text), marker)
                            : NULL;
    bool ok =
        start && !strstr(start, PRELUDE_POP_MARK) &&
        attempt_give_body(attempt, side, start + 1, text.length - (size_t)(start + 1 - text.data));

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

static bool resume(const struct request *request, struct attempt *attempt, const struct buf *rest)
{
    char *path = path_join(attempt->folder, PLAN_SOURCE);
    struct set files = {0};

    for (int side = 0; side < SIDE_COUNT; side++) {
        struct tool *tool = attempt_prepare(attempt, STAGE_PREPROCESS(side));

        header_set_resume(attempt->header_set, side, &tool->argv);
        include_trace_start(tool, attempt->folder);
    }

    bool ok = file_write(path, buf_text(rest), rest->length) && run_both(attempt);
    include_trace_collect(attempt->folder, &files);
    ok = ok && header_set_resumed_well(attempt->header_set, &files) &&
         give_body(attempt, SIDE_HOST, path) && give_body(attempt, SIDE_DEVICE, path) &&
         pass_on_lists(attempt->folder, request->job.spec->folder) &&
         pass_on_lists(attempt->header_set->folder, request->job.spec->folder);
    set_release(&files);
    free(path);
    return ok;
}

static struct header_set *header_set_for(const struct request *request, const char *prelude)
{
    struct warm_pool *warm_pool = request->job.warm_pool;
    struct hash key = key_of(request, prelude);
    struct header_set *header_set = warm_pool_find(warm_pool, key.hex);

    if (header_set)
        return header_set;
    header_set =
        header_set_new(request->job.workspace, request->job.machine, request->job.spec, key.hex);
    if (header_set && header_set_add_prelude(header_set, request->job.workspace,
                                             request->job.machine, request->job.spec, prelude)) {
        warm_pool_add(warm_pool, header_set, request->job.spec->compiler);
        return header_set;
    }
    if (header_set)
        header_set_free(header_set);
    return NULL;
}

static void list_own_headers(const struct flags *flags, const struct buf *source, struct strv *own)
{
    struct strv quoted = STRV_INIT;

    includes_list_quoted(buf_text(source), source->length, &quoted);
    for (size_t i = 0; i < quoted.count; i++) {
        char *path = source_scan_find_header(flags, ".", quoted.items[i]);

        if (path)
            strv_push(own, quoted.items[i]);
        free(path);
    }
    strv_release(&quoted);
}

/* The rest is read from another folder and under another name, so this is only for a cell. */
static struct attempt *preprocess_after_prelude(const struct request *request)
{
    struct buf text = BUF_INIT, prelude = BUF_INIT, rest = BUF_INIT;
    struct strv own = STRV_INIT, forced = STRV_INIT;
    struct attempt *attempt = NULL;

    dependencies_option_values(&request->job.spec->flags, "include", &forced);
    if (request->job.warm_pool && !forced.count &&
        dependencies_is_generated(request->job.workspace->scratch, request->source) &&
        file_read(request->source, &text)) {
        list_own_headers(&request->job.spec->flags, &text, &own);

        struct header_set *header_set = prelude_split(buf_text(&text), &own, &prelude, &rest)
                                            ? header_set_for(request, prelude.data)
                                            : NULL;
        attempt = header_set ? warm_pool_take_attempt(request->job.warm_pool, header_set) : NULL;
    }
    if (attempt && !resume(request, attempt, &rest)) {
        attempt_free(attempt);
        attempt = NULL;
    }
    strv_release(&forced);
    strv_release(&own);
    buf_release(&rest);
    buf_release(&prelude);
    buf_release(&text);
    return attempt;
}

struct attempt *preprocess_source(const struct build_job *job, const char *source)
{
    struct request request = {*job, source};
    struct attempt *attempt = preprocess_after_prelude(&request);

    return attempt || loop_interrupted(job->workspace->loop) ? attempt : preprocess_whole(&request);
}
