/* Finds nvcc. Only looks at files. */
#ifndef TOOLCHAIN_TOOLKIT_SEARCH_H
#define TOOLCHAIN_TOOLKIT_SEARCH_H

#include "base/buf.h"

/* Returns its absolute path, to be freed; or NULL, with where it looked in `why_not`. */
char *toolkit_search(struct buf *why_not);

#endif
