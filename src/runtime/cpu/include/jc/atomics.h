/* The atomic functions, in their device, block and system scopes, which are all one here. */
#ifndef JC_ATOMICS_H
#define JC_ATOMICS_H

#include "device.h"

namespace jc_cpu
{

JC_INLINE uint64_t result(uint64_t old)
{
#ifdef JC_CHECKED
    return jc_atomic_result(old);
#else
    return old;
#endif
}

template <class T> JC_INLINE T atomic(T *address, T value, jc_atomic_operation operation)
{
    if (sizeof(T) == 4) {
        uint32_t bits;
        __builtin_memcpy(&bits, &value, 4);
        bits = (uint32_t)result(jc_atomic32(address, bits, operation));
        __builtin_memcpy(&value, &bits, 4);
    } else {
        uint64_t bits = 0;
        __builtin_memcpy(&bits, &value, sizeof value);
        bits = result(jc_atomic64(address, bits, operation));
        __builtin_memcpy(&value, &bits, sizeof value);
    }
    return value;
}

/* float2 and float4 are added one element at a time, as on a GPU. */
template <class T> JC_INLINE T atomic_add_each(T *address, T value)
{
    float *values = &value.x;
    for (unsigned i = 0; i < sizeof(T) / sizeof(float); i++)
        values[i] = atomic(&address->x + i, values[i], JC_ATOMIC_ADD_FLOAT);
    return value;
}

} // namespace jc_cpu

#define JC_ATOMIC_AS(name, T, result)                                                              \
    JC_INLINE T name(T *address, T value)                                                          \
    {                                                                                              \
        return result;                                                                             \
    }                                                                                              \
    JC_INLINE T name##_block(T *address, T value)                                                  \
    {                                                                                              \
        return result;                                                                             \
    }                                                                                              \
    JC_INLINE T name##_system(T *address, T value)                                                 \
    {                                                                                              \
        return result;                                                                             \
    }

#define JC_ATOMIC(name, T, operation)                                                              \
    JC_ATOMIC_AS(name, T, jc_cpu::atomic(address, value, JC_ATOMIC_##operation))

#define JC_ATOMIC_BITS(name, operation)                                                            \
    JC_ATOMIC(name, int, operation)                                                                \
    JC_ATOMIC(name, unsigned, operation)                                                           \
    JC_ATOMIC(name, unsigned long long, operation)

#define JC_ATOMIC_ORDER(name, operation)                                                           \
    JC_ATOMIC(name, int, operation##_SIGNED)                                                       \
    JC_ATOMIC(name, long long, operation##_SIGNED)                                                 \
    JC_ATOMIC(name, unsigned, operation)                                                           \
    JC_ATOMIC(name, unsigned long long, operation)

#define JC_ATOMIC_CAS_AS(name, T)                                                                  \
    JC_INLINE T name(T *address, T expected, T value)                                              \
    {                                                                                              \
        return (T)jc_atomic_swap_if(address, expected, value, sizeof(T));                          \
    }

#define JC_ATOMIC_CAS(T)                                                                           \
    JC_ATOMIC_CAS_AS(atomicCAS, T)                                                                 \
    JC_ATOMIC_CAS_AS(atomicCAS_block, T)                                                           \
    JC_ATOMIC_CAS_AS(atomicCAS_system, T)

JC_ATOMIC_BITS(atomicAdd, ADD)
JC_ATOMIC(atomicAdd, float, ADD_FLOAT)
JC_ATOMIC(atomicAdd, double, ADD_FLOAT)
JC_ATOMIC_AS(atomicAdd, float2, jc_cpu::atomic_add_each(address, value))
JC_ATOMIC_AS(atomicAdd, float4, jc_cpu::atomic_add_each(address, value))
JC_ATOMIC_AS(atomicSub, int, jc_cpu::atomic(address, (int)(0u - (unsigned)value), JC_ATOMIC_ADD))
JC_ATOMIC_AS(atomicSub, unsigned, jc_cpu::atomic(address, 0u - value, JC_ATOMIC_ADD))
JC_ATOMIC_BITS(atomicExch, EXCHANGE)
JC_ATOMIC(atomicExch, float, EXCHANGE)
JC_ATOMIC_ORDER(atomicMin, MIN)
JC_ATOMIC_ORDER(atomicMax, MAX)
JC_ATOMIC(atomicInc, unsigned, INCREMENT)
JC_ATOMIC(atomicDec, unsigned, DECREMENT)
JC_ATOMIC_BITS(atomicAnd, AND)
JC_ATOMIC_BITS(atomicOr, OR)
JC_ATOMIC_BITS(atomicXor, XOR)
JC_ATOMIC(atomicAnd, long long, AND)
JC_ATOMIC(atomicOr, long long, OR)
JC_ATOMIC(atomicXor, long long, XOR)
JC_ATOMIC_CAS(int)
JC_ATOMIC_CAS(unsigned)
JC_ATOMIC_CAS(unsigned short)
JC_ATOMIC_CAS(unsigned long long)

#undef JC_ATOMIC_CAS
#undef JC_ATOMIC_CAS_AS
#undef JC_ATOMIC_ORDER
#undef JC_ATOMIC_BITS
#undef JC_ATOMIC
#undef JC_ATOMIC_AS

#endif
