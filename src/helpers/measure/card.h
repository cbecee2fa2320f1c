/* What the driver says of the current GPU, from which its limits follow. */
#ifndef HELPERS_MEASURE_CARD_H
#define HELPERS_MEASURE_CARD_H

#include "base/buf.h"
#include "helpers/measure/driver.h"

/* Appends the object that is a "bench" event's "gpu". */
void card_describe(const struct driver *driver, struct buf *json);

size_t card_cache_bytes(const struct driver *driver);

#endif
