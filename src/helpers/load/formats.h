/* Opens a file, tells its format from its first bytes, and has it read. */
#ifndef HELPERS_LOAD_FORMATS_H
#define HELPERS_LOAD_FORMATS_H

#include "helpers/load/array.h"

/* The caller frees the bytes, even on failure. */
bool formats_read(const char *path, struct array *array, struct error *err);

#endif
