/* The driver and the GPUs that it shows, as told by a helper process. */
#ifndef TOOLCHAIN_GPUS_H
#define TOOLCHAIN_GPUS_H

#include "base/strv.h"
#include "cache/workspace.h"

struct gpu {
    char *name;
    int capability; /* 90 for 9.0 */
    int multiprocessors;
    double gibibytes;
};

struct gpus {
    int driver_version; /* the newest CUDA it runs, 13000 for 13.0; 0 with no driver */
    char *error;        /* why a driver shows no GPU, or NULL */
    struct gpu *items;
    size_t count;
};

/* Returns false if it was interrupted. */
bool gpus_probe(const struct workspace *workspace, bool afresh, struct gpus *gpus);
/* From what the probe has printed. */
void gpus_read(const char *answer, struct gpus *gpus);
void gpus_release(struct gpus *gpus);

#endif
