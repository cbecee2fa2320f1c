/* Chooses among the GPUs that this process may see. */
#ifndef TOOLCHAIN_VISIBLE_GPUS_H
#define TOOLCHAIN_VISIBLE_GPUS_H

#include "base/strv.h"

/* Has a launcher's rank make the choice, since only its node knows which GPUs it was given. */
#define VISIBLE_GPUS_LATER_VARIABLE "JUPYTER_CUDA_GPU_INDEX"

/* Adds the variable that shows a program only gpu:N. */
void visible_gpus_keep_only(int index, struct strv *env);

#endif
