/* Has libpng turn every kind of PNG into grey, RGB or RGBA, of 8 or 16 bits. */
#include "helpers/load/png_file.h"

#include <png.h>

static void fail(png_structp png, png_const_charp message)
{
    FILE *file = png_get_io_ptr(png);

    if (file && feof(file))
        error_set(png_get_error_ptr(png), "the PNG is cut short");
    else
        error_set(png_get_error_ptr(png), "the PNG is damaged (%s)", message);
    png_longjmp(png, 1);
}

/* Warnings are about colour profiles and the like, which leave the pixels whole. */
static void ignore(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static bool decode(png_structp png, png_infop info, struct array *image, struct error *err)
{
    /* Our own limit has the clearer message. It comes before libpng allocates a row. */
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(png, info);

    int type = png_get_color_type(png, info);
    bool has_alpha = type & PNG_COLOR_MASK_ALPHA || png_get_valid(png, info, PNG_INFO_tRNS);
    size_t channels = has_alpha ? 4 : type & PNG_COLOR_MASK_COLOR ? 3 : 1;

    *image = array_of_image(png_get_image_width(png, info), png_get_image_height(png, info),
                            channels, png_get_bit_depth(png, info) == 16 ? 2 : 1);
    if (!array_allocate(image, err))
        return false;
    png_set_expand(png);
    if (has_alpha)
        png_set_gray_to_rgb(png);
    if (ARRAY_IS_LITTLE_ENDIAN)
        png_set_swap(png);

    int passes = png_set_interlace_handling(png);
    size_t row_size = image->shape[1] * channels * image->type.size;

    png_read_update_info(png, info);
    if (png_get_rowbytes(png, info) != row_size)
        png_error(png, "its rows have an unexpected size");
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < image->shape[0]; y++)
            png_read_row(png, image->bytes + y * row_size, NULL);
    png_read_end(png, NULL);
    return true;
}

static bool try_to_decode(png_structp png, png_infop info, struct array *image, struct error *err)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    return decode(png, info, image, err);
}

bool png_file_read(FILE *file, struct array *image, struct error *err)
{
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, err, fail, ignore);
    png_infop info = png_create_info_struct(png);

    png_init_io(png, file);

    bool ok = info ? try_to_decode(png, info, image, err) : error_set(err, "libpng did not start");
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}
