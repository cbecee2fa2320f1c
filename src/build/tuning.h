/* The environment's say in how much work is reused. A bad value counts as the default. */
#ifndef BUILD_TUNING_H
#define BUILD_TUNING_H

#include "base/error.h"

/* Every build is to be one run of the compiler, and none is to be reused. */
bool tuning_forces_plain(void);
double tuning_cache_bytes(void);
double tuning_prepare_seconds(void);

/* Names a variable that has a bad value. */
bool tuning_check(struct error *err);

#endif
