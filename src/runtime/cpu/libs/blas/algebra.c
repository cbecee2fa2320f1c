/* Sums, products and triangular solutions of matrix views. Products are formed block by block from
 * copies in host memory, so OpenBLAS's threads never touch device memory. */
#include "cpu/libs/blas/algebra.h"

#include "common/event.h"
#include "cpu/libs/blas/element.h"
#include "cpu/libs/blas/product.h"

#include <stdlib.h>

enum {
    BLOCK = 512,
    CACHED_ROWS = 256, /* few enough that a transposed operand's cache lines are used again */
    SMALL_SYSTEM = 8
};

struct jc_matrix jc_matrix_allocate(cudaDataType like, long rows, long columns)
{
    cudaDataType type = jc_type_is_complex(like) ? CUDA_C_64F : CUDA_R_64F;
    /* Columns a power of two apart would compete for the same cache sets. */
    long leading = rows % 64 ? rows : rows + 8;
    struct jc_matrix matrix = jc_matrix_full("work", type, NULL, rows, columns, leading);

    matrix.data = calloc((size_t)(leading * columns) + 1, jc_type_size(type));
    if (!matrix.data) {
        jc_event_say("cuBLAS: the host is out of memory");
        abort();
    }
    return matrix;
}

/* A walk down one column of a plain matrix. */
struct walk {
    cudaDataType type;
    void *data;
    long first, step;
};

static struct walk walk_down(const struct jc_matrix *matrix, long column)
{
    long first = jc_matrix_index(matrix, 0, column);

    return (struct walk){matrix->type, matrix->data, first,
                         jc_matrix_index(matrix, 1, column) - first};
}

static void combine_plain(double alpha, struct walk a, double beta, struct walk b, struct walk c,
                          long row, long end)
{
    for (; row < end; row++) {
        double value =
            alpha == 0 ? 0 : alpha * jc_element_load(a.type, a.data, a.first + row * a.step);
        if (beta != 0)
            value += beta * jc_element_load(b.type, b.data, b.first + row * b.step);
        jc_element_store(c.type, c.data, c.first + row * c.step, value);
    }
}

static void combine_any(double complex alpha, const struct jc_matrix *a, double complex beta,
                        const struct jc_matrix *b, const struct jc_matrix *c)
{
    for (long column = 0; column < c->columns; column++) {
        for (long row = 0; row < c->rows; row++) {
            if (!jc_matrix_is_stored(c, row, column))
                continue;
            double complex value = alpha == 0 ? 0 : jc_times(alpha, jc_matrix_get(a, row, column));
            if (beta != 0)
                value += jc_times(beta, jc_matrix_get(b, row, column));
            jc_matrix_set(c, row, column, value);
        }
    }
}

void jc_matrix_combine(double complex alpha, const struct jc_matrix *a, double complex beta,
                       const struct jc_matrix *b, const struct jc_matrix *c)
{
    if (!jc_matrix_is_plain(a) || !jc_matrix_is_plain(b) || !jc_matrix_is_plain(c)) {
        combine_any(alpha, a, beta, b, c);
    } else if (c->rows == 1 && c->columns > 1) {
        struct jc_matrix turned[] = {jc_matrix_transposed(*a), jc_matrix_transposed(*b),
                                     jc_matrix_transposed(*c)};
        jc_matrix_combine(alpha, &turned[0], beta, &turned[1], &turned[2]);
    } else {
        for (long row = 0; row < c->rows; row += CACHED_ROWS) {
            long end = row + CACHED_ROWS < c->rows ? row + CACHED_ROWS : c->rows;
            for (long column = 0; column < c->columns; column++)
                combine_plain(creal(alpha), walk_down(a, column), creal(beta), walk_down(b, column),
                              walk_down(c, column), row, end);
        }
    }
}

static struct jc_matrix allocate_block(const struct jc_matrix *matrix)
{
    struct jc_matrix first = jc_matrix_window(*matrix, 0, 0, BLOCK, BLOCK);

    return jc_matrix_allocate(matrix->type, first.rows, first.columns);
}

static struct jc_matrix copy_into(const struct jc_matrix *room, const struct jc_matrix *block)
{
    struct jc_matrix copy = jc_matrix_window(*room, 0, 0, block->rows, block->columns);

    jc_matrix_combine(1, block, 0, block, &copy);
    return copy;
}

void jc_matrix_multiply(double complex alpha, const struct jc_matrix *a, const struct jc_matrix *b,
                        double complex beta, const struct jc_matrix *c)
{
    struct jc_matrix rooms[] = {allocate_block(a), allocate_block(b), allocate_block(c)};

    for (long column = 0; column < c->columns; column += BLOCK) {
        for (long row = 0; row < c->rows; row += BLOCK) {
            struct jc_matrix result = jc_matrix_window(*c, row, column, BLOCK, BLOCK);
            struct jc_matrix sum = jc_matrix_window(rooms[2], 0, 0, result.rows, result.columns);

            jc_matrix_combine(0, &sum, 0, &sum, &sum);
            for (long k = 0; k < a->columns && alpha != 0; k += BLOCK) {
                struct jc_matrix left = jc_matrix_window(*a, row, k, BLOCK, BLOCK);
                struct jc_matrix right = jc_matrix_window(*b, k, column, BLOCK, BLOCK);
                if (jc_matrix_is_blank(&left) || jc_matrix_is_blank(&right))
                    continue;
                left = copy_into(&rooms[0], &left);
                right = copy_into(&rooms[1], &right);
                jc_product_add(&left, &right, &sum);
            }
            jc_matrix_combine(alpha, &sum, beta, &result, &result);
        }
    }
    for (int i = 0; i < 3; i++)
        free(rooms[i].data);
}

static void substitute(const struct jc_matrix *triangle, bool is_lower, const struct jc_matrix *x)
{
    long order = triangle->rows;

    for (long column = 0; column < x->columns; column++) {
        for (long step = 0; step < order; step++) {
            long row = is_lower ? step : order - 1 - step;
            double complex rest = jc_matrix_get(x, row, column);
            for (long k = is_lower ? 0 : row + 1; k < (is_lower ? row : order); k++)
                rest -= jc_times(jc_matrix_get(triangle, row, k), jc_matrix_get(x, k, column));
            jc_matrix_set(x, row, column, jc_over(rest, jc_matrix_get(triangle, row, row)));
        }
    }
}

/* Halving the system turns nearly all of the work into products. */
void jc_matrix_solve(const struct jc_matrix *triangle, const struct jc_matrix *x)
{
    bool is_lower = (triangle->above == 0) != triangle->transposed;
    long order = triangle->rows;

    if (order <= SMALL_SYSTEM) {
        substitute(triangle, is_lower, x);
        return;
    }

    long starts[] = {0, order / 2};
    long sizes[] = {order / 2, order - order / 2};
    int first = !is_lower;
    int second = is_lower;
    struct jc_matrix known = jc_matrix_window(*x, starts[first], 0, sizes[first], x->columns);
    struct jc_matrix unknown = jc_matrix_window(*x, starts[second], 0, sizes[second], x->columns);
    struct jc_matrix part =
        jc_matrix_window(*triangle, starts[first], starts[first], sizes[first], sizes[first]);

    jc_matrix_solve(&part, &known);
    part = jc_matrix_window(*triangle, starts[second], starts[first], sizes[second], sizes[first]);
    jc_matrix_multiply(-1, &part, &known, 1, &unknown);
    part =
        jc_matrix_window(*triangle, starts[second], starts[second], sizes[second], sizes[second]);
    jc_matrix_solve(&part, &unknown);
}
