/* The kernels and variables of each .cu file, as device/cpu/assembly/join.c writes them. */
#ifndef JC_CPU_MODULE_H
#define JC_CPU_MODULE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum jc_checks { JC_CHECKS_OFF, JC_CHECKS_DEFAULT, JC_CHECKS_ALL };

/*
 * The parts of a module's `checks`. Objects of earlier releases have only the level. In a current
 * one, checked code has the loop over a block, and __managed__ variables have pages of their own.
 */
enum {
    JC_MODULE_LEVEL = 0xff,
    JC_MODULE_IS_CURRENT = 0x100,
    JC_MODULE_MAY_POLL = 0x200,
    JC_MODULE_IS_FOR_DEBUGGER = 0x400,
};

enum jc_variable_kind {
    JC_VARIABLE_DEVICE,
    JC_VARIABLE_CONSTANT,
    JC_VARIABLE_MANAGED,
    JC_VARIABLE_SHARED,
    /* Not the device's, and known only so that their misuse can be named. */
    JC_VARIABLE_HOST_VTABLE,
    JC_VARIABLE_HOST,
};

struct jc_kernel_entry {
    const void *host; /* what the kernel's name means in host code; NULL if it means nothing */
    const void *device;
    const char *symbol;
    size_t static_shared;
    size_t dynamic_shared_limit; /* set by cudaFuncSetAttribute; 0 until then */
    long carveout;               /* likewise; -1 until then */
};

struct jc_variable {
    const void *host;  /* what its name means in host code; may be NULL */
    uintptr_t address; /* for a __shared__ variable, the offset in the module's shared memory */
    size_t size;
    long kind;
    const char *name; /* "" if the source does not declare it with a qualifier */
    const char *file;
    long line; /* 0 if unknown */
};

struct jc_module {
    struct jc_module *next;
    long arch;
    long checks;
    size_t frame_bytes;
    char *(*shared_address)(void); /* of the calling thread's copy */
    size_t shared_size;
    struct jc_kernel_entry *kernels;
    size_t kernel_count;
    const struct jc_variable *variables;
    size_t variable_count;
};

/* What holds for the program as a whole. */
struct jc_program {
    struct jc_module *modules;
    int arch;              /* the newest of any module */
    enum jc_checks checks; /* the weakest: a check needs to see every access */
    size_t frame_bytes;
    bool per_thread_stream;
    bool host_may_poll; /* its host code has volatile or atomic data */
    bool has_host_vtables;
    bool has_debug_code; /* built with -G */
};

extern struct jc_program jc_program;

/* Each module's constructor calls this, before any of the user's. */
void jc_module_register(struct jc_module *module, bool per_thread_stream);

/* Finds a kernel by either of its addresses. NULL if it is none. */
struct jc_kernel_entry *jc_module_kernel(const void *function);

/* The kernel that holds `code`, which must be an address within some kernel's own function. */
struct jc_kernel_entry *jc_module_kernel_around(const void *code);

const struct jc_module *jc_module_of(const struct jc_kernel_entry *kernel);

/* The host's data of that kind that the address lies in, or NULL. */
const struct jc_variable *jc_module_host_data(const void *address, enum jc_variable_kind kind);

/* Finds a variable by the address of its host copy. NULL if it is none. */
const struct jc_variable *jc_module_variable(const void *symbol);

#endif
