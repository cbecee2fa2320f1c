/*
 * Device memory that outlasts its process: each chunk has a descriptor that keeps it alive, and an
 * address that a new process can ask for. The caller keeps threads apart.
 */
#ifndef JC_LIVE_GPU_MAPPED_H
#define JC_LIVE_GPU_MAPPED_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The first GPU's context must be current. Returns 0 if no such memory can be had. */
uintptr_t jc_mapped_allocate(size_t size);

/* Nothing on the GPU may still be using it. */
void jc_mapped_free(uintptr_t start);

/* Whether the address lies in the range that all such memory comes from. */
bool jc_mapped_covers(uintptr_t address);

void jc_mapped_save(int file);
bool jc_mapped_restore(int file);

/* Moves what has come from an earlier process into memory of this one, at the same addresses. */
bool jc_mapped_renew_imported(void);

#endif
