/*
 * What one .cu file puts on the device: its kernels and variables, read from the device pass's
 * assembly, and checked against what a GPU would allow.
 */
#ifndef DEVICE_CPU_ASSEMBLY_MODULE_H
#define DEVICE_CPU_ASSEMBLY_MODULE_H

#include "device/cpu/assembly/assembly.h"
#include "device/cpu/rewrite/rewrite.h"

struct module_kernel {
    struct symbol *symbol;
    size_t static_shared;
};

struct module_variable {
    struct symbol *symbol;
    enum cpu_variable_kind kind;
    const struct cpu_variable *declared; /* NULL for the compiler's own, and a function's statics */
    bool line_is_certain;
};

/* Borrows from the assembly and the rewrite. A symbol that device code can reach is `visited`. */
struct module {
    struct module_kernel *kernels;
    size_t kernel_count;
    struct module_variable *variables;
    size_t variable_count;
};

/* Fills a zeroed `module`. On failure appends "FILE:LINE: error: ..." to `errors`. */
bool module_read(struct module *module, const struct assembly *device,
                 const struct cpu_rewrite *rewrite, struct buf *errors);

/* NULL if the symbol is not one of the module's variables. */
const struct module_variable *module_variable_of(const struct module *module,
                                                 const struct symbol *symbol);

void module_release(struct module *module);

#endif
