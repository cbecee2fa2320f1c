/* A radix sort, one byte at a time from the lowest. */
#include "cpu/include/jc/sort.h"

#include <string.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum { DIGITS = 256 };

typedef unsigned __int128 any_key;

/* A digit of the key, once that is a number without a sign that has the same order. */
ALWAYS_INLINE unsigned digit_of(const struct jc_sort *sort, const char *key, size_t size,
                                size_t place)
{
    any_key bits = 0, sign = (any_key)1 << (8 * size - 1);

    memcpy(&bits, key, size);
    /* Minus zero ranks with zero. */
    if (sort->kind == JC_KEY_FLOAT)
        bits = bits > sign ? ~bits : bits | sign;
    else if (sort->kind == JC_KEY_SIGNED)
        bits ^= sign;
    return (unsigned char)((size <= 8 ? (unsigned long long)bits >> 8 * place : bits >> 8 * place) ^
                           (sort->descends ? DIGITS - 1 : 0));
}

ALWAYS_INLINE void copy_value(char *to, const char *from, size_t size)
{
    if (size == 4)
        memcpy(to, from, 4);
    else
        memcpy(to, from, size);
}

/* Returns which of the two arrays then holds the data. */
ALWAYS_INLINE int sort_by_digit(const struct jc_sort sort, size_t size, size_t place, int from)
{
    const char *keys = sort.keys[from], *values = sort.values[from];
    size_t next[DIGITS] = {0};

    for (size_t i = 0; i < sort.count; i++)
        next[digit_of(&sort, keys + i * size, size, place)]++;
    for (size_t digit = 0, start = 0; digit < DIGITS; digit++) {
        size_t count = next[digit];

        if (count == sort.count)
            return from;
        next[digit] = start;
        start += count;
    }
    for (size_t i = 0; i < sort.count; i++) {
        size_t to = next[digit_of(&sort, keys + i * size, size, place)]++;

        memcpy((char *)sort.keys[!from] + to * size, keys + i * size, size);
        if (sort.value_size)
            copy_value((char *)sort.values[!from] + to * sort.value_size,
                       values + i * sort.value_size, sort.value_size);
    }
    return !from;
}

static bool can_use(void *const arrays[2], size_t bytes)
{
    static const char CALL[] = "thrust::sort";

    return jc_device_range(CALL, arrays[0], bytes, false) &&
           jc_device_range(CALL, arrays[0], bytes, true) &&
           jc_device_range(CALL, arrays[1], bytes, true);
}

static void run(void *job)
{
    const struct jc_sort *sort = job;
    int holder = 0;

    if (!can_use(sort->keys, sort->count * sort->key_size) ||
        !can_use(sort->values, sort->count * sort->value_size))
        return;
    /* With a size that the compiler knows, a key is moved by one instruction. */
    for (size_t place = 0; place < sort->key_size; place++)
        holder = sort->key_size == 4   ? sort_by_digit(*sort, 4, place, holder)
                 : sort->key_size == 8 ? sort_by_digit(*sort, 8, place, holder)
                                       : sort_by_digit(*sort, sort->key_size, place, holder);
    if (holder)
        memcpy(sort->keys[0], sort->keys[1], sort->count * sort->key_size);
    if (holder && sort->value_size)
        memcpy(sort->values[0], sort->values[1], sort->count * sort->value_size);
}

cudaError_t jc_sort(const struct jc_sort *sort, cudaStream_t stream)
{
    return jc_stream_submit(stream, run, sort, sizeof *sort);
}
