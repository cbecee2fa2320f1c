/* Device functions that act on the thread or the block: barriers, fences, time and cached loads. */
#ifndef JC_BUILTINS_H
#define JC_BUILTINS_H

#include "ptx.h"

#ifdef __CUDACC_DEBUG__
/* A line with nothing but inlined code cannot have a breakpoint. */
extern "C" void __syncthreads(int line = __builtin_LINE()) __asm__("jc_barrier");
#else
JC_INLINE void __syncthreads(int line = __builtin_LINE())
{
    jc_barrier(line);
}
#endif

JC_INLINE int __syncthreads_count(int predicate, int line = __builtin_LINE())
{
    return jc_barrier_vote(line, predicate, JC_BARRIER_COUNT);
}

JC_INLINE int __syncthreads_and(int predicate, int line = __builtin_LINE())
{
    return jc_barrier_vote(line, predicate, JC_BARRIER_AND);
}

JC_INLINE int __syncthreads_or(int predicate, int line = __builtin_LINE())
{
    return jc_barrier_vote(line, predicate, JC_BARRIER_OR);
}

JC_INLINE void __threadfence()
{
    jc_fence();
}
JC_INLINE void __threadfence_block()
{
    jc_fence();
}
JC_INLINE void __threadfence_system()
{
    jc_signal_host();
    jc_fence();
}
JC_INLINE void __nanosleep(unsigned nanoseconds)
{
    jc_sleep(nanoseconds);
}
JC_INLINE long long clock64()
{
    return jc_clock();
}
JC_INLINE __attribute__((noreturn)) void __trap()
{
    jc_trap();
}
JC_INLINE void __brkpt()
{
    jc_trap();
}

/* A kernel starts only once the one before it has ended, which is all that these could wait for. */
JC_INLINE void cudaGridDependencySynchronize() {}
JC_INLINE void cudaTriggerProgrammaticLaunchCompletion() {}

#if __cplusplus >= 201402L
JC_INLINE constexpr void __builtin_assume(bool) {}
#else
JC_INLINE void __builtin_assume(bool) {}
#endif

JC_INLINE unsigned __isGlobal(const void *address)
{
    return jc_address_space(address) == JC_SPACE_GLOBAL;
}
JC_INLINE unsigned __isShared(const void *address)
{
    return jc_address_space(address) == JC_SPACE_SHARED;
}
JC_INLINE unsigned __isConstant(const void *address)
{
    return jc_address_space(address) == JC_SPACE_CONSTANT;
}
JC_INLINE unsigned __isLocal(const void *address)
{
    return jc_address_space(address) == JC_SPACE_LOCAL;
}

JC_INLINE size_t __cvta_generic_to_shared(const void *address)
{
    return jc_ptx_to_shared(address);
}
JC_INLINE void *__cvta_shared_to_generic(size_t address)
{
    return jc_ptx_from_shared(address);
}

/* In the other spaces an address is the generic one. */
#define JC_SAME_ADDRESSES(space)                                                                   \
    JC_INLINE size_t __cvta_generic_to_##space(const void *address)                                \
    {                                                                                              \
        return (size_t)address;                                                                    \
    }                                                                                              \
    JC_INLINE void *__cvta_##space##_to_generic(size_t address)                                    \
    {                                                                                              \
        return (void *)address;                                                                    \
    }

JC_SAME_ADDRESSES(global)
JC_SAME_ADDRESSES(constant)
JC_SAME_ADDRESSES(local)

#undef JC_SAME_ADDRESSES

namespace jc_cpu
{
template <class T> struct Exactly {
    typedef T Type;
};
} // namespace jc_cpu

/* Cache hints change nothing here. */
#define JC_HINTED_LOAD(name)                                                                       \
    template <class T> JC_INLINE T name(const T *address)                                          \
    {                                                                                              \
        return *address;                                                                           \
    }
#define JC_HINTED_STORE(name)                                                                      \
    template <class T> JC_INLINE void name(T *address, typename jc_cpu::Exactly<T>::Type value)    \
    {                                                                                              \
        *address = value;                                                                          \
    }

JC_HINTED_LOAD(__ldg)
JC_HINTED_LOAD(__ldca)
JC_HINTED_LOAD(__ldcg)
JC_HINTED_LOAD(__ldcs)
JC_HINTED_LOAD(__ldlu)
JC_HINTED_STORE(__stwb)
JC_HINTED_STORE(__stcg)
JC_HINTED_STORE(__stcs)
JC_HINTED_STORE(__stwt)

#undef JC_HINTED_LOAD
#undef JC_HINTED_STORE

/* This one promises a fresh value each time, so a loop may wait on it. */
template <class T> JC_INLINE T __ldcv(const T *address)
{
    jc_fence();
    return *address;
}

#endif
