/* Hands lines of an array to the FFT library, in a length that it is fast for. */
#include "cpu/libs/fft/fourier.h"

#include "cpu/include/jc/fft_engine.h"
#include "cpu/util.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The library's time grows with a length's largest prime factor. */
enum { LARGEST_DIRECT_FACTOR = 53 };

const struct jc_fft_engine *jc_fft_engine;

/* A length with a large factor becomes a convolution with a chirp (Bluestein's method). */
struct transformer {
    void *tables;
    long length, padded;
    double complex *line, *spectrum; /* each of the padded length */
    double complex *chirp, *filter;  /* NULL for a length that needs no padding */
};

static long padded_length(long length)
{
    long rest = length, padded = 1;

    for (long factor = 2; factor <= LARGEST_DIRECT_FACTOR; factor++)
        while (rest % factor == 0)
            rest /= factor;
    if (rest == 1)
        return length;
    while (padded < 2 * length)
        padded *= 2;
    return padded;
}

static void make_chirp(struct transformer *with)
{
    with->chirp = jc_calloc((size_t)with->length, sizeof *with->chirp);
    with->filter = jc_calloc((size_t)with->padded, sizeof *with->filter);
    /* The square is reduced as an integer, since a large angle would lose its digits. */
    for (long i = 0, square = 0; i < with->length; i++) {
        with->chirp[i] = cexp(-I * M_PI * (double)square / (double)with->length);
        with->line[i] = with->line[i ? with->padded - i : 0] =
            conj(with->chirp[i]) / (double)with->padded;
        square = (square + 2 * i + 1) % (2 * with->length);
    }
    jc_fft_engine->forward(with->tables, with->filter, with->line, with->padded);
}

static void transform_line(const struct transformer *with, double complex *data, long step)
{
    double complex *line = with->line, *spectrum = with->spectrum;

    for (long i = 0; i < with->length; i++)
        line[i] = with->chirp ? data[i * step] * with->chirp[i] : data[i * step];
    memset(line + with->length, 0, (size_t)(with->padded - with->length) * sizeof *line);
    jc_fft_engine->forward(with->tables, spectrum, line, with->padded);
    if (with->chirp) {
        for (long i = 0; i < with->padded; i++)
            line[i] = conj(spectrum[i] * with->filter[i]);
        jc_fft_engine->forward(with->tables, spectrum, line, with->padded);
    }
    for (long i = 0; i < with->length; i++)
        data[i * step] = with->chirp ? conj(spectrum[i]) * with->chirp[i] : spectrum[i];
}

void jc_fourier_along(double complex *data, long outer, long length, long inner)
{
    if (length == 1)
        return;

    struct transformer with = {jc_fft_engine->open(), length, .padded = padded_length(length)};
    with.line = jc_calloc((size_t)with.padded, sizeof *with.line);
    with.spectrum = jc_calloc((size_t)with.padded, sizeof *with.spectrum);
    if (with.padded != length)
        make_chirp(&with);

    for (long block = 0; block < outer; block++)
        for (long column = 0; column < inner; column++)
            transform_line(&with, data + block * length * inner + column, inner);

    jc_fft_engine->close(with.tables);
    free(with.line);
    free(with.spectrum);
    free(with.chirp);
    free(with.filter);
}
