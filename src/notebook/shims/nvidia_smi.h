/* What a missing nvidia-smi does in the notebook's shell. It runs in a process of its own. */
#ifndef NOTEBOOK_SHIMS_NVIDIA_SMI_H
#define NOTEBOOK_SHIMS_NVIDIA_SMI_H

#include "notebook/state/state.h"

/* Returns the exit status. */
int nvidia_smi_shim(struct notebook *notebook, const struct strv *words);

/* Prints what is `missing`, and what serves instead. */
int nvidia_smi_describe_fallback(const struct notebook *notebook, const char *missing);

#endif
