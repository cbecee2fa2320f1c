/* Whether a program would behave the same inside the launcher as in an executable of its own. */
#ifndef BUILD_STAGED_LOADABLE_H
#define BUILD_STAGED_LOADABLE_H

#include "source/flags.h"

/* `object` is the path of all the program's own code. */
bool loadable_is_safe(const char *object, const struct flags *flags);

#endif
