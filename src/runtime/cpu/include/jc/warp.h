/* Warp functions: synchronisation, votes, shuffles, matches and reductions. */
#ifndef JC_WARP_H
#define JC_WARP_H

#include "device.h"

namespace jc_cpu
{

template <class T> JC_INLINE uint64_t bits_of(T value)
{
    uint64_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof value);
    return bits;
}

/* Shuffles any trivially copyable value, eight bytes at a time. */
template <class T>
JC_INLINE T shuffle(unsigned mask, T value, jc_shuffle_mode mode, int operand, int width)
{
    for (size_t at = 0; at < sizeof(T); at += 8) {
        size_t size = sizeof(T) - at < 8 ? sizeof(T) - at : 8;
        uint64_t bits = 0;
        __builtin_memcpy(&bits, (char *)&value + at, size);
        bits = jc_shuffle(mask, bits, mode, operand, width);
        __builtin_memcpy((char *)&value + at, &bits, size);
    }
    return value;
}

} // namespace jc_cpu

#ifdef __CUDACC_DEBUG__
/* As for __syncthreads. */
extern "C" void __syncwarp(unsigned mask = 0xffffffff) __asm__("jc_warp_sync");
#else
JC_INLINE void __syncwarp(unsigned mask = 0xffffffff)
{
    jc_warp_sync(mask);
}
#endif
JC_INLINE unsigned __activemask()
{
    return jc_active_mask();
}
JC_INLINE unsigned __ballot_sync(unsigned mask, int predicate)
{
    return jc_ballot(mask, predicate);
}
JC_INLINE int __any_sync(unsigned mask, int predicate)
{
    return jc_ballot(mask, predicate) != 0;
}
JC_INLINE int __all_sync(unsigned mask, int predicate)
{
    return jc_ballot(mask, !predicate) == 0;
}

JC_INLINE int __uni_sync(unsigned mask, int predicate)
{
    int all;
    jc_match_all(mask, predicate != 0, &all);
    return all;
}

#define JC_SHUFFLE(name, T, Operand, mode)                                                         \
    JC_INLINE T name(unsigned mask, T value, Operand operand, int width = 32)                      \
    {                                                                                              \
        return jc_cpu::shuffle(mask, value, mode, (int)operand, width);                            \
    }

#define JC_WARP_EXCHANGES(T)                                                                       \
    JC_SHUFFLE(__shfl_sync, T, int, JC_SHUFFLE_INDEX)                                              \
    JC_SHUFFLE(__shfl_up_sync, T, unsigned, JC_SHUFFLE_UP)                                         \
    JC_SHUFFLE(__shfl_down_sync, T, unsigned, JC_SHUFFLE_DOWN)                                     \
    JC_SHUFFLE(__shfl_xor_sync, T, int, JC_SHUFFLE_XOR)                                            \
    JC_INLINE unsigned __match_any_sync(unsigned mask, T value)                                    \
    {                                                                                              \
        return jc_match_any(mask, jc_cpu::bits_of(value));                                         \
    }                                                                                              \
    JC_INLINE unsigned __match_all_sync(unsigned mask, T value, int *predicate)                    \
    {                                                                                              \
        int all;                                                                                   \
        unsigned lanes = jc_match_all(mask, jc_cpu::bits_of(value), &all);                         \
        *predicate = all;                                                                          \
        return lanes;                                                                              \
    }

JC_WARP_EXCHANGES(int)
JC_WARP_EXCHANGES(unsigned)
JC_WARP_EXCHANGES(long)
JC_WARP_EXCHANGES(unsigned long)
JC_WARP_EXCHANGES(long long)
JC_WARP_EXCHANGES(unsigned long long)
JC_WARP_EXCHANGES(float)
JC_WARP_EXCHANGES(double)

#define JC_WARP_REDUCE(name, T, operation)                                                         \
    JC_INLINE T name(unsigned mask, T value)                                                       \
    {                                                                                              \
        return (T)jc_warp_reduce(mask, (uint32_t)value, JC_ATOMIC_##operation);                    \
    }

JC_WARP_REDUCE(__reduce_add_sync, int, ADD)
JC_WARP_REDUCE(__reduce_add_sync, unsigned, ADD)
JC_WARP_REDUCE(__reduce_min_sync, int, MIN_SIGNED)
JC_WARP_REDUCE(__reduce_min_sync, unsigned, MIN)
JC_WARP_REDUCE(__reduce_max_sync, int, MAX_SIGNED)
JC_WARP_REDUCE(__reduce_max_sync, unsigned, MAX)
JC_WARP_REDUCE(__reduce_and_sync, unsigned, AND)
JC_WARP_REDUCE(__reduce_or_sync, unsigned, OR)
JC_WARP_REDUCE(__reduce_xor_sync, unsigned, XOR)

#undef JC_WARP_REDUCE
#undef JC_WARP_EXCHANGES
#undef JC_SHUFFLE

#endif
