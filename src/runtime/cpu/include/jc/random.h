/* The three generators behind cuRAND's device and host API: Marsaglia's XORWOW, Philox4x32-10 of
 * Salmon et al., and L'Ecuyer's MRG32k3a; and their and Sobol's distributions. Valid as C and C++.
 */
#ifndef JC_RANDOM_H
#define JC_RANDOM_H

#include "../vector_types.h"

#include <math.h>

/* The boxmuller members keep the second of a pair of normal numbers for the next call. */
typedef struct curandStateXORWOW {
    unsigned d, v[5];
    int boxmuller_flag, boxmuller_flag_double;
    float boxmuller_extra;
    double boxmuller_extra_double;
} curandStateXORWOW_t;

typedef struct curandStatePhilox4_32_10 {
    uint4 ctr, output;
    uint2 key;
    unsigned STATE; /* how many words of `output` have been used */
    int boxmuller_flag, boxmuller_flag_double;
    float boxmuller_extra;
    double boxmuller_extra_double;
} curandStatePhilox4_32_10_t;

typedef struct curandStateMRG32k3a {
    unsigned s1[3], s2[3];
    int boxmuller_flag, boxmuller_flag_double;
    float boxmuller_extra;
    double boxmuller_extra_double;
} curandStateMRG32k3a_t;

#define JC_XORWOW_STEP 362437u
#define JC_MRG_MODULUS_1 4294967087ull
#define JC_MRG_MODULUS_2 4294944443ull

/* Streams that do not overlap start this many doublings apart. */
enum {
    JC_XORWOW_SEQUENCE = 67,
    JC_PHILOX_SEQUENCE = 66,
    JC_MRG_SUBSEQUENCE = 76,
    JC_MRG_SEQUENCE = 127
};

#ifdef __cplusplus
extern "C" {
#endif

/* States go by value, so that the checks see the caller's own reads and writes of them. */
curandStateXORWOW_t jc_xorwow_seeded(unsigned long long seed);
curandStatePhilox4_32_10_t jc_philox_seeded(unsigned long long seed);
curandStateMRG32k3a_t jc_mrg_seeded(unsigned long long seed);

/* Each skips count * 2^doublings numbers; `doublings` is 0 or one of the constants above. */
curandStateXORWOW_t jc_xorwow_skipped(curandStateXORWOW_t state, unsigned long long count,
                                      int doublings);
curandStatePhilox4_32_10_t jc_philox_skipped(curandStatePhilox4_32_10_t state,
                                             unsigned long long count, int doublings);
curandStateMRG32k3a_t jc_mrg_skipped(curandStateMRG32k3a_t state, unsigned long long count,
                                     int doublings);

/* These and the other jc_quasi functions take a word of a Sobol sequence, of 32 or 64 bits. */
float jc_quasi_normal_float(unsigned long long word, int bits);
double jc_quasi_normal_double(unsigned long long word, int bits);
unsigned jc_quasi_poisson(unsigned long long word, int bits, double mean);

#ifdef __cplusplus
}
#endif

static inline unsigned jc_xorwow_next(curandStateXORWOW_t *state)
{
    unsigned oldest = state->v[0] ^ state->v[0] >> 2;
    unsigned newest = state->v[4];

    state->v[0] = state->v[1];
    state->v[1] = state->v[2];
    state->v[2] = state->v[3];
    state->v[3] = newest;
    state->v[4] = newest ^ newest << 4 ^ oldest ^ oldest << 1;
    state->d += JC_XORWOW_STEP;
    return state->v[4] + state->d;
}

static inline uint4 jc_philox_block(uint4 counter, uint2 key)
{
    for (int round = 0; round < 10; round++) {
        unsigned long long first = 0xd2511f53ull * counter.x;
        unsigned long long second = 0xcd9e8d57ull * counter.z;

        counter.x = (unsigned)(second >> 32) ^ counter.y ^ key.x;
        counter.y = (unsigned)second;
        counter.z = (unsigned)(first >> 32) ^ counter.w ^ key.y;
        counter.w = (unsigned)first;
        key.x += 0x9e3779b9u;
        key.y += 0xbb67ae85u;
    }
    return counter;
}

static inline unsigned jc_philox_next(curandStatePhilox4_32_10_t *state)
{
    const unsigned words[] = {state->output.x, state->output.y, state->output.z, state->output.w};
    unsigned word = words[state->STATE & 3];

    if (++state->STATE == 4) {
        if (!++state->ctr.x && !++state->ctr.y && !++state->ctr.z)
            ++state->ctr.w;
        state->output = jc_philox_block(state->ctr, state->key);
        state->STATE = 0;
    }
    return word;
}

/* From 1 to JC_MRG_MODULUS_1. */
static inline unsigned jc_mrg_next(curandStateMRG32k3a_t *state)
{
    unsigned long long first =
        (1403580ull * state->s1[1] + 810728 * (JC_MRG_MODULUS_1 - state->s1[0])) % JC_MRG_MODULUS_1;
    unsigned long long second =
        (527612ull * state->s2[2] + 1370589 * (JC_MRG_MODULUS_2 - state->s2[0])) % JC_MRG_MODULUS_2;

    state->s1[0] = state->s1[1];
    state->s1[1] = state->s1[2];
    state->s1[2] = (unsigned)first;
    state->s2[0] = state->s2[1];
    state->s2[1] = state->s2[2];
    state->s2[2] = (unsigned)second;
    return (unsigned)(first > second ? first - second : first + JC_MRG_MODULUS_1 - second);
}

/* Stretches jc_mrg_next() over all 32 bits. */
static inline unsigned jc_mrg_word(unsigned number)
{
    return (unsigned)(number * 1.000000048662);
}

/* These five give a number in (0, 1]. */
static inline double jc_mrg_unit(unsigned number)
{
    return number * 2.3283065498378288e-10;
}

static inline float jc_unit_float(unsigned word)
{
    return ((float)word + 0.5f) / 4294967296.0f;
}

static inline double jc_unit_double(unsigned low, unsigned high)
{
    return ((double)(low ^ (unsigned long long)high << 21) + 0.5) / 9007199254740992.0;
}

static inline float jc_quasi_float(unsigned long long word, int bits)
{
    return jc_unit_float((unsigned)(word >> (bits - 32)));
}

static inline double jc_quasi_double(unsigned long long word, int bits)
{
    return bits == 32 ? ((double)word + 1) / 4294967296.0
                      : ((double)(word >> 11) + 0.5) / 9007199254740992.0;
}

/* The Box-Muller transform: two normal numbers from two uniform ones. */
static inline float2 jc_normal_floats(float size, float turns)
{
    float radius = sqrtf(-2 * logf(size));
    float angle = turns * 6.2831855f;
    float2 pair = {sinf(angle) * radius, cosf(angle) * radius};

    return pair;
}

static inline double2 jc_normal_doubles(double size, double turns)
{
    double radius = sqrt(-2 * log(size));
    double angle = (turns - rint(turns)) * 6.283185307179586;
    double2 pair = {sin(angle) * radius, cos(angle) * radius};

    return pair;
}

#endif
