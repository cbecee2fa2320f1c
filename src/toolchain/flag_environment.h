/*
 * The flags that nvcc takes from its environment. We read them in its place, so that both devices,
 * the choice of an arch and the cache all see them.
 */
#ifndef TOOLCHAIN_FLAG_ENVIRONMENT_H
#define TOOLCHAIN_FLAG_ENVIRONMENT_H

#include "toolchain/flags.h"

/*
 * Puts those of NVCC_PREPEND_FLAGS before `flags`, though after a leading input, and those of
 * NVCC_APPEND_FLAGS behind them. NVCC_CCBIN serves where there is then no -ccbin.
 * `check_unknown` refuses what our table lacks, for when no nvcc will judge it.
 */
bool flag_environment_apply(struct flags *flags, bool check_unknown, struct error *err);

/* Adds the variables that keep nvcc from taking the same flags again. */
void flag_environment_hide(struct strv *env);

/* Appends a line for each variable that adds flags. */
void flag_environment_describe(struct buf *out);

#endif
