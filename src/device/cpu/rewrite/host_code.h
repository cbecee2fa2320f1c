/* What the checks need to know of the user's host code, which has no hooks. For the host pass. */
#ifndef DEVICE_CPU_REWRITE_HOST_CODE_H
#define DEVICE_CPU_REWRITE_HOST_CODE_H

#include "device/cpu/rewrite/rewriter.h"

/* Sets the result's `host_may_poll` if this name is a sign of that. */
void host_code_note_polling(struct rewriter *rewriter, size_t name);

/* Whether a call of cudaMemcpy or its kin starts at this name. */
bool host_code_is_copy(const struct rewriter *rewriter, size_t name);

/*
 * Has an argument such as `array` or `&total` tell the runtime its size. Other arguments are left
 * to `rewrite_range`. Returns the index of the next token to look at.
 */
size_t host_code_rewrite_copy(struct rewriter *rewriter, size_t name,
                              rewriter_range *rewrite_range);

#endif
