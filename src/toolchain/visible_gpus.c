/* Uses libc only, because a launcher's rank links it. */
#include "toolchain/visible_gpus.h"

#include <stdlib.h>

void visible_gpus_keep_only(int index, struct strv *env)
{
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    struct strv choices = STRV_INIT;

    /* gpu:N counts among the GPUs that the kernel was allowed to see. */
    strv_split(&choices, visible ? visible : "", ",");
    if (!visible)
        strv_pushf(env, "CUDA_VISIBLE_DEVICES=%d", index);
    else if ((size_t)index < choices.count)
        strv_pushf(env, "CUDA_VISIBLE_DEVICES=%s", choices.items[index]);
    strv_release(&choices);
}
