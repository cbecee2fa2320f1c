/* Runs the GPU probe and reads its answer. */
#include "build/gpus.h"

#include "base/support.h"
#include "base/text.h"

#include <stdlib.h>

static void read_gpu(const char *text, struct gpu *gpu)
{
    char *rest;

    gpu->capability = (int)strtol(text, &rest, 10);
    gpu->gibibytes = strtod(rest, &rest) / (1 << 30);
    gpu->multiprocessors = (int)strtol(rest, &rest, 10);
    gpu->name = xstrdup(rest + (*rest == ' '));
}

bool gpus_probe(struct loop *loop, struct gpus *gpus)
{
    struct tool probe = {0};
    struct strv lines = STRV_INIT;

    strv_take(&probe.argv, support_path("gpu-probe"));
    enum tool_result result = tool_run(loop, &probe);
    strv_split(&lines, buf_text(&probe.output), "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *rest;

        if ((rest = text_after(lines.items[i], "driver ")))
            gpus->driver_version = (int)strtol(rest, NULL, 10);
        else if ((rest = text_after(lines.items[i], "error ")))
            xreplace(&gpus->error, rest);
        else if ((rest = text_after(lines.items[i], "gpu ")))
            read_gpu(rest, APPEND(gpus->items, gpus->count));
    }
    if (result == TOOL_FAILED && lines.count)
        xreplace(&gpus->error, lines.items[lines.count - 1]);
    strv_release(&lines);
    tool_release(&probe);
    return result != TOOL_INTERRUPTED;
}

void gpus_release(struct gpus *gpus)
{
    for (size_t i = 0; i < gpus->count; i++)
        free(gpus->items[i].name);
    free(gpus->items);
    free(gpus->error);
    *gpus = (struct gpus){0};
}
