/* cuFFT's plans and transforms. Valid as C and C++. */
#ifndef JC_CUFFT_H
#define JC_CUFFT_H

#include "cuComplex.h"
#include "driver_types.h"
#include "library_types.h"

#define CUFFTAPI
#define CUFFT_VER_MAJOR 12
#define CUFFT_VER_MINOR 0
#define CUFFT_VER_PATCH 0
#define CUFFT_VERSION (CUFFT_VER_MAJOR * 1000 + CUFFT_VER_MINOR * 100 + CUFFT_VER_PATCH)

/* The sign of the exponent. */
#define CUFFT_FORWARD (-1)
#define CUFFT_INVERSE 1

#define CUFFT_PLAN_NULL (-1)

typedef enum cufftResult_t {
    CUFFT_SUCCESS,
    CUFFT_INVALID_PLAN,
    CUFFT_ALLOC_FAILED,
    CUFFT_INVALID_TYPE,
    CUFFT_INVALID_VALUE,
    CUFFT_INTERNAL_ERROR,
    CUFFT_EXEC_FAILED,
    CUFFT_SETUP_FAILED,
    CUFFT_INVALID_SIZE,
    CUFFT_UNALIGNED_DATA,
    CUFFT_INCOMPLETE_PARAMETER_LIST, /* before CUDA 13 */
    CUFFT_INVALID_DEVICE,
    CUFFT_PARSE_ERROR, /* before CUDA 13 */
    CUFFT_NO_WORKSPACE,
    CUFFT_NOT_IMPLEMENTED,
    CUFFT_LICENSE_ERROR, /* before CUDA 13 */
    CUFFT_NOT_SUPPORTED,
    CUFFT_MISSING_DEPENDENCY,
    CUFFT_NVRTC_FAILURE,
    CUFFT_NVJITLINK_FAILURE,
    CUFFT_NVSHMEM_FAILURE,
} cufftResult;

/* R and C are real and complex floats; D and Z are the same in double precision. */
typedef enum cufftType_t {
    CUFFT_C2C = 41,
    CUFFT_R2C = 42,
    CUFFT_C2R = 44,
    CUFFT_Z2Z = 105,
    CUFFT_D2Z = 106,
    CUFFT_Z2D = 108,
} cufftType;

typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

/* The ways to describe a transform. The first size is that of the slowest axis. */
#define JC_FFT_1D int size, cufftType type, int batch
#define JC_FFT_2D int rows, int columns, cufftType type
#define JC_FFT_3D int planes, int rows, int columns, cufftType type
#define JC_FFT_MANY(Integer)                                                                       \
    int rank, Integer sizes[], Integer in_extents[], Integer in_stride, Integer in_distance,       \
        Integer out_extents[], Integer out_stride, Integer out_distance, cufftType type,           \
        Integer batch

/* Plan is Create and then MakePlan. The last two only say how large a work area would be. */
#define JC_FFT_DECLARE(way, ...)                                                                   \
    cufftResult cufftPlan##way(cufftHandle *handle, __VA_ARGS__);                                  \
    cufftResult cufftMakePlan##way(cufftHandle handle, __VA_ARGS__, size_t *work_bytes);           \
    cufftResult cufftGetSize##way(cufftHandle handle, __VA_ARGS__, size_t *work_bytes);            \
    cufftResult cufftEstimate##way(__VA_ARGS__, size_t *work_bytes)

JC_BEGIN_C

JC_FFT_DECLARE(1d, JC_FFT_1D);
JC_FFT_DECLARE(2d, JC_FFT_2D);
JC_FFT_DECLARE(3d, JC_FFT_3D);
JC_FFT_DECLARE(Many, JC_FFT_MANY(int));
cufftResult cufftMakePlanMany64(cufftHandle handle, JC_FFT_MANY(long long), size_t *work_bytes);
cufftResult cufftGetSizeMany64(cufftHandle handle, JC_FFT_MANY(long long), size_t *work_bytes);

cufftResult cufftCreate(cufftHandle *handle);
cufftResult cufftDestroy(cufftHandle handle);
cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream);
cufftResult cufftGetSize(cufftHandle handle, size_t *work_bytes);
cufftResult cufftSetAutoAllocation(cufftHandle handle, int is_on);
cufftResult cufftSetWorkArea(cufftHandle handle, void *area);
cufftResult cufftGetVersion(int *version);
cufftResult cufftGetProperty(libraryPropertyType type, int *value);

/* None of these scales its result. */
cufftResult cufftExecC2C(cufftHandle handle, cufftComplex *in, cufftComplex *out, int direction);
cufftResult cufftExecR2C(cufftHandle handle, cufftReal *in, cufftComplex *out);
cufftResult cufftExecC2R(cufftHandle handle, cufftComplex *in, cufftReal *out);
cufftResult cufftExecZ2Z(cufftHandle handle, cufftDoubleComplex *in, cufftDoubleComplex *out,
                         int direction);
cufftResult cufftExecD2Z(cufftHandle handle, cufftDoubleReal *in, cufftDoubleComplex *out);
cufftResult cufftExecZ2D(cufftHandle handle, cufftDoubleComplex *in, cufftDoubleReal *out);

JC_END_C

#endif
