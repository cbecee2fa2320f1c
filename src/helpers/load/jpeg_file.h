/* Decodes a JPEG, and turns it upright. The caller frees the bytes, even on failure. */
#ifndef HELPERS_LOAD_JPEG_FILE_H
#define HELPERS_LOAD_JPEG_FILE_H

#include "helpers/load/array.h"

#include <stdio.h>

bool jpeg_file_read(FILE *file, struct array *image, struct error *err);

#endif
