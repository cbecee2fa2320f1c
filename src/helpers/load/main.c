/*
 * The program behind nb_load, so that a user's program links no image library.
 *
 *     load TYPE CHANNELS PATH
 *
 * TYPE is as in NumPy, such as u1 or f4, and 0 channels are the file's own. On stdout comes the
 * line "array WIDTH HEIGHT CHANNELS RANK LENGTH..." and the numbers, or "error " and a sentence.
 */
#include "base/text.h"
#include "helpers/load/convert.h"
#include "helpers/load/formats.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool load(char **arguments, struct array *array, struct error *err)
{
    struct number_type type = {arguments[0][0], strtoul(arguments[0] + 1, NULL, 10)};
    size_t channels = strtoul(arguments[1], NULL, 10);

    if (!text_is_among(arguments[1], "0 1 3 4"))
        return error_set(err, "a pixel has 1, 3 or 4 channels, not %s", arguments[1]);
    return formats_read(arguments[2], array, err) &&
           (!channels || convert_channels(array, channels, err)) && convert_type(array, type, err);
}

/* Any leading dimensions count as rows, so that width, height and channels cover every number. */
static void write_array(const struct array *array)
{
    size_t channels = array_channels(array), height = 1;
    size_t spatial = array->rank - (array->rank >= 3);
    size_t rank = array->is_image && channels == 1 ? spatial : array->rank;

    for (size_t i = 0; i + 1 < spatial; i++)
        height *= array->shape[i];
    printf("array %zu %zu %zu %zu", spatial ? array->shape[spatial - 1] : 1, height, channels,
           rank);
    for (size_t i = 0; i < rank; i++)
        printf(" %zu", array->shape[i]);
    putchar('\n');
    fwrite(array->bytes, array->type.size, array_count(array), stdout);
}

int main(int argc, char **argv)
{
    struct array array = {0};
    struct error err;

    if (argc != 4 || !text_is_among(argv[1], "b1 i1 i2 i4 i8 u1 u2 u4 u8 f4 f8")) {
        fputs("Usage: load TYPE CHANNELS PATH\n", stderr);
        return EXIT_FAILURE;
    }

    bool ok = load(argv + 1, &array, &err);
    if (ok)
        write_array(&array);
    else
        printf("error %s%s", err.message,
               text_ends(err.message, ".") || text_ends(err.message, "?") ? "" : ".");
    free(array.bytes);
    return ok && fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
