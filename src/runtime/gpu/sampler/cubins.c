/* A list in memory, which lasts as long as a live process does. */
#include "gpu/sampler/cubins.h"

#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct cubin {
    struct cubin *next;
    uint64_t checksum;
    size_t size;
    char image[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct cubin *cubins;

static const struct cubin *find(uint64_t checksum)
{
    const struct cubin *cubin = cubins;

    while (cubin && cubin->checksum != checksum)
        cubin = cubin->next;
    return cubin;
}

bool jc_cubins_have_lines(const void *image, size_t size)
{
    static const char section[] = ".debug_line";

    return memmem(image, size, section, sizeof section);
}

void jc_cubins_keep(uint64_t checksum, const void *image, size_t size)
{
    pthread_mutex_lock(&lock);

    struct cubin *cubin = find(checksum) ? NULL : malloc(sizeof *cubin + size);
    if (cubin) {
        *cubin = (struct cubin){cubins, checksum, size};
        memcpy(cubin->image, image, size);
        cubins = cubin;
    }
    pthread_mutex_unlock(&lock);
}

bool jc_cubins_save(uint64_t checksum, char *name, size_t name_size)
{
    const char *folder = getenv("JUPYTER_CUDA_CUBINS");
    char path[PATH_MAX];

    pthread_mutex_lock(&lock);
    const struct cubin *cubin = folder ? find(checksum) : NULL;
    pthread_mutex_unlock(&lock);
    if (!cubin)
        return false;
    snprintf(name, name_size, "sampled-%016" PRIx64 ".cubin", checksum);
    snprintf(path, sizeof path, "%s/%s", folder, name);

    FILE *file = fopen(path, "we");
    bool ok = file && fwrite(cubin->image, 1, cubin->size, file) == cubin->size;
    return file && fclose(file) == 0 && ok;
}
