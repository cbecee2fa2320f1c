/*
 * Rewrites and records the variables that live in the device's memories.
 * Each function returns the index of the next token to look at.
 */
#ifndef DEVICE_CPU_REWRITE_VARIABLES_H
#define DEVICE_CPU_REWRITE_VARIABLES_H

#include "device/cpu/rewrite/rewriter.h"
#include "source/cxx/declaration.h"

/* `declaration` is the one around `qualifier`. If that has no variable, the qualifier just goes. */
size_t variables_rewrite(struct rewriter *rewriter, size_t qualifier,
                         const struct declaration *declaration);

/* Drops the alignas at `keyword` if it follows a specifier of such a variable. */
size_t variables_rewrite_alignment(struct rewriter *rewriter, size_t keyword);

#endif
