/* A cuBLAS call on its way from the arguments, through the stream, to the arithmetic. The files of
 * routines only describe their operands; this checks them, loads scalars and walks batches. */
#ifndef JC_CPU_LIBS_BLAS_CALL_H
#define JC_CPU_LIBS_BLAS_CALL_H

#include "cpu/libs/blas/algebra.h"

struct cublasContext {
    cudaStream_t stream;
    cublasPointerMode_t pointer_mode;
    cublasMath_t math_mode;
    cublasAtomicsMode_t atomics_mode;
};

/* A constant, or a value that `source` will give. */
struct jc_scalar {
    struct jc_matrix source;
    double complex value;
};

struct jc_blas_call {
    const char *name;
    cublasHandle_t handle;
    cudaDataType type; /* of the routine's elements */
    int batch;
    const char *problem; /* with an argument that describes no operand */
    struct jc_scalar alpha, beta;
    struct jc_matrix a, b, c, d;
    void (*run)(const struct jc_blas_call *call); /* for each member of the batch */
};

/* Each reports a refused call, and returns its status. */
cublasStatus_t jc_blas_refuse_handle(const char *call);
cublasStatus_t jc_blas_refuse(const char *call, cublasStatus_t status, const char *cause, ...)
    __attribute__((format(printf, 3, 4)));

cublasStatus_t jc_blas_submit(struct jc_blas_call *call,
                              void (*run)(const struct jc_blas_call *call));

/* Values that are on the host or on the device, as the handle's pointer mode says. */
struct jc_matrix jc_blas_values(const struct jc_blas_call *call, const char *name,
                                cudaDataType type, const void *pointer, int count);
struct jc_scalar jc_blas_scalar(const struct jc_blas_call *call, const char *name,
                                cudaDataType type, const void *pointer);

/* Sets alpha and beta from arguments of the routine's own type. */
void jc_blas_scale(struct jc_blas_call *call, const void *alpha, const void *beta);

/* Each makes a batch of the call. Strides are those of a, b and c. */
struct jc_blas_call *jc_blas_indirect(struct jc_blas_call *call, int batch);
struct jc_blas_call *jc_blas_strided(struct jc_blas_call *call, long long a, long long b,
                                     long long c, int batch);

/* In `run`: whether an operand may be used so. If not, it has been reported. */
bool jc_blas_reads(const struct jc_blas_call *call, const struct jc_matrix *operand);
bool jc_blas_writes(const struct jc_blas_call *call, const struct jc_matrix *operand);
bool jc_blas_updates(const struct jc_blas_call *call, const struct jc_matrix *operand);

/* What most routines run. */
void jc_blas_combine(const struct jc_blas_call *call);        /* c = alpha a + beta b */
void jc_blas_multiply(const struct jc_blas_call *call);       /* c = alpha a b + beta c */
void jc_blas_multiply_twice(const struct jc_blas_call *call); /* the same, plus its mirror image */
void jc_blas_transform(const struct jc_blas_call *call);      /* c = alpha a b; b may be c */
void jc_blas_solve(const struct jc_blas_call *call);          /* c = alpha inverse(a) c */

/* Hundreds of routines only fill in a call. Optimising them would triple the time that this library
 * takes to build on first use. */
#ifdef __clang__
#define JC_UNOPTIMISED __attribute__((optnone))
#else
#define JC_UNOPTIMISED __attribute__((optimize("O0")))
#endif

/* Each defines routines of cublas_routines.h. `body` gives the status; it may use `call`, the
 * parameters, and `real`, the type of an element's real part. */
#define JC_DEFINE(routine, PARAMETERS, Element, Real, code, body)                                  \
    JC_UNOPTIMISED cublasStatus_t routine(cublasHandle_t handle, PARAMETERS(Element, Real))        \
    {                                                                                              \
        struct jc_blas_call *call = &JC_BLAS_CALL(code);                                           \
        cudaDataType real = jc_type_real_part(code);                                               \
        (void)real;                                                                                \
        return body;                                                                               \
    }

#define JC_BLAS_CALL(code)                                                                         \
    ((struct jc_blas_call){.name = __func__, .handle = handle, .type = (code), .batch = 1})

#define JC_DEFINE_REAL_NAMED(s, d, PARAMETERS, body)                                               \
    JC_DEFINE(s, PARAMETERS, float, float, CUDA_R_32F, body)                                       \
    JC_DEFINE(d, PARAMETERS, double, double, CUDA_R_64F, body)
#define JC_DEFINE_COMPLEX_NAMED(c, z, PARAMETERS, body)                                            \
    JC_DEFINE(c, PARAMETERS, cuComplex, float, CUDA_C_32F, body)                                   \
    JC_DEFINE(z, PARAMETERS, cuDoubleComplex, double, CUDA_C_64F, body)

#define JC_DEFINE_HALF(name, PARAMETERS, body)                                                     \
    JC_DEFINE(cublasH##name, PARAMETERS, jc_blas_half, jc_blas_half, CUDA_R_16F, body)
#define JC_DEFINE_REAL(name, PARAMETERS, body)                                                     \
    JC_DEFINE_REAL_NAMED(cublasS##name, cublasD##name, PARAMETERS, body)
#define JC_DEFINE_COMPLEX(name, PARAMETERS, body)                                                  \
    JC_DEFINE_COMPLEX_NAMED(cublasC##name, cublasZ##name, PARAMETERS, body)
#define JC_DEFINE_ALL(name, PARAMETERS, body)                                                      \
    JC_DEFINE_REAL(name, PARAMETERS, body) JC_DEFINE_COMPLEX(name, PARAMETERS, body)

#endif
