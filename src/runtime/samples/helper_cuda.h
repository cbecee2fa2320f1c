/*
 * Stands in for the header of this name in NVIDIA's samples: checks of a call's status, and the
 * choice of a device. The guards are the real headers', so that a program may mix the two sets.
 */
#if __has_include_next(<helper_cuda.h>)
#include_next <helper_cuda.h>
#elif !defined(COMMON_HELPER_CUDA_H_)
#define COMMON_HELPER_CUDA_H_

#include <cuda_runtime.h>
#include <helper_string.h>
#include <stdint.h>

#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif
#ifndef DEVICE_RESET
#define DEVICE_RESET cudaDeviceReset();
#endif

/* Tells the notebook why the program ends. A program that plain nvcc has built lacks it. */
extern "C" void jc_giving_up(const char *text) __attribute__((weak));

/* By number, so that a library's header may come before or after this one, or not at all. */
inline const char *jc_library_status_name(const char *signature, int status)
{
    static const struct {
        const char *type;
        int status;
        const char *name;
    } known[] = {
#define JC_STATUS(type, prefix, status, name)                                                      \
    {                                                                                              \
#type, status, #prefix "_" #name                                                           \
    }
#define JC_BLAS(status, name) JC_STATUS(cublasStatus, CUBLAS_STATUS, status, name)
#define JC_RAND(status, name) JC_STATUS(curandStatus, CURAND_STATUS, status, name)
#define JC_FFT(status, name) JC_STATUS(cufftResult, CUFFT, status, name)
#define JC_SPARSE_AND_SOLVER(status, name)                                                         \
    JC_STATUS(cusparseStatus, CUSPARSE_STATUS, status, name),                                      \
        JC_STATUS(cusolverStatus, CUSOLVER_STATUS, status, name)
        JC_BLAS(0, SUCCESS),
        JC_BLAS(1, NOT_INITIALIZED),
        JC_BLAS(3, ALLOC_FAILED),
        JC_BLAS(7, INVALID_VALUE),
        JC_BLAS(8, ARCH_MISMATCH),
        JC_BLAS(11, MAPPING_ERROR),
        JC_BLAS(13, EXECUTION_FAILED),
        JC_BLAS(14, INTERNAL_ERROR),
        JC_BLAS(15, NOT_SUPPORTED),
        JC_BLAS(16, LICENSE_ERROR),
        JC_RAND(0, SUCCESS),
        JC_RAND(100, VERSION_MISMATCH),
        JC_RAND(101, NOT_INITIALIZED),
        JC_RAND(102, ALLOCATION_FAILED),
        JC_RAND(103, TYPE_ERROR),
        JC_RAND(104, OUT_OF_RANGE),
        JC_RAND(105, LENGTH_NOT_MULTIPLE),
        JC_RAND(106, DOUBLE_PRECISION_REQUIRED),
        JC_RAND(201, LAUNCH_FAILURE),
        JC_RAND(202, PREEXISTING_FAILURE),
        JC_RAND(203, INITIALIZATION_FAILED),
        JC_RAND(204, ARCH_MISMATCH),
        JC_RAND(999, INTERNAL_ERROR),
        JC_FFT(0, SUCCESS),
        JC_FFT(1, INVALID_PLAN),
        JC_FFT(2, ALLOC_FAILED),
        JC_FFT(3, INVALID_TYPE),
        JC_FFT(4, INVALID_VALUE),
        JC_FFT(5, INTERNAL_ERROR),
        JC_FFT(6, EXEC_FAILED),
        JC_FFT(7, SETUP_FAILED),
        JC_FFT(8, INVALID_SIZE),
        JC_FFT(9, UNALIGNED_DATA),
        JC_FFT(11, INVALID_DEVICE),
        JC_FFT(13, NO_WORKSPACE),
        JC_FFT(14, NOT_IMPLEMENTED),
        JC_FFT(16, NOT_SUPPORTED),
        JC_SPARSE_AND_SOLVER(0, SUCCESS),
        JC_SPARSE_AND_SOLVER(1, NOT_INITIALIZED),
        JC_SPARSE_AND_SOLVER(2, ALLOC_FAILED),
        JC_SPARSE_AND_SOLVER(3, INVALID_VALUE),
        JC_SPARSE_AND_SOLVER(4, ARCH_MISMATCH),
        JC_SPARSE_AND_SOLVER(5, MAPPING_ERROR),
        JC_SPARSE_AND_SOLVER(6, EXECUTION_FAILED),
        JC_SPARSE_AND_SOLVER(7, INTERNAL_ERROR),
        JC_SPARSE_AND_SOLVER(8, MATRIX_TYPE_NOT_SUPPORTED),
#undef JC_STATUS
#undef JC_BLAS
#undef JC_RAND
#undef JC_FFT
#undef JC_SPARSE_AND_SOLVER
    };

    for (const auto &each : known)
        if (each.status == status && strstr(signature, each.type))
            return each.name;
    return "an unknown status";
}

/* A template, so that a program's own function of this name wins. */
template <class Status> const char *_cudaGetErrorEnum(Status status)
{
    return jc_library_status_name(__PRETTY_FUNCTION__, (int)status);
}

template <> inline const char *_cudaGetErrorEnum(cudaError_t status)
{
    return cudaGetErrorName(status);
}

inline void jc_give_up(const char *text, const char *file, int line)
{
    if (jc_giving_up)
        jc_giving_up(text);
    else if (file)
        fprintf(stderr, "%s:%d: %s\n", file, line, text);
    else
        fprintf(stderr, "%s\n", text);
    exit(EXIT_FAILURE);
}

template <class Status>
void jc_check_status(Status status, const char *call, const char *file, int line)
{
    char text[512];

    if (!status)
        return;
    snprintf(text, sizeof text, "checkCudaErrors ended the program: %.300s returned %s (%d).", call,
             _cudaGetErrorEnum(status), (int)status);
    jc_give_up(text, file, line);
}

inline void jc_check_last_error(const char *message, const char *file, int line)
{
    cudaError_t status = cudaGetLastError();
    char text[512];

    if (status == cudaSuccess)
        return;
    snprintf(text, sizeof text, "getLastCudaError ended the program for %s (%d): %.300s",
             cudaGetErrorName(status), (int)status, message);
    jc_give_up(text, file, line);
}

inline void jc_print_status(cudaError_t status, const char *message, const char *file, int line)
{
    if (status != cudaSuccess)
        fprintf(stderr, "%s:%d: %s (%d): %s\n", file, line, cudaGetErrorName(status), (int)status,
                message);
}

#define checkCudaErrors(call) jc_check_status((call), #call, __FILE__, __LINE__)
#define getLastCudaError(message) jc_check_last_error((message), __FILE__, __LINE__)
/* It asks on the user's own line, which counts as handling the error. */
#define printLastCudaError(message)                                                                \
    jc_print_status(cudaGetLastError(), (message), __FILE__, __LINE__)

inline int ftoi(float value)
{
    return (int)(value < 0 ? value - 0.5 : value + 0.5);
}

/* The single-precision cores of one multiprocessor. */
inline int _ConvertSMVer2Cores(int major, int minor)
{
    if (major == 3)
        return 192;
    return major == 7 || ((major == 6 || major == 8) && minor == 0) ? 64 : 128;
}

inline const char *_ConvertSMVer2ArchName(int major, int minor)
{
    static const struct {
        int first;
        const char *name;
    } families[] = {{100, "Blackwell"}, {90, "Hopper"}, {89, "Ada"},
                    {80, "Ampere"},     {75, "Turing"}, {72, "Xavier"},
                    {70, "Volta"},      {60, "Pascal"}, {50, "Maxwell"}};

    for (const auto &family : families)
        if (10 * major + minor >= family.first)
            return family.name;
    return "Kepler";
}

inline int jc_device_attribute(cudaDeviceAttr attribute, int device)
{
    int value = 0;

    checkCudaErrors(cudaDeviceGetAttribute(&value, attribute, device));
    return value;
}

inline int jc_device_count()
{
    int count = 0;

    checkCudaErrors(cudaGetDeviceCount(&count));
    return count;
}

inline int jc_use_device(int device)
{
    cudaDeviceProp properties;

    checkCudaErrors(cudaSetDevice(device));
    checkCudaErrors(cudaGetDeviceProperties(&properties, device));
    printf("Using device %d, %s, of compute capability %d.%d\n", device, properties.name,
           properties.major, properties.minor);
    return device;
}

/* Chooses that device, and returns its number; or the negative of it, if there is none such. */
inline int gpuDeviceInit(int device)
{
    int count = jc_device_count();

    if (device < count)
        return jc_use_device(MAX(device, 0));
    fprintf(stderr, "There is no device %d; this program sees %d, counted from 0.\n", device,
            count);
    return -device;
}

inline int gpuGetMaxGflopsDeviceId()
{
    int best = 0;
    double best_speed = 0;

    for (int device = 0, count = jc_device_count(); device < count; device++) {
        int cores =
            _ConvertSMVer2Cores(jc_device_attribute(cudaDevAttrComputeCapabilityMajor, device),
                                jc_device_attribute(cudaDevAttrComputeCapabilityMinor, device));
        double speed = (double)cores * jc_device_attribute(cudaDevAttrMultiProcessorCount, device) *
                       jc_device_attribute(cudaDevAttrClockRate, device);

        if (speed > best_speed &&
            jc_device_attribute(cudaDevAttrComputeMode, device) != cudaComputeModeProhibited) {
            best = device;
            best_speed = speed;
        }
    }
    return best;
}

/* Chooses the device of --device=N, or else the fastest. */
inline int findCudaDevice(int argc, const char **argv)
{
    if (!checkCmdLineFlag(argc, argv, "device"))
        return jc_use_device(gpuGetMaxGflopsDeviceId());

    int device = getCmdLineArgumentInt(argc, argv, "device"), count = jc_device_count();
    char text[128];

    if (device < 0 || device >= count) {
        snprintf(text, sizeof text,
                 "findCudaDevice ended the program: there is no device %d; it sees %d, counted "
                 "from 0.",
                 device, count);
        jc_give_up(text, nullptr, 0);
    }
    return jc_use_device(device);
}

/* Whether the current device has at least that compute capability. */
inline bool checkCudaCapabilities(int major, int minor)
{
    int device = 0;

    checkCudaErrors(cudaGetDevice(&device));

    int own_major = jc_device_attribute(cudaDevAttrComputeCapabilityMajor, device);
    int own_minor = jc_device_attribute(cudaDevAttrComputeCapabilityMinor, device);
    bool is_enough = own_major > major || (own_major == major && own_minor >= minor);

    if (!is_enough)
        printf("This needs compute capability %d.%d, and device %d has %d.%d.\n", major, minor,
               device, own_major, own_minor);
    return is_enough;
}

#endif
