/* Finds nvcc. Only looks at files. */
#ifndef BUILD_TOOLKIT_SEARCH_H
#define BUILD_TOOLKIT_SEARCH_H

#include "base/buf.h"

/* Returns its absolute path, to be freed; or NULL, with where it looked in `why_not`. */
char *toolkit_search(struct buf *why_not);

#endif
