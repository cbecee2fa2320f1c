/* Multiplies blocks of doubles: with OpenBLAS where it is installed and worth loading, and with our
 * own loops otherwise. */
#include "cpu/libs/blas/product.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

enum { SMALLEST_FOR_OPENBLAS = 64 * 64 * 64, TILE = 4, COLUMN_MAJOR = 102, NOT_TRANSPOSED = 111 };

typedef void real_gemm(int layout, int transpose_a, int transpose_b, int m, int n, int k,
                       double alpha, const void *a, int lda, const void *b, int ldb, double beta,
                       void *c, int ldc);
typedef void complex_gemm(int layout, int transpose_a, int transpose_b, int m, int n, int k,
                          const void *alpha, const void *a, int lda, const void *b, int ldb,
                          const void *beta, void *c, int ldc);

typedef double double_pair __attribute__((vector_size(16), aligned(8)));

static real_gemm *dgemm;
static complex_gemm *zgemm;

static void load_openblas(void)
{
    const char *name = getenv("JUPYTER_CUDA_BLAS");
    void *library = dlopen(name && *name ? name : "libopenblas.so.0", RTLD_NOW | RTLD_LOCAL);

    if (library) {
        dgemm = (real_gemm *)dlsym(library, "cblas_dgemm");
        zgemm = (complex_gemm *)dlsym(library, "cblas_zgemm");
    }
}

static bool add_with_openblas(const struct jc_matrix *a, const struct jc_matrix *b,
                              const struct jc_matrix *sum)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static const double complex one = 1;
    int m = (int)sum->rows;
    int n = (int)sum->columns;
    int k = (int)a->columns;

    if (m < TILE || n < TILE || m * n * k < SMALLEST_FOR_OPENBLAS)
        return false;
    pthread_once(&once, load_openblas);
    if (!dgemm || !zgemm)
        return false;

    if (jc_type_is_complex(sum->type))
        zgemm(COLUMN_MAJOR, NOT_TRANSPOSED, NOT_TRANSPOSED, m, n, k, &one, a->data, (int)a->step,
              b->data, (int)b->step, &one, sum->data, (int)sum->step);
    else
        dgemm(COLUMN_MAJOR, NOT_TRANSPOSED, NOT_TRANSPOSED, m, n, k, 1, a->data, (int)a->step,
              b->data, (int)b->step, 1, sum->data, (int)sum->step);
    return true;
}

static double *real_at(const struct jc_matrix *matrix, long row, long column)
{
    return (double *)matrix->data + row + column * matrix->step;
}

static double complex *complex_at(const struct jc_matrix *matrix, long row, long column)
{
    return (double complex *)matrix->data + row + column * matrix->step;
}

/* A square of sums that stays in vector registers. */
static void add_tile(const struct jc_matrix *a, const struct jc_matrix *b,
                     const struct jc_matrix *sum, long row, long column)
{
    double_pair tile[TILE][2] = {{{0}}};

    for (long k = 0; k < a->columns; k++) {
        const double_pair *left = (const double_pair *)real_at(a, row, k);
#pragma GCC unroll 4
        for (int j = 0; j < TILE; j++) {
            tile[j][0] += left[0] * *real_at(b, k, column + j);
            tile[j][1] += left[1] * *real_at(b, k, column + j);
        }
    }
#pragma GCC unroll 4
    for (int j = 0; j < TILE; j++) {
        double_pair *sums = (double_pair *)real_at(sum, row, column + j);
        sums[0] += tile[j][0];
        sums[1] += tile[j][1];
    }
}

static void add_real(const struct jc_matrix *a, const struct jc_matrix *b,
                     const struct jc_matrix *sum)
{
    long tiled_rows = sum->rows / TILE * TILE;
    long tiled_columns = sum->columns / TILE * TILE;

    for (long row = 0; row < tiled_rows; row += TILE)
        for (long column = 0; column < tiled_columns; column += TILE)
            add_tile(a, b, sum, row, column);

    for (long column = 0; column < sum->columns; column++) {
        long first_row = column < tiled_columns ? tiled_rows : 0;
        for (long k = 0; k < a->columns && first_row < sum->rows; k++)
            for (long row = first_row; row < sum->rows; row++)
                *real_at(sum, row, column) += *real_at(a, row, k) * *real_at(b, k, column);
    }
}

static void add_complex(const struct jc_matrix *a, const struct jc_matrix *b,
                        const struct jc_matrix *sum)
{
    for (long column = 0; column < sum->columns; column++)
        for (long k = 0; k < a->columns; k++)
            for (long row = 0; row < sum->rows; row++)
                *complex_at(sum, row, column) += *complex_at(a, row, k) * *complex_at(b, k, column);
}

void jc_product_add(const struct jc_matrix *a, const struct jc_matrix *b,
                    const struct jc_matrix *sum)
{
    if (add_with_openblas(a, b, sum))
        return;
    if (jc_type_is_complex(sum->type))
        add_complex(a, b, sum);
    else
        add_real(a, b, sum);
}
