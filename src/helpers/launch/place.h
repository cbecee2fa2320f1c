/* A rank's place in the shared folder, and the order that it finds there. */
#ifndef HELPERS_LAUNCH_PLACE_H
#define HELPERS_LAUNCH_PLACE_H

#include "base/error.h"
#include "base/strv.h"

struct rank_place {
    int number, rank_count;
    bool passes_signals;       /* Slurm sends them to every process of a step, and mpirun to ours */
    char *order, *input, *log; /* paths */
    struct strv argv, env;     /* empty for a rank that is to do nothing */
};

/* Claims its number, reads the order, and enters the notebook's folder. */
bool place_take(struct rank_place *place, const char *stage, struct error *err);
void place_release(struct rank_place *place);

#endif
