/* Runs the GPU probe and reads its answer. */
#include "toolchain/gpus.h"

#include "base/files.h"
#include "base/installed.h"
#include "base/text.h"
#include "cache/probe_cache.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void read_gpu(const char *text, struct gpu *gpu)
{
    char *rest;

    gpu->capability = (int)strtol(text, &rest, 10);
    gpu->gibibytes = strtod(rest, &rest) / (1 << 30);
    gpu->multiprocessors = (int)strtol(rest, &rest, 10);
    gpu->name = xstrdup(rest + (*rest == ' '));
}

void gpus_read(const char *answer, struct gpus *gpus)
{
    struct strv lines = STRV_INIT;

    strv_split(&lines, answer, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *rest;

        if ((rest = text_after(lines.items[i], "driver ")))
            gpus->driver_version = (int)strtol(rest, NULL, 10);
        else if ((rest = text_after(lines.items[i], "error ")))
            xreplace(&gpus->error, rest);
        else if ((rest = text_after(lines.items[i], "gpu ")))
            read_gpu(rest, APPEND(gpus->items, gpus->count));
    }
    strv_release(&lines);
}

/* Cards and the driver stay until the next boot. A container or a batch job may see only some. */
static void describe_circumstances(struct buf *text)
{
    struct strv nodes = STRV_INIT;
    char host[256] = "";

    gethostname(host, sizeof host - 1);
    buf_addf(text, "%s\n", host);
    file_read("/proc/sys/kernel/random/boot_id", text);
    file_read("/proc/driver/nvidia/version", text);
    file_read("/proc/self/cgroup", text);
    folder_glob("/dev", "{nvidia*,dxg}", &nodes);
    strv_join(&nodes, "\n", text);
    for (char **entry = environ; *entry; entry++)
        if (text_starts(*entry, "CUDA_") || text_starts(*entry, "NVIDIA_"))
            buf_addf(text, "\n%s", *entry);
    strv_release(&nodes);
}

/* Starting the driver is what takes time, and a problem may be mended at any moment. */
static bool are_lasting(const struct tool *probe, struct strv *files)
{
    (void)files;
    return strstr(buf_text(&probe->output), "\ngpu ") &&
           !strstr(buf_text(&probe->output), "error ");
}

bool gpus_probe(const struct workspace *workspace, bool afresh, struct gpus *gpus)
{
    struct tool probe = {0};
    struct strv lines = STRV_INIT;
    struct buf circumstances = BUF_INIT;

    strv_take(&probe.argv, installed_path("gpu-probe"));
    describe_circumstances(&circumstances);

    enum tool_result result = probe_cache_ask(
        workspace, &(struct questions){&probe, 1, circumstances.data, are_lasting, afresh});
    buf_release(&circumstances);
    gpus_read(buf_text(&probe.output), gpus);
    strv_split(&lines, buf_text(&probe.output), "\n");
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
