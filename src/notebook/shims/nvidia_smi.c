/* Describes the machine. */
#include "notebook/shims/nvidia_smi.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int nvidia_smi_describe_fallback(const struct notebook *notebook, const char *missing)
{
    const struct host_compiler *compiler = &notebook->machine.compiler;

    printf(
        "%s\nCells and !nvcc build for the CPU device instead, which runs CUDA on this machine's "
        "%ld CPU core%s and checks it for bugs.\nIt compiles with %s. %%device has the details.\n",
        missing, sysconf(_SC_NPROCESSORS_ONLN), text_plural(sysconf(_SC_NPROCESSORS_ONLN)),
        compiler->path ? compiler->version : "g++, which is not installed yet");
    return EXIT_SUCCESS;
}

int nvidia_smi_shim(struct notebook *notebook, const struct strv *words)
{
    struct buf description = BUF_INIT;

    (void)words;
    if (!machine_probe(&notebook->machine, &notebook->workspace))
        return EXIT_FAILURE;
    if (!notebook->machine.gpus.count)
        return nvidia_smi_describe_fallback(notebook, "There is no GPU here, and no nvidia-smi.");
    machine_describe(&notebook->machine, &description);
    printf("nvidia-smi is not installed. This is what the driver says:\n%s", description.data);
    buf_release(&description);
    return EXIT_SUCCESS;
}
