/* cuRAND's device API for XORWOW, Philox4x32-10 and MRG32k3a. That for Sobol is in jc/sobol.h. */
#ifndef JC_CURAND_KERNEL_H
#define JC_CURAND_KERNEL_H

#include "curand.h"
#include "jc/library.h"
#include "jc/random.h"
#include "jc/sobol.h"

typedef curandStateXORWOW_t curandState, curandState_t;

/* The local copies make plain loads and stores of *state, which the checks can see. */
#define JC_SEEDING(State, name, doublings)                                                         \
    inline void curand_init(unsigned long long seed, unsigned long long subsequence,               \
                            unsigned long long offset, State *state)                               \
    {                                                                                              \
        State start = jc_##name##_skipped(jc_##name##_seeded(seed), subsequence, doublings);       \
        State skipped = jc_##name##_skipped(start, offset, 0);                                     \
        *state = skipped;                                                                          \
    }

#define JC_SKIP(function, State, name, doublings)                                                  \
    inline void function(unsigned long long count, State *state)                                   \
    {                                                                                              \
        State start = *state;                                                                      \
        State skipped = jc_##name##_skipped(start, count, doublings);                              \
        *state = skipped;                                                                          \
    }

JC_SEEDING(curandStateXORWOW_t, xorwow, JC_XORWOW_SEQUENCE)
JC_SKIP(skipahead, curandStateXORWOW_t, xorwow, 0)
JC_SKIP(skipahead_sequence, curandStateXORWOW_t, xorwow, JC_XORWOW_SEQUENCE)

JC_SEEDING(curandStatePhilox4_32_10_t, philox, JC_PHILOX_SEQUENCE)
JC_SKIP(skipahead, curandStatePhilox4_32_10_t, philox, 0)
JC_SKIP(skipahead_sequence, curandStatePhilox4_32_10_t, philox, JC_PHILOX_SEQUENCE)

JC_SEEDING(curandStateMRG32k3a_t, mrg, JC_MRG_SUBSEQUENCE)
JC_SKIP(skipahead, curandStateMRG32k3a_t, mrg, 0)
JC_SKIP(skipahead_subsequence, curandStateMRG32k3a_t, mrg, JC_MRG_SUBSEQUENCE)
JC_SKIP(skipahead_sequence, curandStateMRG32k3a_t, mrg, JC_MRG_SEQUENCE)

#undef JC_SKIP
#undef JC_SEEDING

inline unsigned curand(curandStateXORWOW_t *state)
{
    return jc_xorwow_next(state);
}
inline unsigned curand(curandStatePhilox4_32_10_t *state)
{
    return jc_philox_next(state);
}
inline unsigned curand(curandStateMRG32k3a_t *state)
{
    return jc_mrg_word(jc_mrg_next(state));
}

/* A double with all 53 bits random, where the generator can give one. */
template <class State> inline double jc_full_uniform(State *state)
{
    unsigned low = curand(state);

    return jc_unit_double(low, curand(state));
}

inline double jc_full_uniform(curandStateMRG32k3a_t *state)
{
    return jc_mrg_unit(jc_mrg_next(state));
}

inline float curand_uniform(curandStateXORWOW_t *state)
{
    return jc_unit_float(curand(state));
}
inline float curand_uniform(curandStatePhilox4_32_10_t *state)
{
    return jc_unit_float(curand(state));
}
inline float curand_uniform(curandStateMRG32k3a_t *state)
{
    return (float)jc_full_uniform(state);
}

inline double curand_uniform_double(curandStateXORWOW_t *state)
{
    return jc_full_uniform(state);
}
inline double curand_uniform_double(curandStateMRG32k3a_t *state)
{
    return jc_full_uniform(state);
}
inline double curand_uniform_double(curandStatePhilox4_32_10_t *state)
{
    return (curand(state) + 1.0) / 4294967296.0;
}

/* The second of a pair is kept for the next call, if that asks for the same distribution. */
#define JC_ONE_OF_PAIR(distribution, precision, draw)                                              \
    if (state->boxmuller_flag##precision == distribution) {                                        \
        state->boxmuller_flag##precision = 0;                                                      \
        return state->boxmuller_extra##precision;                                                  \
    }                                                                                              \
    auto pair = draw;                                                                              \
    state->boxmuller_flag##precision = distribution;                                               \
    state->boxmuller_extra##precision = pair.y;                                                    \
    return pair.x;

/* `precision` is empty or _double, as in the names of the functions and of the state's members. */
#define JC_NORMAL_FUNCTIONS(Real, precision, uniform)                                              \
    template <class State> inline Real##2 curand_normal2##precision(State *state)                  \
    {                                                                                              \
        Real size = uniform(state);                                                                \
        return jc_normal_##Real##s(size, uniform(state));                                          \
    }                                                                                              \
    template <class State>                                                                         \
    inline Real##2 curand_log_normal2##precision(State *state, Real mean, Real deviation)          \
    {                                                                                              \
        Real##2 pair = curand_normal2##precision(state);                                           \
        return {exp(mean + deviation * pair.x), exp(mean + deviation * pair.y)};                   \
    }                                                                                              \
    template <class State> inline Real curand_normal##precision(State *state)                      \
    {                                                                                              \
        JC_ONE_OF_PAIR(1, precision, curand_normal2##precision(state))                             \
    }                                                                                              \
    template <class State>                                                                         \
    inline Real curand_log_normal##precision(State *state, Real mean, Real deviation)              \
    {                                                                                              \
        JC_ONE_OF_PAIR(2, precision, curand_log_normal2##precision(state, mean, deviation))        \
    }                                                                                              \
    inline Real##4 curand_normal4##precision(curandStatePhilox4_32_10_t *state)                    \
    {                                                                                              \
        Real##2 first = curand_normal2##precision(state);                                          \
        Real##2 second = curand_normal2##precision(state);                                         \
        return {first.x, first.y, second.x, second.y};                                             \
    }                                                                                              \
    inline Real##4 curand_log_normal4##precision(curandStatePhilox4_32_10_t *state, Real mean,     \
                                                 Real deviation)                                   \
    {                                                                                              \
        Real##2 first = curand_log_normal2##precision(state, mean, deviation);                     \
        Real##2 second = curand_log_normal2##precision(state, mean, deviation);                    \
        return {first.x, first.y, second.x, second.y};                                             \
    }

JC_NORMAL_FUNCTIONS(float, , curand_uniform)
JC_NORMAL_FUNCTIONS(double, _double, jc_full_uniform)

#undef JC_NORMAL_FUNCTIONS
#undef JC_ONE_OF_PAIR

inline uint4 curand4(curandStatePhilox4_32_10_t *state)
{
    return {curand(state), curand(state), curand(state), curand(state)};
}

inline float4 curand_uniform4(curandStatePhilox4_32_10_t *state)
{
    return {curand_uniform(state), curand_uniform(state), curand_uniform(state),
            curand_uniform(state)};
}

inline double2 curand_uniform2_double(curandStatePhilox4_32_10_t *state)
{
    return {jc_full_uniform(state), jc_full_uniform(state)};
}

inline double4 curand_uniform4_double(curandStatePhilox4_32_10_t *state)
{
    return {jc_full_uniform(state), jc_full_uniform(state), jc_full_uniform(state),
            jc_full_uniform(state)};
}

inline uint4 curand_Philox4x32_10(uint4 counter, uint2 key)
{
    return jc_philox_block(counter, key);
}

/* Knuth's method for a small mean, and the normal approximation for a large one. In between, cuRAND
 * draws through approximations of its own, whose numbers cannot be reproduced. */
template <class State> inline unsigned curand_poisson(State *state, double mean)
{
    if (mean > 4000)
        return (unsigned)(sqrt(mean) * curand_normal_double(state) + mean + 0.5);
    if (mean >= 64)
        jc_unsupported("curand_poisson with a mean from 64 to 4000");

    unsigned count = 0;
    for (float product = expf((float)mean); (product *= curand_uniform(state)) > 1;)
        count++;
    return count;
}

inline uint4 curand_poisson4(curandStatePhilox4_32_10_t *state, double mean)
{
    if (mean > 4000) {
        double4 normal = curand_normal4_double(state);
        double deviation = sqrt(mean);
        return {(unsigned)(deviation * normal.x + mean + 0.5),
                (unsigned)(deviation * normal.y + mean + 0.5),
                (unsigned)(deviation * normal.z + mean + 0.5),
                (unsigned)(deviation * normal.w + mean + 0.5)};
    }
    return {curand_poisson(state, mean), curand_poisson(state, mean), curand_poisson(state, mean),
            curand_poisson(state, mean)};
}

#endif
