/* mma_sync. One lane does the whole warp's product, and rounds as an H100's tensor cores do. */
#include "cpu/include/jc/fragment.h"

#include "cpu/include/jc/library.h"
#include "cpu/libs/blas/element.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum {
    LANES = 32,
    MOST_ELEMENTS = 512,
    STRIP = 8,      /* every shape has a multiple of this many columns */
    KEPT_BITS = 25, /* places that a term keeps below the largest term's exponent */

    /* Stand-in exponents: a zero never decides a sum's scale, and an infinity or NaN always does.
     */
    ZERO_EXPONENT = -400,
    SPECIAL_EXPONENT = 900,
    LARGEST_EXPONENT = 300
};

/* In row-major order. */
struct tile {
    int rows, columns;
    double values[MOST_ELEMENTS];
    short exponents[MOST_ELEMENTS];
};

/* What each lane passed to jc_fragment_multiply(). */
struct warp {
    const struct jc_fragment_shape *shapes;
    const void *const *elements[LANES];
};

static int columns_of(const struct jc_fragment_shape *shape)
{
    return shape->by_columns ? shape->lines : shape->length;
}

static int index_of(const struct jc_fragment_shape *shape, int lane, int element)
{
    struct jc_fragment_place place = jc_fragment_place_of(*shape, lane, element);

    return place.row * columns_of(shape) + place.column;
}

/* Moves a tile from the lanes, or for operand D to them. A place is the sum of a part that depends
 * on the lane and one that depends on the element. */
static void exchange(const struct warp *warp, int operand, struct tile *tile)
{
    const struct jc_fragment_shape *shape = &warp->shapes[operand];
    int along = index_of(shape, 1, 0);
    int across = index_of(shape, 4, 0);

    tile->columns = columns_of(shape);
    tile->rows = shape->lines * shape->length / tile->columns;
    for (int element = 0; element < tile->rows * tile->columns / LANES; element++) {
        double *first = tile->values + index_of(shape, 0, element);
        for (int lane = 0; lane < LANES; lane++) {
            double *value = first + lane / 4 * across + lane % 4 * along;
            if (operand == JC_MMA_D)
                jc_element_store(shape->type, (void *)warp->elements[lane][operand], element,
                                 *value);
            else
                *value = jc_element_load(shape->type, warp->elements[lane][operand], element);
        }
    }
}

static void multiply_exactly(const struct tile *a, const struct tile *b, struct tile *c,
                             bool saturate)
{
    for (int i = 0; i < c->rows * c->columns; i++) {
        const double *row = a->values + i / c->columns * a->columns;
        const double *column = b->values + i % c->columns;
        double sum = c->values[i];

        for (int k = 0; k < a->columns; k++)
            sum = fma(row[k], column[k * b->columns], sum);
        c->values[i] = saturate ? fmin(fmax(sum, INT_MIN), INT_MAX) : sum;
    }
}

static short exponent_of(double value, int least)
{
    int exponent = (int)(jc_double_bits(fabs(value)) >> 52) - 1023;

    if (value == 0)
        return ZERO_EXPONENT;
    if (exponent > LARGEST_EXPONENT)
        return SPECIAL_EXPONENT;
    return (short)(exponent < least ? least : exponent);
}

static float clear_bits(float value, unsigned bits)
{
    unsigned word;

    memcpy(&word, &value, sizeof word);
    word &= ~bits;
    memcpy(&value, &word, sizeof word);
    return value;
}

/* Operands of float are tf32, whose last 13 bits are ignored. */
static void prepare(struct tile *tile, cudaDataType type)
{
    for (int i = 0; i < tile->rows * tile->columns; i++) {
        if (type == CUDA_R_32F)
            tile->values[i] = clear_bits((float)tile->values[i], 0x1fff);
        tile->exponents[i] = exponent_of(tile->values[i], type == CUDA_R_16F ? -14 : -126);
    }
}

/* A GPU's only NaN has every bit set but the sign. */
static double truncate_to_float(double value)
{
    short exponent = exponent_of(value, -126);

    if (exponent == SPECIAL_EXPONENT)
        return isnan(value) ? __builtin_nanf("0x3fffff") : value;
    return (double)(int)(value * jc_power_of_two(23 - exponent)) * jc_power_of_two(exponent - 23);
}

/* One step of a tensor core, for a strip of sums: `count` exact products and the old sum are cut to
 * a common last place and added. `a_first` and `b_first` index the first factors. */
static void accumulate(const struct tile *a, int a_first, const struct tile *b, int b_first,
                       int count, double sums[STRIP])
{
    short largest[STRIP];
    double scales[STRIP];
    double plain[STRIP] = {0};
    int totals[STRIP] = {0};

    for (int j = 0; j < STRIP; j++)
        largest[j] = exponent_of(sums[j], -126);
    for (int k = 0; k < count; k++) {
        const short *exponents = b->exponents + b_first + k * b->columns;
        for (int j = 0; j < STRIP; j++) {
            short exponent = (short)(a->exponents[a_first + k] + exponents[j]);
            largest[j] = (short)(exponent > largest[j] ? exponent : largest[j]);
        }
    }

    for (int j = 0; j < STRIP; j++)
        scales[j] = largest[j] > LARGEST_EXPONENT ? 0 : jc_power_of_two(KEPT_BITS - largest[j]);
    for (int k = 0; k < count; k++) {
        const double *values = b->values + b_first + k * b->columns;
        for (int j = 0; j < STRIP; j++) {
            double product = a->values[a_first + k] * values[j];
            plain[j] += product;
            /* An infinity or NaN has no integer. */
            product = scales[j] == 0 ? 0 : product;
            totals[j] = (int)((unsigned)totals[j] + (unsigned)(int)(product * scales[j]));
        }
    }

    for (int j = 0; j < STRIP; j++) {
        if (scales[j] == 0)
            sums[j] += plain[j];
        else
            sums[j] = ((double)totals[j] + (int)(sums[j] * scales[j])) / scales[j];
    }
}

static void multiply_floats(const struct jc_fragment_shape *shapes, struct tile *a, struct tile *b,
                            struct tile *c)
{
    /* wmma's tf32, whose B has 16 columns, takes two steps. An mma instruction is always one. */
    int step = shapes[JC_MMA_A].type == CUDA_R_32F && b->columns == 16 ? 4 : a->columns;
    bool sums_halves = shapes[JC_MMA_C].type == CUDA_R_16F && shapes[JC_MMA_D].type == CUDA_R_16F;

    prepare(a, shapes[JC_MMA_A].type);
    prepare(b, shapes[JC_MMA_B].type);
    for (int first = 0; first < c->rows * c->columns; first += STRIP) {
        double *sums = c->values + first;
        for (int k = 0; k < a->columns; k += step) {
            accumulate(a, first / c->columns * a->columns + k, b,
                       k * b->columns + first % c->columns, step, sums);
            for (int j = 0; j < STRIP && !sums_halves; j++)
                sums[j] = truncate_to_float(sums[j]);
        }
    }
}

static void multiply(const struct warp *warp, bool saturate)
{
    /* Too large for a thread's small stack. Nothing here lets another thread run. */
    static __thread struct tile a, b, c;
    cudaDataType result = warp->shapes[JC_MMA_D].type;

    exchange(warp, JC_MMA_A, &a);
    exchange(warp, JC_MMA_B, &b);
    exchange(warp, JC_MMA_C, &c);
    if (result == CUDA_R_32I || result == CUDA_R_64F)
        multiply_exactly(&a, &b, &c, saturate && result == CUDA_R_32I);
    else
        multiply_floats(warp->shapes, &a, &b, &c);
    exchange(warp, JC_MMA_D, &c);
}

void jc_fragment_multiply(const struct jc_fragment_shape shapes[JC_MMA_OPERANDS],
                          const void *const elements[JC_MMA_OPERANDS], bool saturate)
{
    struct warp warp;
    unsigned lanes = jc_warp_gather(~0U, (const void *)&elements, sizeof warp.elements[0],
                                    (void *)warp.elements);

    if (lanes != ~0U)
        jc_kernel_fault(cudaErrorIllegalInstruction,
                        "mma_sync needs all 32 lanes of a warp, and %d called it",
                        __builtin_popcount(lanes));
    warp.shapes = shapes;
    if (jc_lane() == 0)
        multiply(&warp, saturate);
    jc_warp_sync(~0U);
}
