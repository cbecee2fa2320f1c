/* Turns an asm statement into C++ that does what its PTX does, with what jc/ptx.h declares. */
#ifndef DEVICE_CPU_PTX_TRANSLATE_H
#define DEVICE_CPU_PTX_TRANSLATE_H

#include "device/cpu/ptx/program.h"

/*
 * Appends one statement, on one line and without its semicolon. If any part is not understood it
 * appends nothing, and names that part in `refused`, as in "the PTX instruction wgmma.fence".
 */
bool ptx_translate(const struct ptx_statement *statement, struct ptx_scope *scope, struct buf *out,
                   struct buf *refused);

#endif
