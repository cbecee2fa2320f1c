/* SHA-256 as text. */
#include "base/hash.h"

#include <openssl/sha.h>

void hash_to_hex(const unsigned char *bytes, size_t length, char *hex)
{
    static const char digits[] = "0123456789abcdef";

    for (size_t i = 0; i < length; i++) {
        *hex++ = digits[bytes[i] >> 4];
        *hex++ = digits[bytes[i] & 15];
    }
    *hex = '\0';
}

struct hash hash_of(const void *bytes, size_t length)
{
    unsigned char digest[SHA256_DIGEST_LENGTH];
    struct hash hash;

    SHA256(bytes, length, digest);
    hash_to_hex(digest, sizeof digest, hash.hex);
    return hash;
}
