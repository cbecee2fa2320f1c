/* What the rewriter makes of one pass, and the marks that it leaves in the text. */
#ifndef DEVICE_CPU_REWRITE_REWRITTEN_H
#define DEVICE_CPU_REWRITE_REWRITTEN_H

#include "base/buf.h"

#include <stdbool.h>

/* Stands as an instruction in the assembly of each kernel, in both passes. */
#define CPU_KERNEL_MARK "jc_kernel_mark"
/* What main is called in the device pass, and so in that pass's messages. */
#define CPU_DEVICE_MAIN "jc_unused_main"
/* Called for an asm statement that was not translated: a template over the refusal's number, */
#define CPU_REFUSAL "jc_ptx_refused"
#define CPU_REFUSAL_SYMBOL "_Z14" CPU_REFUSAL "ILi"
/* and the function that stands for it where no kernel is known to reach it. */
#define CPU_UNTRANSLATED "jc_inline_ptx"

enum cpu_pass {
    CPU_PASS_HOST,   /* kernels are empty */
    CPU_PASS_DEVICE, /* what other files may use is externally visible and "protected" */
};

/* The runtime's enum jc_variable_kind has the same values. */
enum cpu_variable_kind { CPU_DEVICE, CPU_CONSTANT, CPU_MANAGED, CPU_SHARED };

struct cpu_variable {
    enum cpu_variable_kind kind;
    char *name;
    char *function; /* the one that it is declared in, or NULL */
    char *file;
    int line;
};

struct cpu_refusal {
    char *what; /* such as "the PTX instruction wgmma.fence" */
    bool is_in_system_header;
};

struct cpu_rewrite {
    struct buf text; /* keeps the line and column of every token */
    struct cpu_variable *variables;
    size_t variable_count;
    struct cpu_refusal *refusals;
    size_t refusal_count;
    bool uses_volatile;
    bool shows_convergence; /* its results tell which lanes ran together */
    bool has_device_code;   /* a kernel's body anywhere, or a __device__ function of the user's */
    bool uses_cccl, uses_thrust;
    bool runs_thrust_on_host; /* as the older Thrust does */
    bool host_may_poll;       /* in the host pass: host code has volatile or atomic data */
};

#endif
