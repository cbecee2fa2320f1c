/* Finds NVIDIA's tools, and knows where each comes from. */
#include "toolchain/nvidia_tools.h"

#include "base/files.h"
#include "base/text.h"

#include <stdlib.h>

static const struct {
    const char *name;
    const char *source;
} packages[] = {
    {"nvdisasm", "the CUDA toolkit, and in pip's nvidia-cuda-nvdisasm"},
    {"compute-sanitizer", "the CUDA toolkit, and in pip's nvidia-cuda-sanitizer-api"},
    {"cuda-gdb", "the CUDA toolkit, and in conda-forge's cuda-gdb"},
    {"ncu", "NVIDIA Nsight Compute"},
    {"nsys", "NVIDIA Nsight Systems"},
};

char *nvidia_tools_find(const struct toolkit *toolkit, const char *name)
{
    static const char *const folders[] = {"bin", "compute-sanitizer"};

    for (size_t i = 0; toolkit->root && i < COUNT_OF(folders); i++) {
        char *path = xasprintf("%s/%s/%s", toolkit->root, folders[i], name);

        if (file_is_program(path))
            return path;
        free(path);
    }
    return path_find_program(name);
}

void nvidia_tools_explain_missing(const char *name, struct buf *out)
{
    buf_addf(out, "%s, which is neither beside nvcc nor on PATH.", name);
    for (size_t i = 0; i < COUNT_OF(packages); i++)
        if (text_equal(name, packages[i].name))
            buf_addf(out, " It comes with %s.", packages[i].source);
}

bool nvidia_tools_require(const struct toolkit *toolkit, const char *name, const char *needed_by,
                          const char *instead, struct error *err)
{
    struct buf missing = BUF_INIT;
    char *path = nvidia_tools_find(toolkit, name);
    bool found = path != NULL;

    if (!found) {
        nvidia_tools_explain_missing(name, &missing);
        error_set(err, "%s needs %s %s does without it.", needed_by, missing.data, instead);
    }
    buf_release(&missing);
    free(path);
    return found;
}

void nvidia_tools_disassembly_command(const struct toolkit *toolkit, const char *cubin,
                                      struct strv *argv)
{
    strv_take(argv, nvidia_tools_find(toolkit, "nvdisasm"));
    strv_push_all(argv, "-c", "-gi", cubin, NULL);
}
