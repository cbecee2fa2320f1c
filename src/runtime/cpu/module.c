/* The kernels and variables of each .cu file. */
#include "cpu/module.h"

#include "cpu/memory/allocation.h"

enum { DEFAULT_ARCH = 75 };

struct jc_program jc_program = {.arch = DEFAULT_ARCH, .checks = JC_CHECKS_DEFAULT};

void jc_module_register(struct jc_module *module, bool per_thread_stream)
{
    bool is_first = !jc_program.modules, has_own_pages = module->checks & JC_MODULE_IS_CURRENT;
    enum jc_checks checks = (enum jc_checks)(module->checks & JC_MODULE_LEVEL);

    jc_program.host_may_poll |= (module->checks & JC_MODULE_MAY_POLL) != 0;
    jc_program.has_debug_code |= (module->checks & JC_MODULE_IS_FOR_DEBUGGER) != 0;
    if (is_first || module->arch > jc_program.arch)
        jc_program.arch = (int)module->arch;
    if (is_first || checks < jc_program.checks)
        jc_program.checks = checks;
    jc_program.frame_bytes += module->frame_bytes;
    jc_program.per_thread_stream |= per_thread_stream;
    for (size_t i = 0; i < module->variable_count; i++) {
        long kind = module->variables[i].kind;

        if (kind < JC_VARIABLE_SHARED)
            jc_allocation_add_variable(&module->variables[i],
                                       has_own_pages && kind == JC_VARIABLE_MANAGED);
        jc_program.has_host_vtables |= kind == JC_VARIABLE_HOST_VTABLE;
    }
    module->next = jc_program.modules;
    jc_program.modules = module;
}

struct jc_kernel_entry *jc_module_kernel(const void *function)
{
    for (struct jc_module *module = jc_program.modules; module && function; module = module->next)
        for (size_t i = 0; i < module->kernel_count; i++)
            if (module->kernels[i].host == function || module->kernels[i].device == function)
                return &module->kernels[i];
    return NULL;
}

struct jc_kernel_entry *jc_module_kernel_around(const void *code)
{
    struct jc_kernel_entry *nearest = NULL;
    uintptr_t least = UINTPTR_MAX;

    for (struct jc_module *module = jc_program.modules; module; module = module->next) {
        for (size_t i = 0; i < module->kernel_count; i++) {
            uintptr_t distance = (uintptr_t)code - (uintptr_t)module->kernels[i].device;

            if (distance < least) {
                least = distance;
                nearest = &module->kernels[i];
            }
        }
    }
    return nearest;
}

const struct jc_module *jc_module_of(const struct jc_kernel_entry *kernel)
{
    const struct jc_module *module = jc_program.modules;

    while ((uintptr_t)kernel - (uintptr_t)module->kernels >= module->kernel_count * sizeof *kernel)
        module = module->next;
    return module;
}

const struct jc_variable *jc_module_host_data(const void *address, enum jc_variable_kind kind)
{
    for (struct jc_module *module = jc_program.modules; module; module = module->next)
        for (size_t i = 0; i < module->variable_count; i++)
            if (module->variables[i].kind == kind &&
                (uintptr_t)address - module->variables[i].address < module->variables[i].size)
                return &module->variables[i];
    return NULL;
}

const struct jc_variable *jc_module_variable(const void *symbol)
{
    for (struct jc_module *module = jc_program.modules; module && symbol; module = module->next)
        for (size_t i = 0; i < module->variable_count; i++)
            if (module->variables[i].host == symbol)
                return &module->variables[i];
    return NULL;
}
