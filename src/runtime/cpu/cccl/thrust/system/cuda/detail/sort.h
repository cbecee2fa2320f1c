/*
 * Thrust gives plain numbers to CUB's radix sort, whose kernels are dozens of times slower here
 * than a loop. No code of the user's runs in them, so the runtime's own sort stands in.
 */
#ifndef JC_CCCL_THRUST_SORT_H
#define JC_CCCL_THRUST_SORT_H

#include <thrust/detail/config.h>

#ifdef __CUDACC__
#include <cub/device/device_radix_sort.cuh>
#include <jc/sort.h>

CUB_NAMESPACE_BEGIN

struct jc_radix_sort {
    template <bool Descends, class Key, class Value>
    static cudaError_t sort(void *room, size_t &room_size, DoubleBuffer<Key> &keys,
                            DoubleBuffer<Value> &values, size_t count, cudaStream_t stream)
    {
        struct jc_sort job = {{keys.Current(), keys.Alternate()},
                              {values.Current(), values.Alternate()},
                              count,
                              sizeof(Key),
                              ::cuda::std::is_same_v<Value, NullType> ? 0 : sizeof(Value),
                              !::cuda::std::is_integral_v<Key> ? JC_KEY_FLOAT
                              : ::cuda::std::is_signed_v<Key>  ? JC_KEY_SIGNED
                                                               : JC_KEY_UNSIGNED,
                              Descends};

        room_size = 1;
        return room ? ::jc_sort(&job, stream) : cudaSuccess;
    }

#define JC_SORTS(Order, descends)                                                                  \
    template <class Key>                                                                           \
    static cudaError_t SortKeys##Order(void *room, size_t &room_size, DoubleBuffer<Key> &keys,     \
                                       size_t count, int, int, cudaStream_t stream)                \
    {                                                                                              \
        DoubleBuffer<NullType> none;                                                               \
        return sort<descends>(room, room_size, keys, none, count, stream);                         \
    }                                                                                              \
    template <class Key, class Value>                                                              \
    static cudaError_t SortPairs##Order(void *room, size_t &room_size, DoubleBuffer<Key> &keys,    \
                                        DoubleBuffer<Value> &values, size_t count, int, int,       \
                                        cudaStream_t stream)                                       \
    {                                                                                              \
        return sort<descends>(room, room_size, keys, values, count, stream);                       \
    }

    JC_SORTS(, false)
    JC_SORTS(Descending, true)

#undef JC_SORTS
};

CUB_NAMESPACE_END
#endif

#define DeviceRadixSort jc_radix_sort
#include_next <thrust/system/cuda/detail/sort.h>
#undef DeviceRadixSort

#endif
