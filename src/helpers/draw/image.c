/* Scales a grid of numbers to a size fit to show, colours it, and has libpng encode it. */
#include "helpers/draw/image.h"

#include "report/layout/quantity.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>

enum { RGBA = 4, LONGEST_SIDE = 2048, SHORTEST_SHOWN = 128, HEAT_MAP_SIDE = 480, THINNEST = 24 };
enum { LEGEND_WIDTH = 300, LEGEND_HEIGHT = 30 };

/* Brightness rises steadily along it, so it also reads in grey and to the colour-blind. */
static const unsigned char scale[][3] = {{16, 10, 56},  {74, 28, 124},  {156, 44, 116},
                                         {222, 88, 66}, {248, 166, 44}, {252, 244, 170}};
static const unsigned char not_a_number[RGBA] = {0, 200, 170, 255};

struct grid {
    const struct numbers *values;
    size_t rows, columns, channels;
    bool uses_scale;
    double low, high;
    size_t strange;       /* how many values are NaN or infinite */
    size_t width, height; /* of the picture */
};

static void find_range(struct grid *grid, const struct drawing *drawing)
{
    double low = drawing_number(drawing, "min"), high = drawing_number(drawing, "max");

    grid->low = INFINITY;
    grid->high = -INFINITY;
    for (size_t i = 0; i < grid->values->count; i++) {
        double value = numbers_at(grid->values, i);

        grid->strange += !isfinite(value);
        grid->low = isfinite(value) && value < grid->low ? value : grid->low;
        grid->high = isfinite(value) && value > grid->high ? value : grid->high;
    }
    if (low < high && isfinite(low) && isfinite(high)) {
        grid->low = low;
        grid->high = high;
    } else if (!grid->uses_scale) {
        grid->low = 0;
        grid->high = grid->values->kind == 'f' || grid->values->kind == 'b' ? 1 : 255;
    } else if (grid->low > grid->high) {
        grid->low = grid->high = 0;
    }
}

/* From 0 to 1. Halving keeps the difference of two huge numbers finite. */
static double position_of(const struct grid *grid, double value)
{
    if (grid->high <= grid->low)
        return 0;
    return fmin(1, fmax(0, (value / 2 - grid->low / 2) / (grid->high / 2 - grid->low / 2)));
}

/* Of the values under a pixel. One NaN among them shows, which is how it gets found. */
static double mean_under(const struct grid *grid, size_t x, size_t y, size_t channel)
{
    size_t top = y * grid->rows / grid->height, bottom = (y + 1) * grid->rows / grid->height;
    size_t left = x * grid->columns / grid->width, right = (x + 1) * grid->columns / grid->width;
    double mean = 0;

    bottom += bottom == top;
    right += right == left;
    for (size_t row = top; row < bottom; row++)
        for (size_t column = left; column < right; column++)
            mean += numbers_at(grid->values,
                               (row * grid->columns + column) * grid->channels + channel) /
                    (double)((bottom - top) * (right - left));
    return mean;
}

static void colour_pixel(const struct grid *grid, size_t x, size_t y, unsigned char *pixel)
{
    double value = 0;

    pixel[3] = 255;
    for (size_t channel = 0; channel < grid->channels; channel++) {
        value = mean_under(grid, x, y, channel);
        pixel[channel] = (unsigned char)lround(255 * position_of(grid, value));
    }
    if (grid->channels > 1)
        return;

    size_t last = COUNT_OF(scale) - 1;
    double along = position_of(grid, value) * (double)last;
    size_t stop = (size_t)along < last ? (size_t)along : last - 1;
    for (size_t i = 0; i < 3; i++) {
        if (!isfinite(value))
            pixel[i] = not_a_number[i];
        else if (grid->uses_scale)
            pixel[i] = (unsigned char)lround(
                scale[stop][i] + (scale[stop + 1][i] - scale[stop][i]) * (along - (double)stop));
        else
            pixel[i] = pixel[0];
    }
}

static void encode(const struct grid *grid, struct picture *picture)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)grid->width,
                       .height = (png_uint_32)grid->height,
                       .format = PNG_FORMAT_RGBA};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    unsigned char *pixels = xcalloc(grid->width * grid->height, RGBA), *png = xcalloc(size, 1);

    for (size_t y = 0; y < grid->height; y++)
        for (size_t x = 0; x < grid->width; x++)
            colour_pixel(grid, x, y, pixels + (y * grid->width + x) * RGBA);
    if (png_image_write_to_memory(&image, png, &size, 0, pixels, 0, NULL)) {
        buf_add(&picture->png, png, size);
        buf_adds(&picture->view.html, "<div><img src=\"data:image/png;base64,");
        view_base64(&picture->view.html, png, size);
        buf_addf(&picture->view.html, "\" alt=\"%zu by %zu values\"></div>\n", grid->columns,
                 grid->rows);
    } else {
        view_remark(&picture->view, "The picture could not be encoded: %s", image.message);
    }
    free(png);
    free(pixels);
}

static struct grid grid_of(const struct drawing *drawing)
{
    double channels = drawing_number(drawing, "channels");
    struct grid grid = {.values = drawing_field(drawing, "values", 0),
                        .rows = (size_t)drawing_number(drawing, "rows"),
                        .columns = (size_t)drawing_number(drawing, "columns"),
                        .channels = channels == 3 || channels == 4 ? (size_t)channels : 1};

    if (grid.rows * grid.columns * grid.channels != grid.values->count)
        grid = (struct grid){grid.values, .rows = 1, .columns = grid.values->count, .channels = 1};
    return grid;
}

/* Enlarging is by whole factors, so that every value gets the same room. */
static void fit(struct grid *grid, size_t least, size_t most)
{
    size_t side = grid->rows > grid->columns ? grid->rows : grid->columns;
    size_t whole = side < least ? least / side : 1;
    double factor = side > most ? (double)most / (double)side : (double)whole;

    grid->width = (size_t)fmax(1, round((double)grid->columns * factor));
    grid->height = (size_t)fmax(1, round((double)grid->rows * factor));
}

void image_paint(const struct drawing *drawing, struct picture *picture)
{
    struct grid grid = grid_of(drawing);

    grid.uses_scale = grid.channels == 1 && (grid.values->kind != 'u' || grid.values->size > 1);
    find_range(&grid, drawing);
    fit(&grid, SHORTEST_SHOWN, LONGEST_SIDE);
    encode(&grid, picture);
    buf_addf(&picture->view.text, "An image of %zu×%zu pixels", grid.columns, grid.rows);
    if (grid.strange)
        buf_addf(&picture->view.text, ", with %zu values that are NaN or infinite", grid.strange);
}

static void add_legend(const struct grid *grid, struct view *view)
{
    struct buf svg = BUF_INIT;

    buf_adds(&svg, "<linearGradient id=\"scale\">");
    for (size_t i = 0; i < COUNT_OF(scale); i++)
        buf_addf(&svg, "<stop offset=\"%zu%%\" stop-color=\"rgb(%d,%d,%d)\"/>",
                 100 * i / (COUNT_OF(scale) - 1), scale[i][0], scale[i][1], scale[i][2]);
    buf_addf(&svg,
             "</linearGradient><rect y=\"2\" width=\"%d\" height=\"10\" fill=\"url(#scale)\"/>",
             LEGEND_WIDTH);
    view_label(&svg, 0, 26, "start", quantity_number(grid->low).text);
    view_label(&svg, LEGEND_WIDTH, 26, "end", quantity_number(grid->high).text);
    view_figure(view, LEGEND_WIDTH, LEGEND_HEIGHT, svg.data, "The scale of colours");
    buf_release(&svg);
}

void image_paint_heat_map(const struct drawing *drawing, struct picture *picture)
{
    struct grid grid = grid_of(drawing);

    grid.uses_scale = true;
    find_range(&grid, drawing);
    fit(&grid, HEAT_MAP_SIDE, HEAT_MAP_SIDE + HEAT_MAP_SIDE / 4);
    grid.width = grid.width < THINNEST ? THINNEST : grid.width;
    grid.height = grid.height < THINNEST ? THINNEST : grid.height;
    encode(&grid, picture);
    add_legend(&grid, &picture->view);
    view_remark(&picture->view, "A heat map of %zu rows and %zu columns, coloured from %s to %s.",
                grid.rows, grid.columns, quantity_number(grid.low).text,
                quantity_number(grid.high).text);
    if (grid.strange)
        view_remark(&picture->view, "NaN or infinite, shown in green: %zu.", grid.strange);
}
