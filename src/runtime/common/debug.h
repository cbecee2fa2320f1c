/* A program's side of the debugger. Every function returns at once where there is none. */
#ifndef JC_COMMON_DEBUG_H
#define JC_COMMON_DEBUG_H

#include "common/debug_page.h"

#include <stddef.h>

/* NULL unless this run was started for the debugger. */
extern __attribute__((visibility("hidden"))) struct jc_debug_page *jc_debug_page;

/* Waits for the debugger, if the environment announces one. Only a live process has to call it. */
void jc_debug_begin(void);

static inline bool jc_debug_is_attached(void)
{
    return jc_debug_page && jc_debug_page->state == JC_DEBUG_ATTACHED;
}

/* Returns when the user goes on. */
void jc_debug_stop(const struct jc_debug_stop *stop);

/* So that the debugger knows how many elements lie behind a pointer. */
void jc_debug_add_allocation(uintptr_t start, size_t size, bool is_device_only);
/* Host code has a copy of its own of such a variable, and in a live notebook so has each module. */
void jc_debug_add_variable(const char *name, uintptr_t start, size_t size);
void jc_debug_remove_allocation(uintptr_t start);

#endif
