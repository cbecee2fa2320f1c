/* Builds matrix views, and finds their elements in memory. */
#include "cpu/libs/blas/matrix.h"

#include "cpu/include/jc/library.h"
#include "cpu/libs/blas/element.h"

#include <limits.h>

static const long all_diagonals = INT_MAX;

/* A place in the matrix as it is stored. */
struct place {
    long row, column;
};

static long least(long a, long b)
{
    return a < b ? a : b;
}

bool jc_type_is_complex(cudaDataType type)
{
    return type == CUDA_C_32F || type == CUDA_C_64F;
}

cudaDataType jc_type_real_part(cudaDataType type)
{
    if (!jc_type_is_complex(type))
        return type;
    return type == CUDA_C_32F ? CUDA_R_32F : CUDA_R_64F;
}

size_t jc_type_size(cudaDataType type)
{
    switch (type) {
    case CUDA_R_8I:
        return 1;
    case CUDA_R_16F:
    case CUDA_R_16BF:
        return 2;
    case CUDA_R_64F:
    case CUDA_C_32F:
        return 8;
    case CUDA_C_64F:
        return 16;
    default:
        return 4;
    }
}

struct jc_matrix jc_matrix_full(const char *name, cudaDataType type, const void *data, long rows,
                                long columns, long leading)
{
    return (struct jc_matrix){
        .name = name,
        .problem = rows < 0 || columns < 0 ? "has a negative size" : NULL,
        .data = (char *)data,
        .type = type,
        .stored_rows = rows,
        .step = leading,
        .below = all_diagonals,
        .above = all_diagonals,
        .rows = rows,
        .columns = columns,
    };
}

struct jc_matrix jc_matrix_vector(const char *name, cudaDataType type, const void *data,
                                  long length, long increment)
{
    struct jc_matrix vector =
        jc_matrix_full(name, type, data, length < 0 ? 0 : length, 1, increment);

    vector.storage = JC_STRIDED;
    return vector;
}

struct jc_matrix jc_matrix_band(struct jc_matrix full, long below, long above)
{
    if (below < 0 || above < 0)
        full.problem = "has a negative number of diagonals";
    full.storage = JC_BANDED;
    full.below = below;
    full.above = above;
    return full;
}

struct jc_matrix jc_matrix_packed(struct jc_matrix square)
{
    square.storage = JC_PACKED;
    return square;
}

struct jc_matrix jc_matrix_half(struct jc_matrix square, cublasFillMode_t uplo,
                                enum jc_symmetry symmetry)
{
    if (uplo == CUBLAS_FILL_MODE_LOWER)
        square.above = 0;
    else if (uplo == CUBLAS_FILL_MODE_UPPER)
        square.below = 0;
    else
        square.problem = "needs CUBLAS_FILL_MODE_LOWER or CUBLAS_FILL_MODE_UPPER";
    square.symmetry = symmetry;
    return square;
}

struct jc_matrix jc_matrix_triangle(struct jc_matrix square, cublasFillMode_t uplo,
                                    cublasDiagType_t diag)
{
    if ((unsigned)diag > CUBLAS_DIAG_UNIT)
        square.problem = "needs CUBLAS_DIAG_NON_UNIT or CUBLAS_DIAG_UNIT";
    square.unit_diagonal = diag == CUBLAS_DIAG_UNIT;
    return jc_matrix_half(square, uplo, JC_ZEROS);
}

struct jc_matrix jc_matrix_transposed(struct jc_matrix matrix)
{
    struct jc_matrix turned = matrix;

    turned.transposed = !matrix.transposed;
    turned.first_row = matrix.first_column;
    turned.first_column = matrix.first_row;
    turned.rows = matrix.columns;
    turned.columns = matrix.rows;
    return turned;
}

struct jc_matrix jc_matrix_operated(struct jc_matrix matrix, cublasOperation_t operation)
{
    if ((unsigned)operation > CUBLAS_OP_C)
        matrix.problem = "needs CUBLAS_OP_N, CUBLAS_OP_T or CUBLAS_OP_C";
    matrix.conjugated ^= operation == CUBLAS_OP_C;
    return operation == CUBLAS_OP_N ? matrix : jc_matrix_transposed(matrix);
}

struct jc_matrix jc_matrix_window(struct jc_matrix matrix, long row, long column, long rows,
                                  long columns)
{
    matrix.first_row += row;
    matrix.first_column += column;
    matrix.rows = least(rows, matrix.rows - row);
    matrix.columns = least(columns, matrix.columns - column);
    return matrix;
}

static struct place place_of(const struct jc_matrix *matrix, long row, long column)
{
    row += matrix->first_row;
    column += matrix->first_column;
    return matrix->transposed ? (struct place){column, row} : (struct place){row, column};
}

static bool is_in_band(const struct jc_matrix *matrix, struct place at)
{
    return at.row - at.column <= matrix->below && at.column - at.row <= matrix->above;
}

static long index_of(const struct jc_matrix *matrix, struct place at)
{
    switch (matrix->storage) {
    case JC_STRIDED:
        return (matrix->step < 0 ? at.row + 1 - matrix->stored_rows : at.row) * matrix->step;
    case JC_BANDED:
        return matrix->above + at.row - at.column + at.column * matrix->step;
    case JC_PACKED:
        if (matrix->below == 0)
            return at.row + at.column * (at.column + 1) / 2;
        return at.row + at.column * (2 * matrix->stored_rows - at.column - 1) / 2;
    default:
        return at.row + at.column * matrix->step;
    }
}

bool jc_matrix_is_blank(const struct jc_matrix *matrix)
{
    struct place first = place_of(matrix, 0, 0);
    struct place last = place_of(matrix, matrix->rows - 1, matrix->columns - 1);
    long either = matrix->symmetry == JC_ZEROS ? 0 : matrix->below + matrix->above;

    return first.row - last.column > (either ? either : matrix->below) ||
           first.column - last.row > (either ? either : matrix->above);
}

bool jc_matrix_is_stored(const struct jc_matrix *matrix, long row, long column)
{
    return is_in_band(matrix, place_of(matrix, row, column));
}

bool jc_matrix_is_plain(const struct jc_matrix *matrix)
{
    return !jc_type_is_complex(matrix->type) && matrix->below == all_diagonals &&
           matrix->above == all_diagonals;
}

long jc_matrix_index(const struct jc_matrix *matrix, long row, long column)
{
    return index_of(matrix, place_of(matrix, row, column));
}

double complex jc_matrix_get(const struct jc_matrix *matrix, long row, long column)
{
    struct place at = place_of(matrix, row, column);
    bool is_diagonal = at.row == at.column;
    bool conjugate = matrix->conjugated;

    if (is_diagonal && matrix->unit_diagonal)
        return 1;
    if (matrix->symmetry != JC_ZEROS && !is_in_band(matrix, at)) {
        at = (struct place){at.column, at.row};
        conjugate ^= matrix->symmetry == JC_HERMITIAN;
    }
    if (!is_in_band(matrix, at))
        return 0;

    long index = index_of(matrix, at);
    if (!jc_type_is_complex(matrix->type))
        return jc_element_load(matrix->type, matrix->data, index);

    cudaDataType part = jc_type_real_part(matrix->type);
    double real = jc_element_load(part, matrix->data, 2 * index);
    double imaginary = jc_element_load(part, matrix->data, 2 * index + 1);
    if (is_diagonal && matrix->symmetry == JC_HERMITIAN)
        return real;
    return jc_complex(real, conjugate ? -imaginary : imaginary);
}

void jc_matrix_set(const struct jc_matrix *matrix, long row, long column, double complex value)
{
    struct place at = place_of(matrix, row, column);
    long index = index_of(matrix, at);
    cudaDataType part = jc_type_real_part(matrix->type);
    bool is_real = at.row == at.column && matrix->symmetry == JC_HERMITIAN;

    if (part == matrix->type) {
        jc_element_store(part, matrix->data, index, creal(value));
    } else {
        jc_element_store(part, matrix->data, 2 * index, creal(value));
        jc_element_store(part, matrix->data, 2 * index + 1, is_real ? 0 : cimag(value));
    }
}

static bool check_run(const char *call, const struct jc_matrix *matrix, struct place first,
                      long count, bool write)
{
    size_t size = jc_type_size(matrix->type);

    return count <= 0 || jc_device_range(call, matrix->data + index_of(matrix, first) * (long)size,
                                         (size_t)count * size, write);
}

/* Gaps between the elements need never have been written, so they are left out. */
bool jc_matrix_check(const char *call, const struct jc_matrix *matrix, bool write)
{
    long rows = matrix->stored_rows;
    long columns = matrix->transposed ? matrix->rows : matrix->columns;
    bool is_general = matrix->below == all_diagonals && matrix->above == all_diagonals;
    bool is_fine = true;

    if (matrix->on_host)
        return true;
    if (is_general && matrix->step == (matrix->storage == JC_STRIDED ? 1 : rows))
        return check_run(call, matrix, (struct place){0, 0}, rows * columns, write);

    if (matrix->storage == JC_STRIDED) {
        for (long row = 0; row < rows && is_fine; row++)
            is_fine = check_run(call, matrix, (struct place){row, 0}, 1, write);
        return is_fine;
    }

    long below = matrix->below - (matrix->unit_diagonal && matrix->below == 0);
    long above = matrix->above - (matrix->unit_diagonal && matrix->above == 0);
    for (long column = 0; column < columns && is_fine; column++) {
        long first = column - least(above, column);
        long end = least(column + below + 1, rows);
        is_fine = check_run(call, matrix, (struct place){first, column}, end - first, write);
    }
    return is_fine;
}
