/* cuBLAS's routines on vectors. */
#include "cpu/libs/blas/call.h"

/* The vector that is given as `name` and inc`name`. */
#define VECTOR(name) jc_matrix_vector(#name, call->type, name, n, inc##name)

/* Routines of one vector take it as empty unless its increment is positive. */
#define LONE_VECTOR jc_matrix_vector("x", call->type, x, incx > 0 ? n : 0, incx)

#define RESULT(type) jc_blas_values(call, "result", type, result, 1)

static const struct jc_scalar one = {.value = 1};

static cublasStatus_t combine(struct jc_blas_call *call, struct jc_scalar alpha, struct jc_matrix x,
                              double beta, struct jc_matrix y)
{
    call->alpha = alpha;
    call->a = x;
    call->beta.value = beta;
    call->b = call->c = y;
    return jc_blas_submit(call, jc_blas_combine);
}

static cublasStatus_t dot(struct jc_blas_call *call, cublasOperation_t operation,
                          struct jc_matrix x, struct jc_matrix y, struct jc_matrix result)
{
    call->alpha = one;
    call->a = jc_matrix_operated(x, operation);
    call->b = y;
    call->c = result;
    return jc_blas_submit(call, jc_blas_multiply);
}

#define ALPHA(type) jc_blas_scalar(call, "alpha", type, alpha)

JC_DEFINE_ALL(axpy, JC_BLAS_AXPY, combine(call, ALPHA(call->type), VECTOR(x), 1, VECTOR(y)))
JC_DEFINE_ALL(copy, JC_BLAS_COPY, combine(call, one, VECTOR(x), 0, VECTOR(y)))
JC_DEFINE_ALL(scal, JC_BLAS_SCAL, combine(call, ALPHA(call->type), LONE_VECTOR, 0, LONE_VECTOR))
JC_DEFINE_COMPLEX_NAMED(cublasCsscal, cublasZdscal, JC_BLAS_SCAL_BY_REAL,
                        combine(call, ALPHA(real), LONE_VECTOR, 0, LONE_VECTOR))
JC_DEFINE_REAL(dot, JC_BLAS_DOT, dot(call, CUBLAS_OP_T, VECTOR(x), VECTOR(y), RESULT(real)))
JC_DEFINE_COMPLEX(dotu, JC_BLAS_DOT,
                  dot(call, CUBLAS_OP_T, VECTOR(x), VECTOR(y), RESULT(call->type)))
JC_DEFINE_COMPLEX(dotc, JC_BLAS_DOT,
                  dot(call, CUBLAS_OP_C, VECTOR(x), VECTOR(y), RESULT(call->type)))

static bool can_reduce(const struct jc_blas_call *call)
{
    return jc_blas_reads(call, &call->a) && jc_blas_writes(call, &call->c);
}

static void sum_magnitudes(const struct jc_blas_call *call)
{
    double sum = 0;

    if (!can_reduce(call))
        return;
    for (long i = 0; i < call->a.rows; i++)
        sum += jc_magnitude(jc_matrix_get(&call->a, i, 0));
    jc_matrix_set(&call->c, 0, 0, sum);
}

/* The wider type keeps the squares from overflowing. */
static void measure_length(const struct jc_blas_call *call)
{
    long double sum = 0;

    if (!can_reduce(call))
        return;
    for (long i = 0; i < call->a.rows; i++) {
        double complex value = jc_matrix_get(&call->a, i, 0);
        sum += (long double)creal(value) * creal(value) + (long double)cimag(value) * cimag(value);
    }
    jc_matrix_set(&call->c, 0, 0, (double)sqrtl(sum));
}

/* The first position, counted from 1, where the magnitude times `sign` is greatest. */
static void find_extreme(const struct jc_blas_call *call, int sign)
{
    long position = 0;
    double extreme = 0;

    if (!can_reduce(call))
        return;
    for (long i = 0; i < call->a.rows; i++) {
        double size = sign * jc_magnitude(jc_matrix_get(&call->a, i, 0));
        if (i == 0 || size > extreme) {
            extreme = size;
            position = i + 1;
        }
    }
    jc_matrix_set(&call->c, 0, 0, (double)position);
}

static void find_greatest(const struct jc_blas_call *call)
{
    find_extreme(call, 1);
}

static void find_least(const struct jc_blas_call *call)
{
    find_extreme(call, -1);
}

static cublasStatus_t reduce(struct jc_blas_call *call, struct jc_matrix x, struct jc_matrix result,
                             void (*run)(const struct jc_blas_call *call))
{
    call->a = x;
    call->c = result;
    return jc_blas_submit(call, run);
}

#define DEFINE_REDUCTION(s, d, c, z, PARAMETERS, type, run)                                        \
    JC_DEFINE_REAL_NAMED(s, d, PARAMETERS, reduce(call, LONE_VECTOR, RESULT(type), run))           \
    JC_DEFINE_COMPLEX_NAMED(c, z, PARAMETERS, reduce(call, LONE_VECTOR, RESULT(type), run))

DEFINE_REDUCTION(cublasSasum, cublasDasum, cublasScasum, cublasDzasum, JC_BLAS_NORM, real,
                 sum_magnitudes)
DEFINE_REDUCTION(cublasSnrm2, cublasDnrm2, cublasScnrm2, cublasDznrm2, JC_BLAS_NORM, real,
                 measure_length)
DEFINE_REDUCTION(cublasIsamax, cublasIdamax, cublasIcamax, cublasIzamax, JC_BLAS_INDEX, CUDA_R_32I,
                 find_greatest)
DEFINE_REDUCTION(cublasIsamin, cublasIdamin, cublasIcamin, cublasIzamin, JC_BLAS_INDEX, CUDA_R_32I,
                 find_least)

/* Applies a 2 x 2 matrix, given by rows, to each pair of elements; without one, swaps them. */
static void map_pairs(const struct jc_blas_call *call, const double complex *by)
{
    if (!jc_blas_updates(call, &call->a) || !jc_blas_updates(call, &call->b))
        return;
    for (long i = 0; i < call->a.rows; i++) {
        double complex x = jc_matrix_get(&call->a, i, 0);
        double complex y = jc_matrix_get(&call->b, i, 0);
        jc_matrix_set(&call->a, i, 0, by ? jc_times(by[0], x) + jc_times(by[1], y) : y);
        jc_matrix_set(&call->b, i, 0, by ? jc_times(by[2], x) + jc_times(by[3], y) : x);
    }
}

static void swap_pairs(const struct jc_blas_call *call)
{
    map_pairs(call, NULL);
}

static void rotate_pairs(const struct jc_blas_call *call)
{
    double complex cosine = call->alpha.value;
    double complex sine = call->beta.value;

    map_pairs(call, (double complex[]){cosine, sine, -conj(sine), cosine});
}

/* The parameters are a flag, which says which entries are implied, and the matrix by columns. */
static void rotate_pairs_modified(const struct jc_blas_call *call)
{
    double complex given[5];

    if (!jc_blas_reads(call, &call->c))
        return;
    for (int i = 0; i < 5; i++)
        given[i] = jc_matrix_get(&call->c, i, 0);
    if (given[0] == -1)
        map_pairs(call, (double complex[]){given[1], given[3], given[2], given[4]});
    else if (given[0] == 0)
        map_pairs(call, (double complex[]){1, given[3], given[2], 1});
    else if (given[0] == 1)
        map_pairs(call, (double complex[]){given[1], 1, -1, given[4]});
}

static cublasStatus_t on_pairs(struct jc_blas_call *call, struct jc_matrix x, struct jc_matrix y,
                               void (*run)(const struct jc_blas_call *call))
{
    call->a = x;
    call->b = y;
    return jc_blas_submit(call, run);
}

static struct jc_blas_call *with_angle(struct jc_blas_call *call, const void *c, const void *s,
                                       cudaDataType sine_type)
{
    call->alpha = jc_blas_scalar(call, "c", jc_type_real_part(call->type), c);
    call->beta = jc_blas_scalar(call, "s", sine_type, s);
    return call;
}

static struct jc_blas_call *with_parameters(struct jc_blas_call *call, const void *param)
{
    call->c = jc_blas_values(call, "param", call->type, param, 5);
    return call;
}

JC_DEFINE_ALL(swap, JC_BLAS_SWAP, on_pairs(call, VECTOR(x), VECTOR(y), swap_pairs))
JC_DEFINE_ALL(rot, JC_BLAS_ROT,
              on_pairs(with_angle(call, c, s, call->type), VECTOR(x), VECTOR(y), rotate_pairs))
JC_DEFINE_COMPLEX_NAMED(cublasCsrot, cublasZdrot, JC_BLAS_ROT_BY_REAL,
                        on_pairs(with_angle(call, c, s, real), VECTOR(x), VECTOR(y), rotate_pairs))
JC_DEFINE_REAL(rotm, JC_BLAS_ROTM,
               on_pairs(with_parameters(call, param), VECTOR(x), VECTOR(y), rotate_pairs_modified))

/* The rotation that turns (a, b) into (length, 0). b receives a number that encodes it. */
static void find_rotation(const struct jc_blas_call *call)
{
    if (!jc_blas_updates(call, &call->a) || !jc_blas_updates(call, &call->b) ||
        !jc_blas_writes(call, &call->c) || !jc_blas_writes(call, &call->d))
        return;

    double a = creal(jc_matrix_get(&call->a, 0, 0));
    double b = creal(jc_matrix_get(&call->b, 0, 0));
    bool a_is_larger = fabs(a) > fabs(b);
    double length = copysign(hypot(a, b), a_is_larger ? a : b);
    double cosine = length == 0 ? 1 : a / length;
    double sine = length == 0 ? 0 : b / length;

    jc_matrix_set(&call->a, 0, 0, length);
    jc_matrix_set(&call->b, 0, 0, a_is_larger || a == 0 ? sine : 1 / cosine);
    jc_matrix_set(&call->c, 0, 0, cosine);
    jc_matrix_set(&call->d, 0, 0, sine);
}

static cublasStatus_t rotg(struct jc_blas_call *call, void *a, void *b, void *c, void *s)
{
    call->a = jc_blas_values(call, "a", call->type, a, 1);
    call->b = jc_blas_values(call, "b", call->type, b, 1);
    call->c = jc_blas_values(call, "c", call->type, c, 1);
    call->d = jc_blas_values(call, "s", call->type, s, 1);
    return jc_blas_submit(call, find_rotation);
}

JC_DEFINE_REAL(rotg, JC_BLAS_ROTG, rotg(call, a, b, c, s))

/* Whether the mixed-precision routines work on such elements in that type. */
static bool executes_in(cudaDataType element, cudaDataType execution)
{
    if (element == CUDA_R_16F || element == CUDA_R_16BF)
        return execution == CUDA_R_32F;
    return execution == element && jc_type_real_part(element) <= CUDA_R_64F;
}

static cublasStatus_t refuse_types(const struct jc_blas_call *call)
{
    return jc_blas_refuse(call->name, CUBLAS_STATUS_NOT_SUPPORTED, "the types do not go together");
}

cublasStatus_t cublasAxpyEx(cublasHandle_t handle, int n, const void *alpha, cudaDataType alphaType,
                            const void *x, cudaDataType xType, int incx, void *y,
                            cudaDataType yType, int incy, cudaDataType executionType)
{
    struct jc_blas_call *call = &JC_BLAS_CALL(xType);

    if (!executes_in(xType, executionType) || yType != xType || alphaType != executionType)
        return refuse_types(call);
    return combine(call, ALPHA(alphaType), VECTOR(x), 1, VECTOR(y));
}

cublasStatus_t cublasScalEx(cublasHandle_t handle, int n, const void *alpha, cudaDataType alphaType,
                            void *x, cudaDataType xType, int incx, cudaDataType executionType)
{
    struct jc_blas_call *call = &JC_BLAS_CALL(xType);

    if (!executes_in(xType, executionType) ||
        (alphaType != executionType && alphaType != jc_type_real_part(executionType)))
        return refuse_types(call);
    return combine(call, ALPHA(alphaType), LONE_VECTOR, 0, LONE_VECTOR);
}

cublasStatus_t cublasDotEx(cublasHandle_t handle, int n, const void *x, cudaDataType xType,
                           int incx, const void *y, cudaDataType yType, int incy, void *result,
                           cudaDataType resultType, cudaDataType executionType)
{
    struct jc_blas_call *call = &JC_BLAS_CALL(xType);

    if (!executes_in(xType, executionType) || yType != xType || resultType != xType)
        return refuse_types(call);
    return dot(call, CUBLAS_OP_T, VECTOR(x), VECTOR(y), RESULT(resultType));
}

cublasStatus_t cublasNrm2Ex(cublasHandle_t handle, int n, const void *x, cudaDataType xType,
                            int incx, void *result, cudaDataType resultType,
                            cudaDataType executionType)
{
    struct jc_blas_call *call = &JC_BLAS_CALL(xType);

    if (resultType != jc_type_real_part(xType) ||
        !executes_in(resultType, jc_type_real_part(executionType)))
        return refuse_types(call);
    return reduce(call, LONE_VECTOR, RESULT(resultType), measure_length);
}
