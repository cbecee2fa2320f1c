/* The numbers of a file with their shape: row-major, and in this machine's byte order. */
#ifndef HELPERS_LOAD_ARRAY_H
#define HELPERS_LOAD_ARRAY_H

#include "base/error.h"

#include <stdint.h>

/* The first is nb_image's limit too, and the second is the room in nb_shape. */
enum { ARRAY_MOST_NUMBERS = 1 << 28, ARRAY_MOST_DIMENSIONS = 32 };

#define ARRAY_IS_LITTLE_ENDIAN (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)

struct number_type {
    char kind; /* as NumPy's: 'b' for bool, 'i', 'u' or 'f' */
    size_t size;
};

struct array {
    struct number_type type;
    size_t rank, shape[ARRAY_MOST_DIMENSIONS];
    /* Its shape is height, width and 1, 3 or 4 channels, and its type has 8 or 16 unsigned bits. */
    bool is_image;
    unsigned char *bytes; /* owned */
};

struct array array_of_image(size_t width, size_t height, size_t channels, size_t sample_size);

/* Each fails if the shape is beyond the limit. */
bool array_check_size(const struct array *array, struct error *err);
bool array_allocate(struct array *array, struct error *err);

/* For an array that is within the limit. */
size_t array_count(const struct array *array);
/* The last of three or more dimensions. */
size_t array_channels(const struct array *array);

/* Rearranges the numbers: a step along dimension D moves `strides[D]` places from `first`. */
void array_gather(struct array *array, ptrdiff_t first, const ptrdiff_t *strides);
/* Takes over `replacement`. */
void array_replace(struct array *array, struct array replacement);

static inline unsigned array_white(const struct array *image)
{
    return image->type.size == 1 ? UINT8_MAX : UINT16_MAX;
}

static inline unsigned array_sample(const struct array *image, size_t index)
{
    return image->type.size == 1 ? image->bytes[index] : ((const uint16_t *)image->bytes)[index];
}

#endif
