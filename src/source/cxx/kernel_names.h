/* What a kernel's definition calls its arrays. Where the tokens leave doubt, the answer is NULL. */
#ifndef SOURCE_CXX_KERNEL_NAMES_H
#define SOURCE_CXX_KERNEL_NAMES_H

#include "source/cxx/syntax.h"

/* In both, `line` is one from the kernel's __global__ to its opening brace. */

/* Parameter `index`, counted from 0, of the `count` that the compiler saw. */
const struct token *kernel_names_parameter(const struct syntax *syntax, int line, size_t index,
                                           size_t count);

/* Its own `extern __shared__` array, or else the one at file scope. */
const struct token *kernel_names_dynamic_shared(const struct syntax *syntax, int line);

#endif
