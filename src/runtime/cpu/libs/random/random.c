/* Seeding and skipping ahead for the generators of jc/random.h. A linear generator skips by powers
 * of its step matrix, which are computed on first use. */
#include "cpu/include/jc/random.h"

#include <pthread.h>
#include <string.h>

enum { COUNT_BITS = 64, XORWOW_WORDS = 5, XORWOW_BITS = 32 * XORWOW_WORDS };

/* Padded, so that the compiler can work on it in whole vector registers. */
struct bit_vector {
    unsigned words[8];
};

/* A matrix over GF(2), as the image of each value of each four bits of its argument. */
struct bit_matrix {
    struct bit_vector images[XORWOW_BITS / 4][16];
};

static struct bit_matrix xorwow_powers[JC_XORWOW_SEQUENCE + COUNT_BITS];

static void bit_vector_add(struct bit_vector *restrict sum, const struct bit_vector *restrict term)
{
    for (int i = 0; i < 8; i++)
        sum->words[i] ^= term->words[i];
}

static struct bit_vector bit_matrix_apply(const struct bit_matrix *matrix, struct bit_vector vector)
{
    struct bit_vector image = {{0}};

    for (int word = 0; word < XORWOW_WORDS; word++) {
        unsigned rest = vector.words[word];
        for (int nibble = 0; nibble < 8; nibble++, rest >>= 4)
            bit_vector_add(&image, &matrix->images[8 * word + nibble][rest & 15]);
    }
    return image;
}

/* Where 2^doublings steps take one bit of the state, given the matrices for fewer doublings. */
static struct bit_vector xorwow_image(int bit, int doublings)
{
    struct bit_vector vector = {{0}};

    vector.words[bit / 32] = 1U << bit % 32;
    if (doublings > 0) {
        const struct bit_matrix *half_way = &xorwow_powers[doublings - 1];
        return bit_matrix_apply(half_way, bit_matrix_apply(half_way, vector));
    }

    curandStateXORWOW_t state = {0};
    memcpy(state.v, vector.words, sizeof state.v);
    jc_xorwow_next(&state);
    memcpy(vector.words, state.v, sizeof state.v);
    return vector;
}

static void compute_xorwow_powers(void)
{
    for (int doublings = 0; doublings < JC_XORWOW_SEQUENCE + COUNT_BITS; doublings++) {
        for (int bit = 0; bit < XORWOW_BITS; bit++) {
            struct bit_vector image = xorwow_image(bit, doublings);
            for (int value = 0; value < 16; value++)
                if (value >> bit % 4 & 1)
                    bit_vector_add(&xorwow_powers[doublings].images[bit / 4][value], &image);
        }
    }
}

curandStateXORWOW_t jc_xorwow_seeded(unsigned long long seed)
{
    unsigned low = ((unsigned)seed ^ 0xaad26b49U) * 1099087573U;
    unsigned high = ((unsigned)(seed >> 32) ^ 0xf7dcefddU) * 2591861531U;

    return (curandStateXORWOW_t){
        .d = 6615241 + low + high,
        .v = {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low},
    };
}

curandStateXORWOW_t jc_xorwow_skipped(curandStateXORWOW_t state, unsigned long long count,
                                      int doublings)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct bit_vector vector = {{0}};

    if (count == 0)
        return state;
    pthread_once(&once, compute_xorwow_powers);

    if (doublings < 32)
        state.d += JC_XORWOW_STEP * (unsigned)(count << doublings);
    memcpy(vector.words, state.v, sizeof state.v);
    for (; count; count &= count - 1)
        vector = bit_matrix_apply(&xorwow_powers[doublings + __builtin_ctzll(count)], vector);
    memcpy(state.v, vector.words, sizeof state.v);
    return state;
}

curandStatePhilox4_32_10_t jc_philox_seeded(unsigned long long seed)
{
    curandStatePhilox4_32_10_t state = {.key = {(unsigned)seed, (unsigned)(seed >> 32)}};

    state.output = jc_philox_block(state.ctr, state.key);
    return state;
}

curandStatePhilox4_32_10_t jc_philox_skipped(curandStatePhilox4_32_10_t state,
                                             unsigned long long count, int doublings)
{
    __uint128_t counter; /* the words of ctr, least significant first */

    if (count == 0)
        return state;

    memcpy(&counter, &state.ctr, sizeof counter);
    if (doublings == 0) {
        counter += ((__uint128_t)count + state.STATE) / 4;
        state.STATE = (unsigned)((count + state.STATE) % 4);
    } else {
        counter += (__uint128_t)count << (doublings - 2);
    }
    memcpy(&state.ctr, &counter, sizeof counter);
    state.output = jc_philox_block(state.ctr, state.key);
    return state;
}

/* The step matrices of MRG32k3a's two recurrences, by columns. */
struct mrg_matrices {
    unsigned first[3][3];
    unsigned second[3][3];
};

static struct mrg_matrices mrg_powers[JC_MRG_SEQUENCE + COUNT_BITS];

static inline void modular_apply(unsigned columns[3][3], unsigned vector[3],
                                 unsigned long long modulus)
{
    unsigned long long sums[3] = {0};

    for (int column = 0; column < 3; column++)
        for (int row = 0; row < 3; row++)
            sums[row] += (unsigned long long)columns[column][row] * vector[column] % modulus;
    for (int row = 0; row < 3; row++)
        vector[row] = (unsigned)(sums[row] % modulus);
}

static void mrg_apply(int doublings, unsigned first[3], unsigned second[3])
{
    modular_apply(mrg_powers[doublings].first, first, JC_MRG_MODULUS_1);
    modular_apply(mrg_powers[doublings].second, second, JC_MRG_MODULUS_2);
}

static void compute_mrg_powers(void)
{
    for (int column = 0; column < 3; column++) {
        curandStateMRG32k3a_t state = {0};

        state.s1[column] = state.s2[column] = 1;
        jc_mrg_next(&state);
        memcpy(mrg_powers[0].first[column], state.s1, sizeof state.s1);
        memcpy(mrg_powers[0].second[column], state.s2, sizeof state.s2);
    }
    for (int doublings = 1; doublings < JC_MRG_SEQUENCE + COUNT_BITS; doublings++) {
        struct mrg_matrices *square = &mrg_powers[doublings];

        *square = mrg_powers[doublings - 1];
        for (int column = 0; column < 3; column++)
            mrg_apply(doublings - 1, square->first[column], square->second[column]);
    }
}

curandStateMRG32k3a_t jc_mrg_seeded(unsigned long long seed)
{
    unsigned long long low = seed ? (unsigned)seed ^ 0x55555555U : 1;
    unsigned long long high = seed ? (seed >> 32) ^ 0xaaaaaaaaU : 1;
    curandStateMRG32k3a_t state = {0};

    for (int i = 0; i < 3; i++) {
        state.s1[i] = (unsigned)(12345 * (i == 1 ? high : low) % JC_MRG_MODULUS_1);
        state.s2[i] = (unsigned)(12345 * (i == 1 ? low : high) % JC_MRG_MODULUS_2);
    }
    return state;
}

curandStateMRG32k3a_t jc_mrg_skipped(curandStateMRG32k3a_t state, unsigned long long count,
                                     int doublings)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, compute_mrg_powers);
    for (; count; count &= count - 1)
        mrg_apply(doublings + __builtin_ctzll(count), state.s1, state.s2);
    return state;
}
