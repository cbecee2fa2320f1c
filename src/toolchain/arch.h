/* Target architectures: their spellings, which exist, and which a GPU can run. Pure functions. */
#ifndef TOOLCHAIN_ARCH_H
#define TOOLCHAIN_ARCH_H

#include "toolchain/flags.h"

struct arch_context {
    const struct strv *supported; /* "sm_75" and so on, in order */
    int gpu;                      /* the GPU's capability, 90 for 9.0; 0 with none */
    const char *preferred;        /* the notebook's default, in any spelling; or NULL */
};

/* 90 for "sm_90a" or "compute_90"; 0 if it has no number. */
int arch_number(const char *name);

/* Whether the flags name an arch; and the same flags without any. */
bool arch_is_chosen(const struct flags *flags);
void arch_remove(struct flags *flags);

/* Appends those that CUDA 13 builds for, in order. */
void arch_list_current(struct strv *names);

/*
 * Returns nvcc's name for what was typed, to be freed; NULL `typed` means the default. A retired
 * arch becomes the default, with a line in `notes`. An unknown one returns NULL.
 */
char *arch_resolve(const struct arch_context *context, const char *typed, struct strv *notes,
                   struct error *err);

/* Does the same to every -arch, -code and -gencode, and adds the default where there is none. */
bool arch_resolve_flags(const struct arch_context *context, struct flags *flags, struct strv *notes,
                        struct error *err);

/* For resolved flags: the newest arch that they compile for. */
int arch_newest_target(const struct arch_context *context, const struct flags *flags);

/* For resolved flags: those that the source is read for, such as compute_90a, in order. */
void arch_list_virtual(const struct flags *flags, struct strv *names);

/* For resolved flags: whether the GPU can run the result, and if not, why and what to do. */
bool arch_runs(const struct arch_context *context, const struct flags *flags, bool driver_takes_ptx,
               struct error *why_not);

#endif
