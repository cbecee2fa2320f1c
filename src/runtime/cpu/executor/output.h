/* Device printf, whose output waits, as on a GPU, until the host next synchronises. */
#ifndef JC_CPU_EXECUTOR_OUTPUT_H
#define JC_CPU_EXECUTOR_OUTPUT_H

#include <stdbool.h>

int jc_device_printf(const char *format, ...);

/* Blocks' lines come out in the order of the blocks, but never across a call of this. */
void jc_output_cut(void);

extern __thread bool jc_output_has_printed;

/* Call where a block may signal to another, so that what it has printed comes out first. */
static inline void jc_output_keep_order(void)
{
    if (jc_output_has_printed)
        jc_output_cut();
}

bool jc_output_is_waiting(void);
void jc_output_flush(void);

#endif
