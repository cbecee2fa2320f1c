/*
 * Memory that an instruction may use without calling a hook. device/cpu/assembly/windows.c writes
 * the code that reads these.
 */
#ifndef JC_CPU_CHECK_WINDOWS_H
#define JC_CPU_CHECK_WINDOWS_H

#include <stdint.h>

/* Sixteen for reads of each size, and then as many for writes. */
enum { JC_WINDOW_COUNT = 160 };

struct jc_window {
    uintptr_t start;
    uintptr_t count; /* of aligned addresses; 0 if it is shut */
};

extern __thread struct jc_window jc_windows[JC_WINDOW_COUNT];

#endif
