/* Part of curand_kernel.h: the device API for Sobol's sequences. */
#ifndef JC_SOBOL_H
#define JC_SOBOL_H

#include "random.h"

/* `x` is coordinate number `i`, and `c` is the scrambling constant or 0. */
template <class State, class Word> inline void jc_sobol_seek(State *state, Word index)
{
    Word word = state->c;

    for (Word gray = index ^ index >> 1; gray; gray &= gray - 1)
        word ^= state->direction_vectors[__builtin_ctzll(gray)];
    state->i = index;
    state->x = word;
}

template <class State, class Word>
inline void jc_sobol_start(const Word *vectors, Word constant, Word offset, State *state)
{
    for (unsigned k = 0; k < 8 * sizeof(Word); k++)
        state->direction_vectors[k] = vectors[k];
    state->c = constant;
    jc_sobol_seek(state, offset);
}

/* A template, because programs may name its argument. */
template <class Pointer, class = decltype(Pointer()->direction_vectors)>
inline void skipahead(unsigned long long count, Pointer state)
{
    jc_sobol_seek(state, (decltype(state->i))(state->i + count));
}

#define JC_SOBOL_NORMALS(State, bits, Real, precision)                                             \
    inline Real curand_normal##precision(State *state)                                             \
    {                                                                                              \
        return jc_quasi_normal_##Real(curand(state), bits);                                        \
    }                                                                                              \
    inline Real curand_log_normal##precision(State *state, Real mean, Real deviation)              \
    {                                                                                              \
        return exp(mean + deviation * curand_normal##precision(state));                            \
    }

#define JC_SOBOL_STATE(State, bits, Word)                                                          \
    typedef struct State {                                                                         \
        Word i, x, c, direction_vectors[bits];                                                     \
    } State##_t;                                                                                   \
    inline Word curand(State *state)                                                               \
    {                                                                                              \
        Word word = state->x;                                                                      \
        state->x ^= state->direction_vectors[__builtin_ctzll(~state->i++ | 1ull << (bits - 1))];   \
        return word;                                                                               \
    }                                                                                              \
    inline float curand_uniform(State *state)                                                      \
    {                                                                                              \
        return jc_quasi_float(curand(state), bits);                                                \
    }                                                                                              \
    inline double curand_uniform_double(State *state)                                              \
    {                                                                                              \
        return jc_quasi_double(curand(state), bits);                                               \
    }                                                                                              \
    inline unsigned curand_poisson(State *state, double mean)                                      \
    {                                                                                              \
        return jc_quasi_poisson(curand(state), bits, mean);                                        \
    }                                                                                              \
    JC_SOBOL_NORMALS(State, bits, float, )                                                         \
    JC_SOBOL_NORMALS(State, bits, double, _double)

#define JC_SOBOL_STATES(bits, Word)                                                                \
    JC_SOBOL_STATE(curandStateSobol##bits, bits, Word)                                             \
    JC_SOBOL_STATE(curandStateScrambledSobol##bits, bits, Word)                                    \
    inline void curand_init(Word vectors[], Word offset, curandStateSobol##bits *state)            \
    {                                                                                              \
        jc_sobol_start(vectors, (Word)0, offset, state);                                           \
    }                                                                                              \
    inline void curand_init(Word vectors[], Word constant, Word offset,                            \
                            curandStateScrambledSobol##bits *state)                                \
    {                                                                                              \
        jc_sobol_start(vectors, constant, offset, state);                                          \
    }

JC_SOBOL_STATES(32, unsigned)
JC_SOBOL_STATES(64, unsigned long long)

#undef JC_SOBOL_STATES
#undef JC_SOBOL_STATE
#undef JC_SOBOL_NORMALS

#endif
