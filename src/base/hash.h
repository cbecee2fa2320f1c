/* SHA-256 as text, for naming things by their content. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <stddef.h>

struct hash {
    char hex[65];
};

struct hash hash_of(const void *bytes, size_t length);

/* Writes 2 * `length` lower-case digits and a NUL. */
void hash_to_hex(const unsigned char *bytes, size_t length, char *hex);

#endif
