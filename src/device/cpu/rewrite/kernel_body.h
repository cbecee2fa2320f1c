/* Rewrites a kernel's body: to nothing for the host, and for the device to a launch of itself. */
#ifndef DEVICE_CPU_REWRITE_KERNEL_BODY_H
#define DEVICE_CPU_REWRITE_KERNEL_BODY_H

#include "device/cpu/rewrite/rewriter.h"
#include "source/cxx/declaration.h"

/* The kernel must have its whole body, and be the rewriter's function. */
void kernel_body_rewrite(struct rewriter *rewriter, const struct declaration *kernel,
                         rewriter_range *rewrite_range);

#endif
