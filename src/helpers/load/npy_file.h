/* Reads one array in NumPy's .npy format. The caller frees the bytes, even on failure. */
#ifndef HELPERS_LOAD_NPY_FILE_H
#define HELPERS_LOAD_NPY_FILE_H

#include "helpers/load/array.h"

#include <stdio.h>

bool npy_file_read(FILE *file, struct array *array, struct error *err);

#endif
