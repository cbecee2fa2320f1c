/* Puts the calls of runtime/cpu/include/jc/counting.h into the user's device code. */
#ifndef DEVICE_CPU_REWRITE_STATEMENT_HOOKS_H
#define DEVICE_CPU_REWRITE_STATEMENT_HOOKS_H

#include "device/cpu/rewrite/token_editor.h"

/* Whether the text includes that header. */
bool statement_hooks_are_declared(const struct token_editor *text);

/* Copies all of the text out, still as CUDA. A function that cannot be followed gets no calls. */
void statement_hooks_insert(struct token_editor *text);

#endif
