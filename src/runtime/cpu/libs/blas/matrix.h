/* One view of every operand that cuBLAS takes: any type of element; full, banded or packed storage;
 * general, symmetric or triangular; transposed or not. Views own nothing and are passed by value.
 */
#ifndef JC_CPU_LIBS_BLAS_MATRIX_H
#define JC_CPU_LIBS_BLAS_MATRIX_H

#include "cpu/include/cublas_v2.h"

#include <complex.h>
#include <stdbool.h>

enum jc_storage { JC_FULL, JC_BANDED, JC_PACKED, JC_STRIDED };

/* What the elements that are not stored are. */
enum jc_symmetry { JC_ZEROS, JC_SYMMETRIC, JC_HERMITIAN };

struct jc_matrix {
    const char *name;    /* the parameter's, for messages; NULL for no operand */
    const char *problem; /* what is wrong with the arguments that described it, if anything */
    char *data;
    cudaDataType type;
    bool on_host;

    /* As stored. */
    enum jc_storage storage;
    enum jc_symmetry symmetry;
    long stored_rows;
    long step;         /* the leading dimension, or a vector's increment */
    long below, above; /* how many diagonals are stored on each side of the main one */
    bool unit_diagonal;

    /* As seen. */
    bool transposed, conjugated;
    long first_row, first_column, rows, columns;

    /* In a batch, `data` is an array of pointers, or else members lie `stride` elements apart. */
    bool is_indirect;
    long long stride;
};

/* C11's CMPLX, which glibc does not give to every compiler. */
#define jc_complex(real, imaginary) __builtin_complex((double)(real), (double)(imaginary))

bool jc_type_is_complex(cudaDataType type);
cudaDataType jc_type_real_part(cudaDataType type);
size_t jc_type_size(cudaDataType type);

struct jc_matrix jc_matrix_full(const char *name, cudaDataType type, const void *data, long rows,
                                long columns, long leading);
/* A column. With a negative increment it runs backwards; a negative length counts as 0. */
struct jc_matrix jc_matrix_vector(const char *name, cudaDataType type, const void *data,
                                  long length, long increment);

/* These restrict what is stored, and come before any change of view. */
struct jc_matrix jc_matrix_band(struct jc_matrix full, long below, long above);
struct jc_matrix jc_matrix_packed(struct jc_matrix square);
struct jc_matrix jc_matrix_half(struct jc_matrix square, cublasFillMode_t uplo,
                                enum jc_symmetry symmetry);
struct jc_matrix jc_matrix_triangle(struct jc_matrix square, cublasFillMode_t uplo,
                                    cublasDiagType_t diag);

struct jc_matrix jc_matrix_operated(struct jc_matrix matrix, cublasOperation_t operation);
struct jc_matrix jc_matrix_transposed(struct jc_matrix matrix);
/* The part that begins at a place, cut off at the matrix's edges. */
struct jc_matrix jc_matrix_window(struct jc_matrix matrix, long row, long column, long rows,
                                  long columns);

/* Whether the view lies wholly among the zeros that are not stored. */
bool jc_matrix_is_blank(const struct jc_matrix *matrix);
bool jc_matrix_is_stored(const struct jc_matrix *matrix, long row, long column);

/* Whether every element is real and stored, so that jc_matrix_index() is linear. */
bool jc_matrix_is_plain(const struct jc_matrix *matrix);
long jc_matrix_index(const struct jc_matrix *matrix, long row, long column);

double complex jc_matrix_get(const struct jc_matrix *matrix, long row, long column);
/* The element must be stored. */
void jc_matrix_set(const struct jc_matrix *matrix, long row, long column, double complex value);

/* Checks the stored elements of a whole matrix as jc_device_range() does. */
bool jc_matrix_check(const char *call, const struct jc_matrix *matrix, bool write);

#endif
