/* Rewrites the asm statements of device code. */
#ifndef DEVICE_CPU_REWRITE_INLINE_PTX_H
#define DEVICE_CPU_REWRITE_INLINE_PTX_H

#include "device/cpu/rewrite/rewriter.h"

/* Returns the index of the next token to look at. */
size_t inline_ptx_rewrite(struct rewriter *rewriter, size_t keyword);

#endif
