/* Goes by the preprocessed text, so a changed header or flag is simply another set. */
#include "device/cpu/precompiled.h"

#include "base/alloc.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/text.h"
#include "cache/reuse.h"
#include "process/tool.h"
#include "source/compose/compose.h"

#include <stdlib.h>
#include <string.h>

/* Cells that follow at once, as in Run All, have better use for the cores. */
static const double IDLE_SECONDS = 0.2;

struct precompiled {
    const struct workspace *workspace;
    struct hash key;
    char *folder; /* NULL until a cell has had such headers */
    struct tool compiler;
    struct watch idle;
};

static void start(void *context)
{
    struct precompiled *precompiled = context;

    if (precompiled->compiler.argv.count && !precompiled->compiler.job)
        tool_start(precompiled->workspace->loop, &precompiled->compiler);
}

struct precompiled *precompiled_new(const struct workspace *workspace)
{
    if (reuse_prepare_seconds() == 0)
        return NULL;

    struct precompiled *precompiled = xcalloc(1, sizeof *precompiled);
    *precompiled = (struct precompiled){
        workspace, .idle = {.fd = -1, .callback = start, .context = precompiled}};
    loop_add(workspace->loop, &precompiled->idle);
    return precompiled;
}

static void discard(struct precompiled *precompiled)
{
    tool_abandon(&precompiled->compiler);
    if (precompiled->folder)
        folder_remove(precompiled->folder);
    xreplace(&precompiled->folder, NULL);
}

void precompiled_free(struct precompiled *precompiled)
{
    if (!precompiled)
        return;
    discard(precompiled);
    loop_remove(precompiled->workspace->loop, &precompiled->idle);
    free(precompiled);
}

void precompiled_rest(struct precompiled *precompiled)
{
    if (precompiled)
        precompiled->idle.deadline = loop_now() + IDLE_SECONDS;
}

void precompiled_wake(struct precompiled *precompiled)
{
    if (precompiled)
        precompiled->idle.deadline = 0;
}

/* The markers between the headers name the cell, which is another each time. */
static void copy_headers(const char *text, const char *end, struct buf *out)
{
    for (const char *line = text; line < end;) {
        const char *next = strchr(line, '\n') + 1;
        const char *quote =
            text_starts(line, "# ") ? memrchr(line, '"', (size_t)(next - line)) : NULL;

        if (quote &&
            memmem(line, (size_t)(next - line), CELL_NAME_PREFIX, strlen(CELL_NAME_PREFIX))) {
            buf_adds(out, "# 1 \"headers");
            line = quote;
        }
        buf_add(out, line, (size_t)(next - line));
        line = next;
    }
}

/* The text has been preprocessed once, so nothing more is to be defined or included. */
static void add_language(struct strv *command, const char *language)
{
    strv_push_all(command, "-undef", "-nostdinc", "-x", language, NULL);
}

static void prepare(struct precompiled *precompiled, const struct buf *headers,
                    const struct strv *command)
{
    struct tool *compiler = &precompiled->compiler;
    char *path = path_join(precompiled->folder, "headers.h");

    if (folder_create(precompiled->folder, 0700) &&
        file_write(path, headers->data, headers->length)) {
        for (size_t i = 0; i < command->count; i++)
            strv_push(&compiler->argv,
                      text_equal(command->items[i], "-S") ? "-c" : command->items[i]);
        add_language(&compiler->argv, "c++-header");
        strv_push(&compiler->argv, path);
        compiler->background = true;
    }
    free(path);
}

bool precompiled_use(struct precompiled *precompiled, const char *text, struct strv *command,
                     struct buf *shorter)
{
    const char *end = strstr(text, "\n# 1 \"" COMPOSE_OUR_FILE "\"");
    struct buf headers = BUF_INIT, key = BUF_INIT;

    if (!precompiled || !end || reuse_is_off())
        return false;
    copy_headers(text, ++end, &headers);
    strv_join(command, "\n", &key);
    buf_adds(&key, hash_of(headers.data, headers.length).hex);

    struct hash hash = hash_of(key.data, key.length);
    struct tool *compiler = &precompiled->compiler;
    if (!text_equal(hash.hex, precompiled->key.hex) || !file_is_folder(precompiled->folder)) {
        discard(precompiled);
        precompiled->key = hash;
        precompiled->folder =
            xasprintf("%s/host-headers-%.16s", precompiled->workspace->scratch, hash.hex);
        prepare(precompiled, &headers, command);
    }

    bool is_ready = compiler->job && !tool_is_running(compiler) && tool_wait(compiler) == TOOL_OK &&
                    !compiler->output.length;
    if (is_ready) {
        buf_addf(shorter, "#include \"%s/headers.h\"\n%s", precompiled->folder, end);
        add_language(command, "c++");
    }
    buf_release(&key);
    buf_release(&headers);
    return is_ready;
}
