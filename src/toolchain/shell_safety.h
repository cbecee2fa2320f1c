/* nvcc runs its tools through a shell, and quotes badly. This keeps words from becoming commands.
 */
#ifndef TOOLCHAIN_SHELL_SAFETY_H
#define TOOLCHAIN_SHELL_SAFETY_H

#include "toolchain/flags.h"

/* Fails on a value or an input's path that the shell would act on. */
bool shell_safety_check(const struct flags *flags, struct error *err);

#endif
