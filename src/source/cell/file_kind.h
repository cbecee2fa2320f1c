/* What a file's name says about its contents. */
#ifndef SOURCE_CELL_FILE_KIND_H
#define SOURCE_CELL_FILE_KIND_H

#include <stdbool.h>

/* Whether it is that of a C, C++ or CUDA source or header. A closing quote may follow it. */
bool file_kind_is_code(const char *path);

#endif
