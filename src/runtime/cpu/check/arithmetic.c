/*
 * Notes arithmetic that C++ leaves undefined, and where this machine's result is not a GPU's.
 * These are the calls that -fsanitize=float-cast-overflow,shift-exponent,unreachable puts in.
 */
#include "cpu/check/finding.h"
#include "cpu/executor/block.h"

#include <string.h>

/* How the compiler's description of each site begins. */
struct site {
    const char *file;
    uint32_t line, column;
};

static void warn_once(struct site *site, const char *text)
{
    struct jc_stack stack;

    /* The device's own headers know what they are doing. */
    if (!__atomic_exchange_n(&site->line, 0, __ATOMIC_RELAXED) ||
        strstr(site->file, "/runtime/cpu/include/"))
        return;
    jc_capture_stack(&stack);
    jc_finding_warn(text, &stack);
}

void __ubsan_handle_float_cast_overflow(struct site *site)
{
    if (site->line)
        warn_once(
            site,
            "A kernel converted a floating-point value to an integer type that cannot hold it. "
            "A GPU gives another result than the CPU device here; clamp the value first.");
}

void __ubsan_handle_shift_out_of_bounds(struct site *site)
{
    if (site->line)
        warn_once(site,
                  "A kernel shifted by a negative amount, or by at least the width of the type. "
                  "A GPU gives another result than the CPU device here.");
}

void __ubsan_handle_builtin_unreachable(void)
{
    jc_kernel_fault(cudaErrorIllegalInstruction, "the kernel reached __builtin_unreachable()");
}
