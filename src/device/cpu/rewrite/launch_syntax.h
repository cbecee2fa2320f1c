/*
 * The shapes of kernel launches and of divergent loops, read with no knowledge of types.
 * Accepts any tokens. Each function yields a token's index, or the count of tokens for "none".
 */
#ifndef DEVICE_CPU_REWRITE_LAUNCH_SYNTAX_H
#define DEVICE_CPU_REWRITE_LAUNCH_SYNTAX_H

#include "source/cxx/syntax.h"

/* The first token of the expression that names the kernel before the <<< at `launch`. */
size_t launch_syntax_callee(const struct syntax *syntax, size_t launch);

/* The first token of the >>> that closes the <<< at `launch` and has arguments after it. */
size_t launch_syntax_closer(const struct syntax *syntax, size_t launch);

/* The parenthesis that ends the head of the `for` at `keyword`, if that is not a range-for, and its
   body holds an `if` and no barrier: a loop in which some lanes could run ahead of others. */
size_t launch_syntax_divergent_loop(const struct syntax *syntax, size_t keyword);

#endif
