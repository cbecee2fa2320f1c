/* Tells the headers of the system, of CUDA's libraries and of our runtime from the user's files. */
#ifndef TOOLCHAIN_LIBRARY_HEADER_H
#define TOOLCHAIN_LIBRARY_HEADER_H

#include <stdbool.h>

/* Only the folders in `path` are looked at, so a line number and a message may follow it. */
bool library_header_is_at(const char *path);

#endif
