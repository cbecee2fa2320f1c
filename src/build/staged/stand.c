/* Sets a staged build's front ends up. Leaves the order of the stages to staged.c. */
#include "build/staged/stand.h"

#include "base/files.h"
#include "base/folders.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* See runtime/launcher/hold.c for these files. */
static char *held_path(const struct stand *stand, enum side side, const char *extension)
{
    return xasprintf("%s/unit.%s.held.ii%s", stand->folder, side == SIDE_HOST ? "host" : "device",
                     extension);
}

/* cudafe++ would make it at its end, and cicc could not start until then. */
static bool write_module_id(const struct stand *stand, const char *identity)
{
    struct hash hash = hash_of(identity, strlen(identity));
    char *id = xasprintf("_%.8s_7_unit_cu_%.8s", hash.hex, hash.hex + 8);
    char *path = path_join(stand->folder, PLAN_MODULE_ID);
    bool ok = file_write(path, id, strlen(id));

    free(path);
    free(id);
    return ok;
}

static void do_nothing(void *context)
{
    (void)context;
}

struct stand *stand_new(const struct builder *builder, struct groundwork *groundwork,
                        const char *identity)
{
    struct stand *stand = xcalloc(1, sizeof *stand);
    struct error unused;

    *stand = (struct stand){builder->loop, groundwork, scratch_subfolder(builder->scratch, &unused),
                            .wake = {.fd = -1, .callback = do_nothing}};
    loop_add(stand->loop, &stand->wake);
    if (stand->folder && write_module_id(stand, identity))
        return stand;
    stand_free(stand);
    return NULL;
}

void stand_free(struct stand *stand)
{
    if (!stand)
        return;
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        tool_abandon(&stand->tools[stage]);
    loop_remove(stand->loop, &stand->wake);
    if (stand->folder)
        folder_remove(stand->folder);
    free(stand->folder);
    free(stand);
}

struct tool *stand_prepare(struct stand *stand, enum stage stage)
{
    struct tool *tool = &stand->tools[stage];

    tool_abandon(tool);
    tool->wake = &stand->wake;
    if (stage == STAGE_COMPILE)
        groundwork_fill_compiler(stand->groundwork, stand->folder, tool);
    else
        plan_fill(&stand->groundwork->plan, stage, stand->folder, tool);
    return tool;
}

static struct tool *prepare_front_end(struct stand *stand, enum side side)
{
    struct tool *tool = stand_prepare(stand, STAGE_TRANSLATE(side));

    if (side == SIDE_HOST)
        plan_drop_word(&tool->argv, "--gen_module_id_file");
    return tool;
}

void stand_prime(struct stand *stand, enum side side, const char *hold_library, long megabytes)
{
    static const char IF_NOT_HELD[] = "#error the preloaded library had no effect\n";
    struct tool *tool = prepare_front_end(stand, side);
    char *input = held_path(stand, side, ""), *link = held_path(stand, side, ".headers");
    char *headers = groundwork_headers_path(stand->groundwork, side);

    xreplace(plan_preprocessed(&tool->argv), input);
    strv_pushf(&tool->env, "LD_PRELOAD=%s", hold_library);
    strv_pushf(&tool->env, "JUPYTER_CUDA_HOLD_MB=%ld", megabytes);
    tool->gated = tool->background = true;
    if (symlink(headers, link) == 0 && file_write(input, IF_NOT_HELD, strlen(IF_NOT_HELD)))
        tool_start(stand->loop, tool);
    free(headers);
    free(link);
    free(input);
}

long stand_held_megabytes(const struct stand *stand, enum side side)
{
    char *path = held_path(stand, side, ".note");
    struct buf note = BUF_INIT;
    long megabytes = 0;

    if (!tool_is_running(&stand->tools[STAGE_TRANSLATE(side)]))
        megabytes = -1;
    else if (file_read(path, &note) && text_ends(buf_text(&note), "\n"))
        megabytes = strtol(note.data, NULL, 10) + 1;
    buf_release(&note);
    free(path);
    return megabytes;
}

bool stand_give_body(struct stand *stand, enum side side, const char *body, size_t length)
{
    const struct strv *preprocessor = &stand->tools[STAGE_PREPROCESS(side)].argv;
    struct tool *front_end = &stand->tools[STAGE_TRANSLATE(side)];
    bool is_primed = tool_is_running(front_end);
    char *path = is_primed ? held_path(stand, side, ".body")
                           : groundwork_headers_path(stand->groundwork, side);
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

void stand_translate(struct stand *stand, enum side side)
{
    struct tool *tool = &stand->tools[STAGE_TRANSLATE(side)];

    if (tool->job) {
        tool_open_gate(tool);
        return;
    }
    prepare_front_end(stand, side);
    /* Huge pages spare it most of its page faults. One that waits should stay small instead. */
    strv_push(&tool->env, "GLIBC_TUNABLES=glibc.malloc.hugetlb=1");
    tool_start(stand->loop, tool);
}
