/* The environment's say in how much work is reused. A bad value counts as the default. */
#ifndef CACHE_REUSE_H
#define CACHE_REUSE_H

#include "base/error.h"

/* Every build is to be one run of the compiler, and none is to be reused. */
bool reuse_is_off(void);
double reuse_cache_bytes(void);
double reuse_prepare_seconds(void);

/* Names a variable that has a bad value. */
bool reuse_check_settings(struct error *err);

#endif
