/* A stable sort of numbers in device memory, as the radix sort under thrust::sort does it. */
#ifndef JC_SORT_H
#define JC_SORT_H

#include "library.h"

enum jc_key_kind { JC_KEY_UNSIGNED, JC_KEY_SIGNED, JC_KEY_FLOAT };

/* Each pair of arrays is the data, which is sorted in place, and as much room to work in. */
struct jc_sort {
    void *keys[2], *values[2];
    size_t count, key_size;
    size_t value_size; /* 0 if there are no values */
    enum jc_key_kind kind;
    bool descends;
};

JC_BEGIN_C

cudaError_t jc_sort(const struct jc_sort *sort, cudaStream_t stream);

JC_END_C

#endif
