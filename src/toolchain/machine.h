/* What this machine has to build and run with, and what does not fit together. */
#ifndef TOOLCHAIN_MACHINE_H
#define TOOLCHAIN_MACHINE_H

#include "toolchain/gpus.h"
#include "toolchain/host_compiler.h"
#include "toolchain/toolkit.h"

/* A zeroed machine has not been probed. */
struct machine {
    bool probed;
    bool probe_afresh; /* the next probe is to ignore what the cache remembers */
    struct toolkit toolkit;
    struct gpus gpus;
    bool runs_elsewhere; /* `gpus` are those of a launcher's node */
    struct host_compiler compiler;
    char *nvcc_compiler; /* an older g++ for nvcc, where the usual one is too new; or NULL */
};

/* Probes once, and again while nvcc is missing. Returns false if it was interrupted. */
bool machine_probe(struct machine *machine, const struct workspace *workspace);
/* The same, with no regard to what is known. */
bool machine_probe_afresh(struct machine *machine, const struct workspace *workspace);
/* Also makes the next probe start afresh. */
void machine_release(struct machine *machine);

/* "this machine", or what stands for that under a launcher. */
const char *machine_title(const struct machine *machine);

/* Whether programs can be built for that GPU and run on it. If not, appends a short reason. */
bool machine_can_use_gpu(const struct machine *machine, size_t index, struct buf *why_not);

/* Appends what to do about a missing or too new host compiler, if that is the case. */
bool machine_compiler_problem(const struct machine *machine, struct buf *out);

/* Appends the GPUs, driver, toolkit, compiler and each mismatch with its cure; counts the last. */
int machine_describe(const struct machine *machine, struct buf *out);

#endif
