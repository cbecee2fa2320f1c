/* Converts channels and types. */
#include "helpers/load/convert.h"

#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>

static const struct {
    struct number_type type;
    const char *in_numpy, *in_cxx;
} type_names[] = {
    {{'b', 1}, "bool", "bool"},
    {{'u', 1}, "uint8", "unsigned char"},
    {{'u', 2}, "uint16", "unsigned short"},
    {{'u', 4}, "uint32", "unsigned"},
    {{'u', 8}, "uint64", "unsigned long long"},
    {{'i', 1}, "int8", "signed char"},
    {{'i', 2}, "int16", "short"},
    {{'i', 4}, "int32", "int"},
    {{'i', 8}, "int64", "long long"},
    {{'f', 2}, "float16", "float"},
    {{'f', 4}, "float32", "float"},
    {{'f', 8}, "float64", "double"},
};

static bool is_same_type(struct number_type left, struct number_type right)
{
    return left.kind == right.kind && left.size == right.size;
}

static size_t row_of(struct number_type type)
{
    size_t row = 0;

    while (row + 1 < COUNT_OF(type_names) && !is_same_type(type_names[row].type, type))
        row++;
    return row;
}

static void store_bits(struct array *array, size_t index, uint64_t bits)
{
    if (array->type.size == 1)
        array->bytes[index] = (uint8_t)bits;
    else if (array->type.size == 2)
        ((uint16_t *)array->bytes)[index] = (uint16_t)bits;
    else if (array->type.size == 4)
        ((uint32_t *)array->bytes)[index] = (uint32_t)bits;
    else
        ((uint64_t *)array->bytes)[index] = bits;
}

/* Returns the value as it was rounded. */
static double store_fraction(struct array *array, size_t index, double value)
{
    if (array->type.size == sizeof(float))
        return ((float *)array->bytes)[index] = (float)value;
    return ((double *)array->bytes)[index] = value;
}

/* With the weights of ITU-R BT.601, which JPEG uses too. */
static unsigned grey_of(const unsigned rgb[3])
{
    return (299 * rgb[0] + 587 * rgb[1] + 114 * rgb[2] + 500) / 1000;
}

bool convert_channels(struct array *array, size_t channels, struct error *err)
{
    size_t had = array_channels(array);

    if (channels == had)
        return true;
    if (!array->is_image)
        return error_set(err,
                         "only an image's channels can be converted, and this is a .npy "
                         "file. Leave out the %zu",
                         channels);

    struct array image =
        array_of_image(array->shape[1], array->shape[0], channels, array->type.size);
    if (!array_allocate(&image, err))
        return false;
    for (size_t pixel = 0; pixel < image.shape[0] * image.shape[1]; pixel++) {
        unsigned rgba[4] = {[3] = array_white(array)};

        for (size_t i = 0; i < 3; i++)
            rgba[i] = array_sample(array, pixel * had + (had == 1 ? 0 : i));
        for (size_t i = 0; i < channels; i++)
            store_bits(&image, pixel * channels + i, channels == 1 ? grey_of(rgba) : rgba[i]);
    }
    array_replace(array, image);
    return true;
}

static void scale_to_one(const struct array *image, struct array *scaled)
{
    double white = array_white(image);

    for (size_t i = 0, count = array_count(image); i < count; i++)
        store_fraction(scaled, i, array_sample(image, i) / white);
}

static bool refuse_value(const struct array *from, struct number_type type, long double value,
                         struct error *err)
{
    return error_set(err, "it holds %s%.*Lg, which does not fit %s. Write nb_load<%s>%s",
                     from->is_image && from->type.size == 2 ? "16-bit values such as " : "",
                     from->type.kind == 'f' ? 6 : 20, value, type_names[row_of(type)].in_cxx,
                     type_names[row_of(from->type)].in_cxx,
                     from->is_image ? ", or nb_load<float> for values from 0 to 1" : "");
}

static bool copy_values(const struct array *from, struct array *to, struct error *err)
{
    struct numbers numbers = {from->type.kind, from->type.size, array_count(from), from->bytes};
    int bits = to->type.kind == 'b' ? 1 : 8 * (int)to->type.size - (to->type.kind == 'i');
    long double above = ldexpl(1, bits), least = to->type.kind == 'i' ? -above : 0;

    if (from->type.kind == 'b')
        numbers.kind = 'u';
    for (size_t i = 0; i < numbers.count; i++) {
        long double value = numbers_exactly_at(&numbers, i);
        bool fits = value >= least && value < above;

        if (to->type.kind == 'f') {
            double stored = store_fraction(to, i, (double)value);

            fits = stored == value || (numbers.kind == 'f' && !isinf(stored));
        } else if (fits) {
            store_bits(to, i, value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value);
        }
        if (!fits)
            return refuse_value(from, to->type, value, err);
    }
    return true;
}

bool convert_type(struct array *array, struct number_type type, struct error *err)
{
    struct array converted = *array;

    if (is_same_type(array->type, type))
        return true;
    if (array->type.kind == 'f' && type.kind != 'f')
        return error_set(err, "it holds %s numbers, which do not fit %s. Write nb_load<%s>%s",
                         type_names[row_of(array->type)].in_numpy, type_names[row_of(type)].in_cxx,
                         type_names[row_of(array->type)].in_cxx,
                         array->type.size == sizeof(double) ? " or nb_load<float>" : "");
    converted.type = type;
    if (!array_allocate(&converted, err))
        return false;
    if (array->is_image && type.kind == 'f') {
        scale_to_one(array, &converted);
    } else if (!copy_values(array, &converted, err)) {
        free(converted.bytes);
        return false;
    }
    array_replace(array, converted);
    return true;
}
