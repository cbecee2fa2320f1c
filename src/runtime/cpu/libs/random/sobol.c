/* Makes Sobol's direction vectors from Joe and Kuo's initial numbers, and scrambles them. Words of
 * 32 bits are the upper halves of those of 64. */
#include "cpu/libs/random/sobol.h"

#include "common/library_status.h"
#include "cpu/include/curand.h"
#include "cpu/include/jc/library.h"
#include "cpu/util.h"

#include <pthread.h>
#include <stdint.h>

enum { BITS = 64 };

static const uint64_t TOP_BIT = 1ULL << (BITS - 1);

const unsigned char *jc_sobol_table;

/* Goes through the dimensions in order. scripts/pack_sobol.py describes the table's format. */
struct reader {
    bool is_scrambled;
    unsigned dimensions_read;
    size_t bits_read;
    int degree;
};

struct dimension {
    uint64_t vectors[BITS];
    uint64_t constant;
};

static uint64_t read_bits(struct reader *reader, int count)
{
    uint64_t value = 0;

    for (int i = 0; i < count; i++, reader->bits_read++)
        value |= (uint64_t)(jc_sobol_table[reader->bits_read / 8] >> reader->bits_read % 8 & 1)
                 << i;
    return value;
}

/* The initial numbers give the first vectors, and the polynomial's recurrence the rest. */
static void read_vectors(struct reader *reader, uint64_t vectors[BITS])
{
    int degree = reader->degree += (int)read_bits(reader, 1);
    uint64_t terms = read_bits(reader, degree - 1) << 1 | 1;

    for (int i = 0; i < degree; i++)
        vectors[i] = (read_bits(reader, i) << 1 | 1) << (BITS - 1 - i);
    for (int i = degree; i < BITS; i++) {
        vectors[i] = vectors[i - degree] >> degree;
        for (uint64_t rest = terms; rest; rest &= rest - 1)
            vectors[i] ^= vectors[i - degree + __builtin_ctzll(rest)];
    }
}

/* Steele, Lea and Flood's SplitMix64. */
static uint64_t next_random(uint64_t *state)
{
    uint64_t word = *state += 0x9e3779b97f4a7c15U;

    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9U;
    word = (word ^ word >> 27) * 0x94d049bb133111ebU;
    return word ^ word >> 31;
}

/* Matousek's random linear scrambling: each digit changes a random choice of the digits after it,
 * and a random constant is added. Both keep the sequence's even spread. */
static void scramble(struct dimension *dimension, uint64_t seed)
{
    uint64_t columns[BITS];

    dimension->constant = next_random(&seed);
    for (int i = 0; i < BITS; i++)
        columns[i] = (next_random(&seed) | TOP_BIT) >> (BITS - 1 - i);
    for (int i = 0; i < BITS; i++) {
        uint64_t product = 0;

        for (uint64_t rest = dimension->vectors[i]; rest; rest &= rest - 1)
            product ^= columns[__builtin_ctzll(rest)];
        dimension->vectors[i] = product;
    }
}

static struct dimension read_dimension(struct reader *reader)
{
    struct dimension dimension = {0};

    if (!jc_sobol_table)
        jc_cannot_run("Sobol's direction numbers are in the cuRAND library; add -lcurand to the "
                      "cell's options, or to the nvcc command that links");
    if (reader->dimensions_read++ > 0)
        read_vectors(reader, dimension.vectors);
    else
        for (int i = 0; i < BITS; i++)
            dimension.vectors[i] = TOP_BIT >> i;
    if (reader->is_scrambled)
        scramble(&dimension, reader->dimensions_read);
    return dimension;
}

void jc_sobol_each(struct jc_sobol sobol, unsigned long long first, size_t points,
                   void (*visit)(const void *data, size_t index, unsigned long long word),
                   const void *data)
{
    struct reader reader = {.is_scrambled = sobol.is_scrambled};
    int unused = BITS - sobol.bits;

    first &= UINT64_MAX >> unused;
    for (size_t i = 0; i < sobol.dimensions; i++) {
        struct dimension dimension = read_dimension(&reader);
        uint64_t word = dimension.constant;

        for (uint64_t gray = first ^ first >> 1; gray; gray &= gray - 1)
            word ^= dimension.vectors[__builtin_ctzll(gray)];
        for (size_t point = 0; point < points; point++) {
            visit(data, i * points + point, word >> unused);
            word ^= dimension.vectors[__builtin_ctzll(~(first + point) | TOP_BIT >> unused)];
        }
    }
}

typedef unsigned word32;
typedef unsigned long long word64;

/* What the API hands out. */
struct tables {
    curandDirectionVectors32_t vectors32[JC_SOBOL_DIMENSIONS];
    curandDirectionVectors64_t vectors64[JC_SOBOL_DIMENSIONS];
    word32 constants32[JC_SOBOL_DIMENSIONS];
    word64 constants64[JC_SOBOL_DIMENSIONS];
};

static struct tables *make_tables(bool is_scrambled)
{
    struct tables *tables = jc_calloc(1, sizeof *tables);
    struct reader reader = {.is_scrambled = is_scrambled};

    for (int i = 0; i < JC_SOBOL_DIMENSIONS; i++) {
        struct dimension dimension = read_dimension(&reader);

        for (int k = 0; k < BITS; k++)
            tables->vectors64[i][k] = dimension.vectors[k];
        for (int k = 0; k < 32; k++)
            tables->vectors32[i][k] = (unsigned)(dimension.vectors[k] >> 32);
        tables->constants64[i] = dimension.constant;
        tables->constants32[i] = (unsigned)(dimension.constant >> 32);
    }
    return tables;
}

static struct tables *tables_of(bool is_scrambled)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct tables *made[2];

    pthread_mutex_lock(&lock);
    if (!made[is_scrambled])
        made[is_scrambled] = make_tables(is_scrambled);
    pthread_mutex_unlock(&lock);
    return made[is_scrambled];
}

static curandStatus_t refuse(const char *call, const void *result)
{
    jc_library_failed(call, CURAND_STATUS_OUT_OF_RANGE, NULL,
                      result ? "that is not a set of vectors with this number of bits"
                             : "the first argument is null");
    return CURAND_STATUS_OUT_OF_RANGE;
}

#define DEFINE_GETTERS(bits)                                                                       \
    curandStatus_t curandGetDirectionVectors##bits(curandDirectionVectors##bits##_t *vectors[],    \
                                                   curandDirectionVectorSet_t set)                 \
    {                                                                                              \
        bool is_scrambled = set == CURAND_SCRAMBLED_DIRECTION_VECTORS_##bits##_JOEKUO6;            \
                                                                                                   \
        if (!vectors || (!is_scrambled && set != CURAND_DIRECTION_VECTORS_##bits##_JOEKUO6))       \
            return refuse(__func__, vectors);                                                      \
        *vectors = tables_of(is_scrambled)->vectors##bits;                                         \
        return CURAND_STATUS_SUCCESS;                                                              \
    }                                                                                              \
    curandStatus_t curandGetScrambleConstants##bits(word##bits *constants[])                       \
    {                                                                                              \
        if (!constants)                                                                            \
            return refuse(__func__, constants);                                                    \
        *constants = tables_of(true)->constants##bits;                                             \
        return CURAND_STATUS_SUCCESS;                                                              \
    }

DEFINE_GETTERS(32)
DEFINE_GETTERS(64)
