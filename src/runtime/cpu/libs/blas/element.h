/* Reads and writes real numbers whose type is known only at run time. */
#ifndef JC_CPU_LIBS_BLAS_ELEMENT_H
#define JC_CPU_LIBS_BLAS_ELEMENT_H

#include "cpu/include/jc/math_narrow.h"
#include "cpu/include/jc/math_rounding.h"
#include "cpu/include/library_types.h"

#include <stddef.h>

/* `type` is CUDA_R_ 8I, 8U, 16F, 16BF, 32I, 32F or 64F. */
static inline double jc_element_load(cudaDataType type, const void *data, ptrdiff_t index)
{
    switch (type) {
    case CUDA_R_32F:
        return ((const float *)data)[index];
    case CUDA_R_16F:
        return jc_widen(((const unsigned short *)data)[index], JC_HALF_FRACTION);
    case CUDA_R_16BF:
        return jc_widen(((const unsigned short *)data)[index], JC_BFLOAT16_FRACTION);
    case CUDA_R_8I:
        return ((const signed char *)data)[index];
    case CUDA_R_8U:
        return ((const unsigned char *)data)[index];
    case CUDA_R_32I:
        return ((const int *)data)[index];
    default:
        return ((const double *)data)[index];
    }
}

/* Results never have 8 bits. Floats are rounded to nearest, and integers wrap. */
static inline void jc_element_store(cudaDataType type, void *data, ptrdiff_t index, double value)
{
    switch (type) {
    case CUDA_R_32F:
        ((float *)data)[index] = (float)value;
        break;
    case CUDA_R_16F:
        ((unsigned short *)data)[index] = jc_narrow(value, JC_HALF_FRACTION);
        break;
    case CUDA_R_16BF:
        ((unsigned short *)data)[index] = jc_narrow(value, JC_BFLOAT16_FRACTION);
        break;
    case CUDA_R_32I:
        ((unsigned *)data)[index] = (unsigned)jc_round_to_ll(value, JC_ROUND_rz, 0);
        break;
    default:
        ((double *)data)[index] = value;
    }
}

#endif
