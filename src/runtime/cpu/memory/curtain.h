/*
 * Closes pages of managed and pinned memory to the host, so that touching them faults. The caller
 * keeps threads apart.
 */
#ifndef JC_CPU_MEMORY_CURTAIN_H
#define JC_CPU_MEMORY_CURTAIN_H

#include <stdbool.h>
#include <stdint.h>

/* Adds the pages of a range that lies in one allocation, unless they hold something else too. */
void jc_curtain_add(uintptr_t start, uintptr_t end, bool may_be_read);
/* Opens it, and forgets its pages. */
void jc_curtain_clear(void);

/* Work that has run pays for closings, and sampled work for at least one. */
void jc_curtain_earn(uint64_t threads, bool is_sampled);
/* Gives the credit that a run starts with. */
void jc_curtain_renew(void);

/* Closing is left out if the credit is used up, or the signal would not come to us. */
void jc_curtain_close(void);
void jc_curtain_open(void);

/* Opens the range's pages until the next close. False if the curtain cannot have hidden them. */
bool jc_curtain_lift(uintptr_t start, uintptr_t end);

#endif
