/*
 * Puts the commonest case of a check in line, on x86-64: the address is aligned and lies in the
 * window of memory that the runtime last found to be fine for this instruction. The rest of the
 * bargain is in runtime/cpu/check/windows.h.
 */
#ifndef DEVICE_CPU_ASSEMBLY_WINDOWS_H
#define DEVICE_CPU_ASSEMBLY_WINDOWS_H

#include "device/cpu/assembly/assembly.h"

/*
 * Appends what takes the place of the line, if that calls a hook for a plain access. `count` is of
 * those so far. A live module has to look up where the windows lie.
 */
bool windows_write_check(const struct assembly_line *line, bool is_module, unsigned *count,
                         struct buf *out);

#endif
