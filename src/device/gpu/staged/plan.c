/* Reads nvcc's dry run. Anything out of the ordinary makes it unrecognised. */
#include "device/gpu/staged/plan.h"

#include "base/files.h"
#include "base/text.h"
#include "source/cell/words.h"

#include <stdlib.h>
#include <string.h>

/* How a stage is known, and the words that others will look for in it. */
static const struct {
    const char *program; /* NULL for the host compiler, which has many names */
    const char *words;   /* endings */
} shapes[STAGE_COUNT] = {
    [STAGE_PREPROCESS_HOST] = {NULL, "-E cuda_runtime.h /" PLAN_SOURCE " /unit.cpp4.ii"},
    [STAGE_TRANSLATE_HOST] = {"cudafe++", "/unit.cpp4.ii --gen_module_id_file /" PLAN_MODULE_ID
                                          " /" PLAN_HOST_CODE " " PLAN_STUB},
    [STAGE_PREPROCESS_DEVICE] = {NULL, "-E cuda_runtime.h /" PLAN_SOURCE " /unit.cpp1.ii"},
    [STAGE_TRANSLATE_DEVICE] = {"cicc", "/unit.cpp1.ii /" PLAN_MODULE_ID " /" PLAN_STUB " .ptx"},
    [STAGE_ASSEMBLE] = {"ptxas", ".ptx .cubin"},
    [STAGE_PACK] = {"fatbinary", "/unit.fatbin.c"},
    [STAGE_COMPILE] = {NULL, "-c /" PLAN_HOST_CODE " /" PLAN_OBJECT},
    [STAGE_DEVICE_LINK] = {"nvlink", "/" PLAN_OBJECT},
    [STAGE_DEVICE_LINK_PACK] = {"fatbinary", "-link"},
    [STAGE_DEVICE_LINK_COMPILE] = {NULL, "-c link.stub _dlink.o"},
    [STAGE_LINK] = {NULL, "-Wl,--start-group _dlink.o /" PLAN_OBJECT " /" PLAN_PROGRAM},
};

char **plan_word(const struct strv *command, const char *ending)
{
    for (size_t i = command->count; i-- > 1;)
        if (text_ends(command->items[i], ending))
            return &command->items[i];
    return NULL;
}

char **plan_preprocessed(const struct strv *command)
{
    return plan_word(command, ".ii");
}

void plan_drop_word(struct strv *command, const char *ending)
{
    char **word = plan_word(command, ending);

    free(*word);
    memmove(word, word + 1, (size_t)(command->items + command->count-- - word) * sizeof *word);
}

static bool has_shape(const struct strv *command, enum stage stage)
{
    struct strv words = STRV_INIT;
    bool ok = command->count && (!shapes[stage].program ||
                                 text_equal(path_name(command->items[0]), shapes[stage].program));

    strv_split(&words, shapes[stage].words, " ");
    for (size_t i = 0; ok && i < words.count; i++)
        ok = plan_word(command, words.items[i]) != NULL;
    strv_release(&words);
    return ok;
}

static bool is_assignment(const char *line)
{
    size_t length = strspn(line, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");

    return length && line[length] == '=';
}

/* nvcc gives the line to a shell. We do not, so it may hold nothing that only a shell would see. */
static bool read_command(const struct plan *plan, const char *line, struct strv *command)
{
    struct buf text = BUF_INIT;
    struct error unused;

    buf_adds(&text, line);
    for (size_t i = 0; i < plan->env.count; i++)
        if (text_starts(plan->env.items[i], "CICC_PATH="))
            buf_replace(&text, "$CICC_PATH", text_after(plan->env.items[i], "CICC_PATH="));

    bool ok = !strpbrk(text.data, "$`") && !strstr(text.data, " #") && !strstr(text.data, " //") &&
              !strstr(text.data, " ~") && words_split(text.data, command, &unused);
    buf_release(&text);
    return ok;
}

static bool add_command(struct plan *plan, const char *line, enum stage *next)
{
    struct strv command = STRV_INIT;
    bool ok = read_command(plan, line, &command);

    if (*next == STAGE_ASSEMBLE && !has_shape(&command, *next))
        ++*next;
    if (ok && *next < STAGE_COUNT && has_shape(&command, *next)) {
        plan->commands[(*next)++] = command;
        return true;
    }
    strv_release(&command);
    return false;
}

bool plan_read(struct plan *plan, const char *dry_run, const char *folder)
{
    struct strv lines = STRV_INIT;
    enum stage next = STAGE_PREPROCESS_HOST;
    bool ok = true;

    *plan = (struct plan){.folder = xstrdup(folder)};
    strv_split(&lines, dry_run, "\n");
    for (size_t i = 0; ok && i < lines.count; i++) {
        const char *line = text_after(lines.items[i], "#$ ");

        if (!line)
            buf_addf(&plan->warnings, "%s\n", lines.items[i]);
        else if (is_assignment(line))
            strv_push(&plan->env, line);
        else if (!text_starts(line, "rm "))
            ok = add_command(plan, line, &next);
    }
    strv_release(&lines);
    return ok && (next == STAGE_DEVICE_LINK || next == STAGE_COUNT);
}

void plan_fill(const struct plan *plan, enum stage stage, const char *folder, struct tool *tool)
{
    for (size_t i = 0; i < plan->commands[stage].count; i++) {
        struct buf word = BUF_INIT;

        buf_adds(&word, plan->commands[stage].items[i]);
        buf_replace(&word, plan->folder, folder);
        strv_take(&tool->argv, buf_detach(&word));
    }
    /* Last first: a variable may be set twice, and a program takes the first that it finds. */
    for (size_t i = plan->env.count; i-- > 0;)
        strv_push(&tool->env, plan->env.items[i]);
    strv_pushf(&tool->env, "TMPDIR=%s", folder);
}

void plan_release(struct plan *plan)
{
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        strv_release(&plan->commands[stage]);
    strv_release(&plan->env);
    buf_release(&plan->warnings);
    xreplace(&plan->folder, NULL);
}
