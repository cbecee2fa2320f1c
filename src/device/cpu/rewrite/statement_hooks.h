/* Puts calls between the statements of the user's device code, where a header asks for them. */
#ifndef DEVICE_CPU_REWRITE_STATEMENT_HOOKS_H
#define DEVICE_CPU_REWRITE_STATEMENT_HOOKS_H

#include "device/cpu/rewrite/token_editor.h"

/*
 * Copies all of the text out, still as CUDA; or returns false if it includes no such header. A
 * function that cannot be followed gets no calls.
 */
bool statement_hooks_insert(struct token_editor *text);

#endif
