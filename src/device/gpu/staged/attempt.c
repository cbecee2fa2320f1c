/* Sets a staged build's front ends up. Leaves the order of the stages to staged.c. */
#include "device/gpu/staged/attempt.h"

#include "base/files.h"
#include "base/scratch.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* See runtime/preload/hold.c for these files. */
static char *held_path(const struct attempt *attempt, enum side side, const char *extension)
{
    return xasprintf("%s/unit.%s.held.ii%s", attempt->folder, side == SIDE_HOST ? "host" : "device",
                     extension);
}

/* cudafe++ would make it at its end, and cicc could not start until then. */
static bool write_module_id(const struct attempt *attempt, const char *identity)
{
    struct hash hash = hash_of(identity, strlen(identity));
    char *id = xasprintf("_%.8s_7_unit_cu_%.8s", hash.hex, hash.hex + 8);
    char *path = path_join(attempt->folder, PLAN_MODULE_ID);
    bool ok = file_write(path, id, strlen(id));

    free(path);
    free(id);
    return ok;
}

static void do_nothing(void *context)
{
    (void)context;
}

struct attempt *attempt_new(const struct workspace *workspace, struct header_set *header_set,
                            const char *identity)
{
    struct attempt *attempt = xcalloc(1, sizeof *attempt);
    struct error unused;

    *attempt = (struct attempt){workspace->loop, header_set,
                                scratch_subfolder(workspace->scratch, &unused),
                                .wake = {.fd = -1, .callback = do_nothing}};
    loop_add(attempt->loop, &attempt->wake);
    if (attempt->folder && write_module_id(attempt, identity))
        return attempt;
    attempt_free(attempt);
    return NULL;
}

void attempt_free(struct attempt *attempt)
{
    if (!attempt)
        return;
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        tool_abandon(&attempt->tools[stage]);
    loop_remove(attempt->loop, &attempt->wake);
    if (attempt->folder)
        folder_remove(attempt->folder);
    free(attempt->folder);
    free(attempt);
}

struct tool *attempt_prepare(struct attempt *attempt, enum stage stage)
{
    struct tool *tool = &attempt->tools[stage];

    tool_abandon(tool);
    tool->wake = &attempt->wake;
    if (stage == STAGE_COMPILE)
        header_set_fill_compiler(attempt->header_set, attempt->folder, tool);
    else
        plan_fill(&attempt->header_set->plan, stage, attempt->folder, tool);
    return tool;
}

static struct tool *prepare_front_end(struct attempt *attempt, enum side side)
{
    struct tool *tool = attempt_prepare(attempt, STAGE_TRANSLATE(side));

    if (side == SIDE_HOST)
        plan_drop_word(&tool->argv, "--gen_module_id_file");
    return tool;
}

void attempt_prime(struct attempt *attempt, enum side side, const char *hold_library,
                   long megabytes)
{
    static const char IF_NOT_HELD[] = "#error the preloaded library had no effect\n";
    struct tool *tool = prepare_front_end(attempt, side);
    char *input = held_path(attempt, side, ""), *link = held_path(attempt, side, ".headers");
    char *headers = header_set_headers_path(attempt->header_set, side);

    xreplace(plan_preprocessed(&tool->argv), input);
    strv_pushf(&tool->env, "LD_PRELOAD=%s", hold_library);
    strv_pushf(&tool->env, "JUPYTER_CUDA_HOLD_MB=%ld", megabytes);
    tool->gated = tool->background = true;
    if (symlink(headers, link) == 0 && file_write(input, IF_NOT_HELD, strlen(IF_NOT_HELD)))
        tool_start(attempt->loop, tool);
    free(headers);
    free(link);
    free(input);
}

long attempt_held_megabytes(const struct attempt *attempt, enum side side)
{
    char *path = held_path(attempt, side, ".note");
    struct buf note = BUF_INIT;
    long megabytes = 0;

    if (!tool_is_running(&attempt->tools[STAGE_TRANSLATE(side)]))
        megabytes = -1;
    else if (file_read(path, &note) && text_ends(buf_text(&note), "\n"))
        megabytes = strtol(note.data, NULL, 10) + 1;
    buf_release(&note);
    free(path);
    return megabytes;
}

bool attempt_give_body(struct attempt *attempt, enum side side, const char *body, size_t length)
{
    const struct strv *preprocessor = &attempt->tools[STAGE_PREPROCESS(side)].argv;
    struct tool *front_end = &attempt->tools[STAGE_TRANSLATE(side)];
    bool is_primed = tool_is_running(front_end);
    char *path = is_primed ? held_path(attempt, side, ".body")
                           : header_set_headers_path(attempt->header_set, side);
    struct buf whole = BUF_INIT;
    bool ok;

    if (is_primed) {
        ok = file_write(path, body, length);
    } else {
        tool_abandon(front_end);
        ok = file_read(path, &whole);
        buf_add(&whole, body, length);
        ok = ok && file_write(*plan_preprocessed(preprocessor), whole.data, whole.length);
    }
    buf_release(&whole);
    free(path);
    return ok;
}

bool attempt_has_succeeded_early(const struct attempt *attempt, enum side side)
{
    const struct job *job = attempt->tools[STAGE_TRANSLATE(side)].job;
    char *path = held_path(attempt, side, ".done");
    bool has = job && job_output_has_ended(job) && access(path, F_OK) == 0;

    free(path);
    return has;
}

void attempt_translate(struct attempt *attempt, enum side side)
{
    struct tool *tool = &attempt->tools[STAGE_TRANSLATE(side)];

    if (tool->job) {
        tool_open_gate(tool);
        return;
    }
    prepare_front_end(attempt, side);
    /* Huge pages spare it most of its page faults. One that waits should stay small instead. */
    strv_push(&tool->env, "GLIBC_TUNABLES=glibc.malloc.hugetlb=1");
    tool_start(attempt->loop, tool);
}
