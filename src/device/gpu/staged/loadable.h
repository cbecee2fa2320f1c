/* Whether a program would behave the same inside the loader as in an executable of its own. */
#ifndef DEVICE_GPU_STAGED_LOADABLE_H
#define DEVICE_GPU_STAGED_LOADABLE_H

#include "toolchain/flags.h"

/* `object` is the path of all the program's own code. */
bool loadable_is_safe(const char *object, const struct flags *flags);

#endif
