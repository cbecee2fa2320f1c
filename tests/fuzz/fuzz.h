/* What the libFuzzer targets share. scripts/fuzz builds and runs them. */
#ifndef FUZZ_H
#define FUZZ_H

#include "base/strv.h"

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* A form feed parts an input that stands for several frames or cells. */
#define FUZZ_SEPARATOR "\f"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

/* The input up to any NUL, which the kernel refuses before it parses. To be freed. */
static inline char *fuzz_text(const uint8_t *data, size_t size)
{
    return xstrndup(size ? (const char *)data : "", size);
}

#endif
