/* cuBLAS's handle and its settings, the names of statuses, and transfers of vectors and matrices.
 */
#include "cpu/include/jc/library.h"
#include "cpu/libs/blas/call.h"

#include <stdlib.h>

#define STATUS(name, text)                                                                         \
    {                                                                                              \
        CUBLAS_STATUS_##name, "CUBLAS_STATUS_" #name, text                                         \
    }

static const struct status {
    cublasStatus_t code;
    const char *name;
    const char *text;
} statuses[] = {
    STATUS(SUCCESS, "success"),
    STATUS(NOT_INITIALIZED, "the library was not initialized"),
    STATUS(ALLOC_FAILED, "the resource allocation failed"),
    STATUS(INVALID_VALUE, "an unsupported value or parameter was passed to the function"),
    STATUS(ARCH_MISMATCH, "the function requires an architectural feature absent from the device"),
    STATUS(MAPPING_ERROR, "an access to GPU memory space failed"),
    STATUS(EXECUTION_FAILED, "the function failed to launch on the GPU"),
    STATUS(INTERNAL_ERROR, "an internal operation failed"),
    STATUS(NOT_SUPPORTED, "the requested functionality is not supported"),
    STATUS(LICENSE_ERROR, "the license check failed"),
};

static struct status describe(cublasStatus_t code)
{
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++)
        if (statuses[i].code == code)
            return statuses[i];
    return (struct status){code, "<unknown>", "<unknown>"};
}

const char *cublasGetStatusName(cublasStatus_t status)
{
    return describe(status).name;
}

const char *cublasGetStatusString(cublasStatus_t status)
{
    return describe(status).text;
}

static cublasStatus_t refuse_value(const char *call)
{
    return jc_blas_refuse(call, CUBLAS_STATUS_INVALID_VALUE,
                          "an argument is null, or out of range");
}

cublasStatus_t cublasCreate(cublasHandle_t *handle)
{
    if (!handle)
        return refuse_value(__func__);
    if (jc_api_enter(__func__))
        return CUBLAS_STATUS_NOT_INITIALIZED;
    *handle = calloc(1, sizeof **handle);
    return *handle ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_ALLOC_FAILED;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle)
{
    if (!handle)
        return jc_blas_refuse_handle(__func__);
    jc_device_await();
    free(handle);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetVersion(cublasHandle_t handle, int *version)
{
    (void)handle;
    if (!version)
        return refuse_value(__func__);
    *version = CUBLAS_VERSION;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetProperty(libraryPropertyType type, int *value)
{
    static const int parts[] = {CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH};

    if (!value || (unsigned)type > PATCH_LEVEL)
        return refuse_value(__func__);
    *value = parts[type];
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void *workspace, size_t bytes)
{
    (void)workspace;
    (void)bytes;
    return handle ? CUBLAS_STATUS_SUCCESS : jc_blas_refuse_handle(__func__);
}

#define DEFINE_SETTING(Name, Type, member, value, is_valid)                                        \
    cublasStatus_t cublasSet##Name(cublasHandle_t handle, Type value)                              \
    {                                                                                              \
        if (!handle)                                                                               \
            return jc_blas_refuse_handle(__func__);                                                \
        if (!(is_valid))                                                                           \
            return refuse_value(__func__);                                                         \
        handle->member = value;                                                                    \
        return CUBLAS_STATUS_SUCCESS;                                                              \
    }                                                                                              \
    cublasStatus_t cublasGet##Name(cublasHandle_t handle, Type value[])                            \
    {                                                                                              \
        if (!handle)                                                                               \
            return jc_blas_refuse_handle(__func__);                                                \
        if (!(value))                                                                              \
            return refuse_value(__func__);                                                         \
        *(value) = handle->member;                                                                 \
        return CUBLAS_STATUS_SUCCESS;                                                              \
    }

DEFINE_SETTING(Stream, cudaStream_t, stream, stream, true)
DEFINE_SETTING(PointerMode, cublasPointerMode_t, pointer_mode, mode,
               (unsigned)mode <= CUBLAS_POINTER_MODE_DEVICE)
DEFINE_SETTING(AtomicsMode, cublasAtomicsMode_t, atomics_mode, mode,
               (unsigned)mode <= CUBLAS_ATOMICS_ALLOWED)
DEFINE_SETTING(MathMode, cublasMath_t, math_mode, mode,
               ((unsigned)mode & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION) <=
                   CUBLAS_FP32_EMULATED_BF16X9_MATH)

/* A vector is a matrix of one row, whose leading dimension is the increment. */
static cublasStatus_t transfer(const char *call, int rows, int columns, int size, const void *from,
                               int from_leading, void *to, int to_leading, enum cudaMemcpyKind kind,
                               cudaStream_t stream)
{
    size_t bytes = (size_t)size;
    cudaError_t error;

    if (rows < 0 || columns < 0 || size <= 0 || from_leading <= 0 || to_leading <= 0)
        return jc_blas_refuse(call, CUBLAS_STATUS_INVALID_VALUE,
                              "sizes cannot be negative, and steps must be positive");
    if (rows == 0 || columns == 0)
        return CUBLAS_STATUS_SUCCESS;

    if (columns == 1 || (from_leading == rows && to_leading == rows))
        error = cudaMemcpyAsync(to, from, bytes * rows * columns, kind, stream);
    else
        error = cudaMemcpy2DAsync(to, bytes * to_leading, from, bytes * from_leading, bytes * rows,
                                  columns, kind, stream);
    if (!stream)
        jc_stream_await(stream);
    return error ? CUBLAS_STATUS_MAPPING_ERROR : CUBLAS_STATUS_SUCCESS;
}

/* A transfer in the default stream counts as a synchronous one. */
#define DEFINE_TRANSFERS(Way, kind)                                                                \
    cublasStatus_t cublas##Way##Vector(int n, int elemSize, const void *x, int incx, void *y,      \
                                       int incy)                                                   \
    {                                                                                              \
        return transfer(__func__, 1, n, elemSize, x, incx, y, incy, kind, NULL);                   \
    }                                                                                              \
    cublasStatus_t cublas##Way##VectorAsync(int n, int elemSize, const void *x, int incx, void *y, \
                                            int incy, cudaStream_t stream)                         \
    {                                                                                              \
        return transfer(__func__, 1, n, elemSize, x, incx, y, incy, kind, stream);                 \
    }                                                                                              \
    cublasStatus_t cublas##Way##Matrix(int rows, int cols, int elemSize, const void *A, int lda,   \
                                       void *B, int ldb)                                           \
    {                                                                                              \
        return transfer(__func__, rows, cols, elemSize, A, lda, B, ldb, kind, NULL);               \
    }                                                                                              \
    cublasStatus_t cublas##Way##MatrixAsync(int rows, int cols, int elemSize, const void *A,       \
                                            int lda, void *B, int ldb, cudaStream_t stream)        \
    {                                                                                              \
        return transfer(__func__, rows, cols, elemSize, A, lda, B, ldb, kind, stream);             \
    }

DEFINE_TRANSFERS(Set, cudaMemcpyHostToDevice)
DEFINE_TRANSFERS(Get, cudaMemcpyDeviceToHost)
