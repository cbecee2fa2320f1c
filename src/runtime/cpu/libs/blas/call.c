/* Checks a described cuBLAS call, and runs it in its stream. */
#include "cpu/libs/blas/call.h"

#include "common/library_status.h"
#include "cpu/include/jc/library.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

cublasStatus_t jc_blas_refuse(const char *call, cublasStatus_t status, const char *cause, ...)
{
    char text[400];
    va_list arguments;

    va_start(arguments, cause);
    vsnprintf(text, sizeof text, cause, arguments);
    va_end(arguments);
    jc_library_failed(call, (int)status, cublasGetStatusName(status), text);
    return status;
}

cublasStatus_t jc_blas_refuse_handle(const char *call)
{
    return jc_blas_refuse(call, CUBLAS_STATUS_NOT_INITIALIZED,
                          "the handle is null; cublasCreate makes one");
}

struct jc_matrix jc_blas_values(const struct jc_blas_call *call, const char *name,
                                cudaDataType type, const void *pointer, int count)
{
    struct jc_matrix values = jc_matrix_vector(name, type, pointer, count, 1);

    values.on_host = call->handle && call->handle->pointer_mode == CUBLAS_POINTER_MODE_HOST;
    if (!pointer)
        values.problem = "is null";
    return values;
}

/* A scalar on the host is read at once: the program may change it as soon as the call returns. */
struct jc_scalar jc_blas_scalar(const struct jc_blas_call *call, const char *name,
                                cudaDataType type, const void *pointer)
{
    struct jc_matrix source = jc_blas_values(call, name, type, pointer, 1);

    if (!source.on_host || !pointer)
        return (struct jc_scalar){.source = source};
    return (struct jc_scalar){.value = jc_matrix_get(&source, 0, 0)};
}

void jc_blas_scale(struct jc_blas_call *call, const void *alpha, const void *beta)
{
    call->alpha = jc_blas_scalar(call, "alpha", call->type, alpha);
    call->beta = jc_blas_scalar(call, "beta", call->type, beta);
}

struct jc_blas_call *jc_blas_indirect(struct jc_blas_call *call, int batch)
{
    call->a.is_indirect = call->b.is_indirect = call->c.is_indirect = true;
    call->batch = batch;
    return call;
}

struct jc_blas_call *jc_blas_strided(struct jc_blas_call *call, long long a, long long b,
                                     long long c, int batch)
{
    call->a.stride = a;
    call->b.stride = b;
    call->c.stride = c;
    call->batch = batch;
    return call;
}

bool jc_blas_reads(const struct jc_blas_call *call, const struct jc_matrix *operand)
{
    return jc_matrix_check(call->name, operand, false);
}

bool jc_blas_writes(const struct jc_blas_call *call, const struct jc_matrix *operand)
{
    return jc_matrix_check(call->name, operand, true);
}

bool jc_blas_updates(const struct jc_blas_call *call, const struct jc_matrix *operand)
{
    return jc_blas_reads(call, operand) && jc_blas_writes(call, operand);
}

static bool load_scalar(const struct jc_blas_call *call, struct jc_scalar *scalar)
{
    if (!scalar->source.name)
        return true;
    if (!jc_blas_reads(call, &scalar->source))
        return false;
    scalar->value = jc_matrix_get(&scalar->source, 0, 0);
    return true;
}

static bool select_member(const struct jc_blas_call *call, struct jc_matrix *operand, int member)
{
    if (!operand->name || !operand->data)
        return true;
    if (!operand->is_indirect) {
        operand->data += member * operand->stride * (long long)jc_type_size(operand->type);
        return true;
    }

    char *const *pointer = (char *const *)operand->data + member;
    if (!jc_device_range(call->name, (const void *)pointer, sizeof *pointer, false))
        return false;
    operand->data = *pointer;
    return true;
}

static void run_batch(void *data)
{
    struct jc_blas_call whole = *(const struct jc_blas_call *)data;

    if (!load_scalar(&whole, &whole.alpha) || !load_scalar(&whole, &whole.beta))
        return;
    for (int i = 0; i < whole.batch; i++) {
        struct jc_blas_call member = whole;
        if (!select_member(&whole, &member.a, i) || !select_member(&whole, &member.b, i) ||
            !select_member(&whole, &member.c, i) || !select_member(&whole, &member.d, i))
            return;
        member.run(&member);
    }
}

static cublasStatus_t check_operand(const char *call, const struct jc_matrix *operand)
{
    long rows =
        operand->storage == JC_BANDED ? operand->below + operand->above + 1 : operand->stored_rows;

    if (!operand->name)
        return CUBLAS_STATUS_SUCCESS;
    if (operand->problem)
        return jc_blas_refuse(call, CUBLAS_STATUS_INVALID_VALUE, "%s %s", operand->name,
                              operand->problem);
    if (operand->storage <= JC_BANDED && (operand->step < rows || operand->step < 1))
        return jc_blas_refuse(call, CUBLAS_STATUS_INVALID_VALUE,
                              "the leading dimension of %s is %ld, but its columns hold %ld "
                              "elements (cuBLAS stores matrices by columns)",
                              operand->name, operand->step, rows);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t jc_blas_submit(struct jc_blas_call *call,
                              void (*run)(const struct jc_blas_call *call))
{
    const struct jc_matrix *operands[] = {
        &call->a, &call->b, &call->c, &call->d, &call->alpha.source, &call->beta.source, NULL};

    if (!call->handle)
        return jc_blas_refuse_handle(call->name);
    if (call->batch < 0)
        call->problem = "the batch has a negative size";
    if (call->problem)
        return jc_blas_refuse(call->name, CUBLAS_STATUS_INVALID_VALUE, "%s", call->problem);
    for (int i = 0; operands[i]; i++) {
        cublasStatus_t status = check_operand(call->name, operands[i]);
        if (status)
            return status;
    }

    call->run = run;
    if (jc_api_enter(call->name) ||
        jc_stream_submit(call->handle->stream, run_batch, call, sizeof *call))
        return CUBLAS_STATUS_EXECUTION_FAILED;
    if (call->a.on_host || call->b.on_host || call->c.on_host || call->d.on_host)
        jc_stream_await(call->handle->stream);
    return CUBLAS_STATUS_SUCCESS;
}

void jc_blas_combine(const struct jc_blas_call *call)
{
    if ((call->alpha.value == 0 || jc_blas_reads(call, &call->a)) &&
        (call->beta.value == 0 || jc_blas_reads(call, &call->b)) && jc_blas_writes(call, &call->c))
        jc_matrix_combine(call->alpha.value, &call->a, call->beta.value, &call->b, &call->c);
}

static bool can_multiply(const struct jc_blas_call *call)
{
    return call->c.rows > 0 && call->c.columns > 0 &&
           (call->alpha.value == 0 ||
            (jc_blas_reads(call, &call->a) && jc_blas_reads(call, &call->b))) &&
           (call->beta.value == 0 || jc_blas_reads(call, &call->c)) &&
           jc_blas_writes(call, &call->c);
}

void jc_blas_multiply(const struct jc_blas_call *call)
{
    if (can_multiply(call))
        jc_matrix_multiply(call->alpha.value, &call->a, &call->b, call->beta.value, &call->c);
}

void jc_blas_multiply_twice(const struct jc_blas_call *call)
{
    bool is_hermitian = call->c.symmetry == JC_HERMITIAN;
    cublasOperation_t mirror = is_hermitian ? CUBLAS_OP_C : CUBLAS_OP_T;
    struct jc_matrix left = jc_matrix_operated(call->b, mirror);
    struct jc_matrix right = jc_matrix_operated(call->a, mirror);
    double complex alpha = call->alpha.value;

    if (!can_multiply(call))
        return;
    jc_matrix_multiply(alpha, &call->a, &call->b, call->beta.value, &call->c);
    jc_matrix_multiply(is_hermitian ? conj(alpha) : alpha, &left, &right, 1, &call->c);
}

void jc_blas_transform(const struct jc_blas_call *call)
{
    if (!can_multiply(call))
        return;

    struct jc_matrix copy = jc_matrix_allocate(call->type, call->b.rows, call->b.columns);
    jc_matrix_combine(call->alpha.value, &call->b, 0, &call->b, &copy);
    jc_matrix_multiply(call->alpha.value != 0, &call->a, &copy, 0, &call->c);
    free(copy.data);
}

void jc_blas_solve(const struct jc_blas_call *call)
{
    bool is_zero = call->alpha.value == 0;

    if ((!is_zero && !(jc_blas_reads(call, &call->a) && jc_blas_reads(call, &call->c))) ||
        !jc_blas_writes(call, &call->c))
        return;
    jc_matrix_combine(call->alpha.value, &call->c, 0, &call->c, &call->c);
    if (!is_zero)
        jc_matrix_solve(&call->a, &call->c);
}
