/*
 * Edits the assembly of a .cu file's two passes so that they link into one program.
 *
 * The device pass's symbols get the suffix .device, so that device code calls device code, across
 * files too. A kernel's host symbol jumps to its device code. A __device__ variable has a copy on
 * each side, as with nvcc; a __managed__ one has a single copy. A table describes it all to the
 * runtime (runtime/cpu/module.h).
 */
#ifndef DEVICE_CPU_ASSEMBLY_JOIN_H
#define DEVICE_CPU_ASSEMBLY_JOIN_H

#include "compile/spec.h"
#include "device/cpu/assembly/module.h"

#define JOIN_DEVICE_SUFFIX ".device"

struct join {
    struct assembly *host;
    struct assembly *device;
    const struct module *module;
    const char *tag; /* letters and digits that no other file of the program has */
    enum build_product product;
    int arch;
    enum check_level checks;
    size_t frame_bytes;   /* of stack that the file's large device functions need */
    bool share_variables; /* host code runs device functions, so all variables have one copy */
    bool host_may_poll;
    bool is_for_debugger;
    bool is_alone; /* no other file's device code will be linked with it */
};

/* Gives symbols of both assemblies their new names, and appends the edited text of each. */
void join_passes(const struct join *join, struct buf *host, struct buf *device);

#endif
