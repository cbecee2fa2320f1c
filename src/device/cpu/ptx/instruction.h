/* Writes one instruction as C++, by the first form that it fits. */
#ifndef DEVICE_CPU_PTX_INSTRUCTION_H
#define DEVICE_CPU_PTX_INSTRUCTION_H

#include "device/cpu/ptx/operands.h"

enum ptx_outcome { PTX_WRITTEN, PTX_UNKNOWN_INSTRUCTION, PTX_UNKNOWN_OPERANDS };

/* Appends a block. The guard is left to the caller. */
enum ptx_outcome ptx_instruction_write(const struct ptx_instruction *instruction,
                                       struct ptx_variables *variables, struct buf *out);

#endif
