/* Judges an access that a kernel is about to make. The compiler's hooks call this when in doubt. */
#ifndef JC_CPU_CHECK_ACCESS_H
#define JC_CPU_CHECK_ACCESS_H

#include "cpu/check/block_checks.h"

/*
 * Returns false after a finding; the access then falls in a gap, where it harms nothing. One that
 * a GPU would trap stops the kernel. True in host code and when checks are off.
 */
bool jc_access_check(const void *address, size_t size, bool is_write, enum jc_manner manner,
                     const void *site);

/* Precedes a volatile access, whether or not checks are on. It may let other threads run. */
void jc_access_volatile(const void *address, size_t size, bool is_write, const void *site);

/* For an access that has to be aligned to `alignment`, a power of two. */
void jc_access_check_alignment(const void *address, size_t alignment);

/* In a kernel, for an atomic whose result depends on the old value. */
void jc_access_check_update(const void *address, size_t size, enum jc_manner manner,
                            const void *site);

void *jc_device_memcpy(void *to, const void *from, size_t size);
void *jc_device_memset(void *to, int value, size_t size);

#endif
