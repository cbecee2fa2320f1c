/* Sizes, allocates and rearranges arrays. Knows no file format. */
#include "helpers/load/array.h"

#include "base/buf.h"
#include "report/layout/quantity.h"

#include <stdlib.h>
#include <string.h>

struct array array_of_image(size_t width, size_t height, size_t channels, size_t sample_size)
{
    return (struct array){.type = {'u', sample_size},
                          .rank = 3,
                          .shape = {height, width, channels},
                          .is_image = true};
}

bool array_check_size(const struct array *array, struct error *err)
{
    struct buf shape = BUF_INIT;
    double count = 1;

    /* An empty array's other lengths are held to the limit too, so that each fits an int. */
    for (size_t i = 0; i < array->rank; i++)
        count *= array->shape[i] ? (double)array->shape[i] : 1;
    if (count <= ARRAY_MOST_NUMBERS)
        return true;
    for (size_t i = 0; i < array->rank; i++)
        buf_addf(&shape, "%s%zu", i ? " x " : "", array->shape[i]);
    error_set(err, "it holds %s numbers, and the limit is %s", buf_text(&shape),
              quantity_count(ARRAY_MOST_NUMBERS).text);
    buf_release(&shape);
    return false;
}

bool array_allocate(struct array *array, struct error *err)
{
    if (!array_check_size(array, err))
        return false;
    array->bytes = xcalloc(array_count(array) + 1, array->type.size);
    return true;
}

size_t array_count(const struct array *array)
{
    size_t count = 1;

    for (size_t i = 0; i < array->rank; i++)
        count *= array->shape[i];
    return count;
}

size_t array_channels(const struct array *array)
{
    return array->rank < 3 ? 1 : array->shape[array->rank - 1];
}

void array_gather(struct array *array, ptrdiff_t first, const ptrdiff_t *strides)
{
    size_t count = array_count(array), size = array->type.size;
    size_t position[ARRAY_MOST_DIMENSIONS] = {0};
    unsigned char *gathered = xcalloc(count + 1, size);
    ptrdiff_t from = first;

    for (size_t to = 0; to < count; to++) {
        memcpy(gathered + to * size, array->bytes + (size_t)from * size, size);
        for (size_t dimension = array->rank; dimension-- > 0;) {
            from += strides[dimension];
            if (++position[dimension] < array->shape[dimension])
                break;
            from -= strides[dimension] * (ptrdiff_t)position[dimension];
            position[dimension] = 0;
        }
    }
    free(array->bytes);
    array->bytes = gathered;
}

void array_replace(struct array *array, struct array replacement)
{
    free(array->bytes);
    *array = replacement;
}
