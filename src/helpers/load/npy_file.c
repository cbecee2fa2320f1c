/* Reads a .npy file: a signature, a version, the header's length, the header and the numbers. */
#include "helpers/load/npy_file.h"

#include "helpers/load/npy_header.h"

#include <stdlib.h>

enum { SIGNATURE_LENGTH = 6, NEWEST_VERSION = 3, LONGEST_HEADER = 1 << 20 };

static bool read_exactly(FILE *file, void *bytes, size_t length, struct error *err)
{
    if (fread(bytes, 1, length, file) == length)
        return true;
    return ferror(file) ? error_set_errno(err, "reading it failed")
                        : error_set(err, "the .npy file is cut short");
}

static bool read_header(FILE *file, struct npy_header *header, struct error *err)
{
    unsigned char start[SIGNATURE_LENGTH + 2], digits[4] = {0};
    size_t length = 0;

    if (!read_exactly(file, start, sizeof start, err))
        return false;

    int version = start[SIGNATURE_LENGTH];
    if (version < 1 || version > NEWEST_VERSION)
        return error_set(err, "it is a .npy file of version %d, and only 1 to %d are known",
                         version, NEWEST_VERSION);
    if (!read_exactly(file, digits, version == 1 ? 2 : 4, err))
        return false;
    for (size_t i = 0; i < sizeof digits; i++)
        length |= (size_t)digits[i] << 8 * i;
    if (length > LONGEST_HEADER)
        return error_set(err, "the .npy file's header is damaged");

    char *text = xcalloc(length + 1, 1);
    bool ok = read_exactly(file, text, length, err) && npy_header_parse(text, header, err);
    free(text);
    return ok;
}

static void swap_bytes(struct array *array)
{
    size_t size = array->type.size, length = array_count(array) * size;

    for (size_t start = 0; start < length; start += size)
        for (size_t low = start, high = start + size - 1; low < high; low++, high--) {
            unsigned char byte = array->bytes[low];

            array->bytes[low] = array->bytes[high];
            array->bytes[high] = byte;
        }
}

static void make_row_major(struct array *array)
{
    ptrdiff_t strides[ARRAY_MOST_DIMENSIONS] = {1};

    for (size_t i = 1; i < array->rank; i++)
        strides[i] = strides[i - 1] * (ptrdiff_t)array->shape[i - 1];
    array_gather(array, 0, strides);
}

/* NumPy takes any byte but 0 as true; C++ allows a bool only 1. */
static void tidy_bools(struct array *array)
{
    for (size_t i = 0, count = array_count(array); i < count; i++)
        array->bytes[i] = array->bytes[i] != 0;
}

bool npy_file_read(FILE *file, struct array *array, struct error *err)
{
    struct npy_header header = {0};

    if (!read_header(file, &header, err))
        return false;
    *array = header.array;
    if (!array_allocate(array, err) ||
        !read_exactly(file, array->bytes, array_count(array) * array->type.size, err))
        return false;
    if (header.is_byte_swapped)
        swap_bytes(array);
    if (header.is_fortran_order)
        make_row_major(array);
    if (array->type.kind == 'b')
        tidy_bools(array);
    return true;
}
