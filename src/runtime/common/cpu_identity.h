/* What the CPU device says of itself, alike to programs and through nvidia-smi. */
#ifndef JC_CPU_IDENTITY_H
#define JC_CPU_IDENTITY_H

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define JC_CPU_NAME "jupyter-cuda CPU device"
#define JC_CPU_UUID "jupyter-cuda CPU" /* its 16 bytes */

/* Half of the machine's memory, or of its container's: the host often holds the same data too. */
static inline size_t jc_cpu_mebibytes(void)
{
    size_t bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)getpagesize();
    FILE *file = fopen("/sys/fs/cgroup/memory.max", "re");
    char text[32];

    if (file && fgets(text, sizeof text, file)) {
        size_t limit = strtoull(text, NULL, 10);

        bytes = limit && limit < bytes ? limit : bytes;
    }
    if (file)
        fclose(file);
    return bytes / 2 >> 20;
}

#endif
