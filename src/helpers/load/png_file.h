/* Decodes a PNG. The caller frees the bytes, even on failure. */
#ifndef HELPERS_LOAD_PNG_FILE_H
#define HELPERS_LOAD_PNG_FILE_H

#include "helpers/load/array.h"

#include <stdio.h>

bool png_file_read(FILE *file, struct array *image, struct error *err);

#endif
