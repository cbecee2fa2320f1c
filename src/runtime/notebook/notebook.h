/*
 * Pictures, tables and text from a program: under its cell in a notebook, and as files elsewhere.
 * Also nb_check and nb_bench, which test and time its kernels.
 *
 * Call these from host code. Arrays may be in host, managed or device memory, and of any integer
 * type, float, double, half or bfloat16. Options are named, in the order in which nb_options lists
 * them:
 *
 *     nb_plot(sizes, times, count, {.title = "Time", .x_label = "N", .log_y = true});
 *
 * There is nothing to link. Each call hands its data to jupyter-cuda's `draw` program.
 */
#ifndef JUPYTER_CUDA_NOTEBOOK_H
#define JUPYTER_CUDA_NOTEBOOK_H

#ifndef __cplusplus
#error "notebook.h is for .cu and C++ files"
#endif

#include "jc/drawing.h"
#include "jc/loading.h"
#include "jc/measuring.h"

struct nb_options {
    const char *title;
    const char *x_label, *y_label;
    bool log_x, log_y;
    double min,
        max;        /* the range of colours or of a plot's y axis; from the data unless min < max */
    const char *id; /* a picture replaces the earlier one with the same id */
};

struct nb_check_options {
    nb_number_ rtol, atol; /* |got - expected| may be atol + rtol * |expected| */
};

struct nb_bench_options {
    nb_number_ flops, bytes; /* of the work done once */
    nb_number_ flush;        /* false leaves the L2 cache as the last sample left it */
    nb_number_ fp64;         /* true if the flops are in double precision */
    void *stream;            /* a cudaStream_t that the work goes to */
};

/* A mismatch fails the cell once the program has ended. Until then it only returns false. */
inline bool nb_check(nb_numbers got, nb_numbers expected, long long count,
                     nb_check_options options = nb_check_options())
{
    return nb_compare_(got, expected, count, options.rtol.nb_value, options.atol.nb_value);
}

/* Two whole containers. */
template <class nb_one, class nb_other,
          class = decltype(std::declval<nb_one>().size() + std::declval<nb_other>().size())>
bool nb_check(const nb_one &got, const nb_other &expected,
              nb_check_options options = nb_check_options())
{
    nb_numbers nb_got(got), nb_expected(expected);

    if (nb_got.nb_held != nb_expected.nb_held)
        return nb_settle_check_(false, "the two arrays have different sizes.");
    return nb_check(nb_got, nb_expected, nb_got.nb_held / nb_channels_of_(nb_got, nb_expected),
                    options);
}

/* Two single numbers. */
template <class nb_one, class nb_other>
typename std::enable_if<std::is_arithmetic<nb_one>::value && std::is_arithmetic<nb_other>::value,
                        bool>::type
nb_check(nb_one got, nb_other expected, nb_check_options options = nb_check_options())
{
    return nb_check(&got, &expected, 1, options);
}

/* Calls `work` many times, and returns the median of its time on the device, in seconds. */
template <class nb_work>
double nb_bench(const char *name, nb_work &&work, nb_bench_options options = nb_bench_options())
{
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
    options.stream = options.stream ? options.stream : cudaStreamPerThread;
#endif
    nb_timing_ nb_timing(name,
                         NB_MEASURE_(jc_timer_begin)(options.stream, options.flush.nb_value != 0,
                                                     options.flops.nb_value, options.bytes.nb_value,
                                                     options.fp64.nb_value > 0));

    while (nb_timing.nb_wants_work())
        work();
    return nb_timing.nb_finish();
}

template <class nb_text, class nb_work, class = decltype(std::declval<nb_text>().c_str())>
double nb_bench(const nb_text &name, nb_work &&work, nb_bench_options options = nb_bench_options())
{
    return nb_bench(name.c_str(), work, options);
}

struct nb_series {
    const char *name;
    nb_numbers x; /* NULL for 0, 1, 2... */
    nb_numbers y;
    long long count;
};

inline void nb_add_options_(nb_drawing_ &nb_drawing, const nb_options &nb_chosen)
{
    nb_drawing.add_text("title", nb_chosen.title);
    nb_drawing.add_text("x_label", nb_chosen.x_label);
    nb_drawing.add_text("y_label", nb_chosen.y_label);
    nb_drawing.add_number("log_x", nb_chosen.log_x);
    nb_drawing.add_number("log_y", nb_chosen.log_y);
    nb_drawing.add_number("min", nb_chosen.min);
    nb_drawing.add_number("max", nb_chosen.max);
    nb_drawing.add_text("id", nb_chosen.id);
}

/*
 * Rows of pixels from the top, of 1, 3 (RGB) or 4 (RGBA) channels. Colours run to 255 in integers
 * and to 1 in floating point. One channel of unsigned char is grey; of another type, a colour
 * scale.
 */
inline void nb_image(nb_numbers pixels, long long width, long long height, int channels,
                     nb_options options = nb_options())
{
    nb_drawing_ drawing("nb_image");

    nb_add_options_(drawing, options);
    drawing.add_number("channels", channels);
    if (channels == 1 || channels == 3 || channels == 4)
        drawing.add_grid(pixels, height, width, channels);
    else
        drawing.refuse("a pixel has 1, 3 or 4 channels");
    drawing.send();
}

inline void nb_image(nb_numbers pixels, long long width, long long height,
                     nb_options options = nb_options())
{
    nb_image(pixels, width, height, pixels.channels, options);
}

/* What nb_load gives knows its size and its channels. */
template <class nb_type>
void nb_image(const nb_array<nb_type> &nb_loaded, nb_options nb_chosen = nb_options())
{
    nb_image(nb_loaded.data(), nb_loaded.width, nb_loaded.height, nb_loaded.channels, nb_chosen);
}

template <class nb_type>
void nb_image(const nb_array<nb_type> &nb_loaded, long long nb_width, long long nb_height,
              nb_options nb_chosen = nb_options())
{
    nb_image(nb_loaded.data(), nb_width, nb_height, nb_loaded.channels, nb_chosen);
}

/* A row-major matrix: its numbers if it is small, or else a heat map. */
inline void nb_matrix(nb_numbers values, long long rows, long long columns,
                      nb_options options = nb_options())
{
    nb_drawing_ drawing("nb_matrix");

    nb_add_options_(drawing, options);
    drawing.add_grid(values, rows, columns, 1);
    drawing.send();
}

/* Several lines with a legend. A NaN leaves a gap. */
inline void nb_plot(const nb_series *series, int series_count, nb_options options = nb_options())
{
    nb_drawing_ drawing("nb_plot");

    nb_add_options_(drawing, options);
    if (series_count < 0 || series_count > 64 || (series_count && !series))
        drawing.refuse("it takes an array of up to 64 series");
    for (int index = 0; index < series_count && !drawing.is_refused(); index++) {
        drawing.add_text("name", series[index].name);
        drawing.add_array("x", series[index].x, series[index].x.data ? series[index].count : 0);
        drawing.add_array("y", series[index].y, series[index].count);
    }
    drawing.send();
}

inline void nb_plot(nb_numbers x, nb_numbers y, long long count, nb_options options = nb_options())
{
    nb_series series = {NULL, x, y, count};

    nb_plot(&series, 1, options);
}

inline void nb_plot(nb_numbers y, long long count, nb_options options = nb_options())
{
    nb_plot(nb_numbers(), y, count, options);
}

/* Horizontal bars, so `x_label` and `log_x` apply to the values. `labels` may be NULL. */
inline void nb_bars(const char *const *labels, nb_numbers values, long long count,
                    nb_options options = nb_options())
{
    nb_drawing_ drawing("nb_bars");

    nb_add_options_(drawing, options);
    drawing.add_array("values", values, count);
    drawing.add_labels("row", labels, count);
    drawing.send();
}

/* Upright bins that count the values. `min` and `max` give their range; 0 bins are chosen to suit.
 */
inline void nb_histogram(nb_numbers values, long long count, int bins,
                         nb_options options = nb_options())
{
    nb_drawing_ drawing("nb_histogram");

    nb_add_options_(drawing, options);
    drawing.add_number("bins", bins);
    if (bins < 0 || bins > 1000)
        drawing.refuse("it takes from 1 to 1,000 bins");
    drawing.add_array("values", values, count);
    drawing.send();
}

inline void nb_histogram(nb_numbers values, long long count, nb_options options = nb_options())
{
    nb_histogram(values, count, 0, options);
}

template <class nb_type, class = decltype(std::declval<nb_type>().size())>
void nb_histogram(const nb_type &container, nb_options options = nb_options())
{
    nb_histogram(container, nb_numbers(container).nb_held, 0, options);
}

/* Row-major numbers with a heading for each column and a label for each row. Either may be NULL. */
inline void nb_table(const char *const *headings, const char *const *labels, nb_numbers values,
                     long long rows, long long columns, nb_options options = nb_options())
{
    nb_drawing_ drawing("nb_table");

    nb_add_options_(drawing, options);
    drawing.add_grid(values, rows, columns, 1);
    drawing.add_labels("column", headings, columns);
    drawing.add_labels("row", labels, rows);
    drawing.send();
}

/* Text alone is shown as it is. With further arguments it is a format, as for printf. */
template <class... nb_types> void nb_markdown(const char *text, nb_types... arguments)
{
    nb_send_text_("nb_markdown", text, nb_printable_(arguments)...);
}

template <class... nb_types> void nb_html(const char *text, nb_types... arguments)
{
    nb_send_text_("nb_html", text, nb_printable_(arguments)...);
}

/* One bar for each label, which moves in place. Cheap enough to call in every turn of a loop. */
inline void nb_progress(double done, double total, const char *label = NULL)
{
    if (!nb_progress_is_due_(label ? label : "", done >= total))
        return;

    nb_drawing_ drawing("nb_progress");
    drawing.add_text("title", label);
    drawing.add_number("done", done);
    drawing.add_number("total", total);
    drawing.send();
}

#endif
