/* cuBLAS's batched LU factorisation, and the inverses and solutions that use it. In each call `a`
 * holds the factors, `b` the pivots (if any), `c` the result and `d` the info. */
#include "cpu/libs/blas/call.h"

static void swap_rows(const struct jc_matrix *matrix, long first, long second)
{
    for (long column = 0; column < matrix->columns; column++) {
        double complex kept = jc_matrix_get(matrix, first, column);
        jc_matrix_set(matrix, first, column, jc_matrix_get(matrix, second, column));
        jc_matrix_set(matrix, second, column, kept);
    }
}

static long find_pivot(const struct jc_matrix *a, long step)
{
    long pivot = step;

    for (long row = step + 1; row < a->rows; row++)
        if (jc_magnitude(jc_matrix_get(a, row, step)) > jc_magnitude(jc_matrix_get(a, pivot, step)))
            pivot = row;
    return pivot;
}

static void eliminate(const struct jc_matrix *a, long step)
{
    double complex pivot = jc_matrix_get(a, step, step);
    struct jc_matrix factors = jc_matrix_window(*a, step + 1, step, a->rows, 1);

    for (long row = 0; row < factors.rows; row++)
        jc_matrix_set(&factors, row, 0, jc_over(jc_matrix_get(&factors, row, 0), pivot));
    for (long column = step + 1; column < a->columns; column++) {
        struct jc_matrix rest = jc_matrix_window(*a, step + 1, column, a->rows, 1);
        jc_matrix_combine(-jc_matrix_get(a, step, column), &factors, 1, &rest, &rest);
    }
}

/* Info is the position, counted from 1, of the first zero on U's diagonal, or 0. */
static void report_singular(const struct jc_blas_call *call)
{
    long position = 0;

    for (long i = call->a.rows; i > 0; i--)
        if (jc_matrix_get(&call->a, i - 1, i - 1) == 0)
            position = i;
    if (call->d.data && jc_blas_writes(call, &call->d))
        jc_matrix_set(&call->d, 0, 0, (double)position);
}

static void factorise(const struct jc_blas_call *call)
{
    if (!jc_blas_updates(call, &call->a) || !jc_blas_writes(call, &call->b))
        return;
    for (long step = 0; step < call->a.rows; step++) {
        if (call->b.data) {
            long pivot = find_pivot(&call->a, step);
            jc_matrix_set(&call->b, step, 0, (double)pivot + 1);
            swap_rows(&call->a, step, pivot);
        }
        if (jc_matrix_get(&call->a, step, step) != 0)
            eliminate(&call->a, step);
    }
    report_singular(call);
}

static void permute(const struct jc_blas_call *call, bool backwards)
{
    for (long i = 0; i < call->b.rows; i++) {
        long row = backwards ? call->b.rows - 1 - i : i;
        long pivot = (long)creal(jc_matrix_get(&call->b, row, 0)) - 1;
        if (pivot >= 0 && pivot < call->c.rows)
            swap_rows(&call->c, row, pivot);
    }
}

static void substitute(const struct jc_blas_call *call)
{
    /* The fill mode is that of the storage, so a transposed L is the upper factor. */
    struct jc_matrix l = jc_matrix_triangle(call->a, CUBLAS_FILL_MODE_LOWER, CUBLAS_DIAG_UNIT);
    struct jc_matrix u = jc_matrix_triangle(call->a, CUBLAS_FILL_MODE_UPPER, CUBLAS_DIAG_NON_UNIT);

    if (call->a.transposed) {
        jc_matrix_solve(&u, &call->c);
        jc_matrix_solve(&l, &call->c);
        permute(call, true);
    } else {
        permute(call, false);
        jc_matrix_solve(&l, &call->c);
        jc_matrix_solve(&u, &call->c);
    }
}

static bool can_read_factors(const struct jc_blas_call *call)
{
    return jc_blas_reads(call, &call->a) && jc_blas_reads(call, &call->b);
}

static void solve(const struct jc_blas_call *call)
{
    if (can_read_factors(call) && jc_blas_updates(call, &call->c))
        substitute(call);
}

static void invert(const struct jc_blas_call *call)
{
    if (!can_read_factors(call) || !jc_blas_writes(call, &call->c))
        return;
    for (long column = 0; column < call->c.columns; column++)
        for (long row = 0; row < call->c.rows; row++)
            jc_matrix_set(&call->c, row, column, row == column);
    substitute(call);
    report_singular(call);
}

static struct jc_blas_call *describe(struct jc_blas_call *call, struct jc_matrix a,
                                     const int *pivots, struct jc_matrix c, const int *info,
                                     int batch)
{
    call->a = a;
    call->c = c;
    jc_blas_indirect(call, batch);
    call->b = jc_matrix_vector("P", CUDA_R_32I, pivots, pivots ? a.rows : 0, 1);
    call->b.stride = a.rows;
    call->d = jc_matrix_vector("info", CUDA_R_32I, info, 1, 1);
    call->d.stride = 1;
    return call;
}

/* Here info is on the host, and says only whether the arguments were accepted. */
static cublasStatus_t getrs(struct jc_blas_call *call, int *info)
{
    cublasStatus_t status = jc_blas_submit(call, solve);

    if (info)
        *info = status == CUBLAS_STATUS_INVALID_VALUE ? -1 : 0;
    return status;
}

#define FACTORS jc_matrix_full("A", call->type, A, n, n, lda)
#define INVERSE jc_matrix_full("C", call->type, C, n, n, ldc)
#define SOLUTIONS jc_matrix_full("B", call->type, B, n, nrhs, ldb)

JC_DEFINE_ALL(getrfBatched, JC_BLAS_GETRF,
              jc_blas_submit(describe(call, FACTORS, P, FACTORS, info, batchCount), factorise))
JC_DEFINE_ALL(getriBatched, JC_BLAS_GETRI,
              jc_blas_submit(describe(call, FACTORS, P, INVERSE, info, batchCount), invert))
JC_DEFINE_ALL(
    getrsBatched, JC_BLAS_GETRS,
    getrs(describe(call, jc_matrix_operated(FACTORS, trans), P, SOLUTIONS, NULL, batchCount), info))
