/* The program's kernels, as nvcc's start-up code registers them. */
#include "gpu/kernels.h"

#include "gpu/cuda.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { KERNEL_LIMIT = 8192 };

char *__cxa_demangle(const char *symbol, char *buffer, size_t *size, int *status);
void __real___cudaRegisterFunction(void *module, const void *stub, char *device_function,
                                   const char *symbol, int thread_limit, void *thread, void *block,
                                   void *block_size, void *grid_size, void *warp_size);

static struct jc_kernel kernels[KERNEL_LIMIT];
static int kernel_count;
/* With no driver a kernel gets no handle, and is known only as the one last asked for. */
static const void *expected_stub;

void __wrap___cudaRegisterFunction(void *module, const void *stub, char *device_function,
                                   const char *symbol, int thread_limit, void *thread, void *block,
                                   void *block_size, void *grid_size, void *warp_size)
{
    if (kernel_count < KERNEL_LIMIT)
        kernels[kernel_count++] = (struct jc_kernel){.stub = stub, .symbol = symbol};
    __real___cudaRegisterFunction(module, stub, device_function, symbol, thread_limit, thread,
                                  block, block_size, grid_size, warp_size);
}

struct jc_kernel *jc_kernels_find(const void *identity)
{
    if (!identity)
        identity = expected_stub;
    for (int i = 0; identity && i < kernel_count; i++)
        if (kernels[i].stub == identity || kernels[i].handle == identity)
            return &kernels[i];
    return NULL;
}

void jc_kernels_expect(const struct jc_call *call)
{
    expected_stub = (const void *)jc_call_word(call, 1);
}

void jc_kernels_add_handle(const struct jc_call *call)
{
    struct jc_kernel *kernel = jc_kernels_find((const void *)jc_call_word(call, 1));

    if (kernel)
        kernel->handle = *(const void **)jc_call_word(call, 0);
}

void jc_kernel_learn_parameters(struct jc_kernel *kernel)
{
    if (kernel->parameters_known)
        return;
    kernel->parameters_known = true;

    int (*parameter_info)(void *, size_t, size_t *, size_t *) =
        cuda_driver_function("cuFuncGetParamInfo");
    void *function;
    size_t offset, size;

    if (!parameter_info || __real_cudaGetFuncBySymbol(&function, kernel->stub) != 0)
        return;
    for (size_t i = 0; i < JC_PARAMETERS_KEPT && !parameter_info(function, i, &offset, &size); i++)
        if (size == sizeof(void *))
            kernel->pointer_sized |= 1U << i;
}

static char *signature_of(const struct jc_kernel *kernel)
{
    bool is_mangled = strncmp(kernel->symbol, "_Z", 2) == 0;

    return is_mangled ? __cxa_demangle(kernel->symbol, NULL, NULL, NULL) : NULL;
}

static int nesting_change(char byte)
{
    return (byte == '(' || byte == '<') - (byte == ')' || byte == '>');
}

/* The bracket that opens the parameter list, which ends a signature. */
static char *parameters_of(char *signature)
{
    char *at = signature + strlen(signature);

    for (int depth = 0; at > signature;)
        if ((depth += nesting_change(*--at)) == 0)
            break;
    return at;
}

void jc_kernel_name(const struct jc_kernel *kernel, char *name, size_t size)
{
    char *signature = signature_of(kernel);
    const char *start = signature ? signature : kernel->symbol;

    if (signature)
        *parameters_of(signature) = '\0';
    if (strncmp(start, "void ", 5) == 0)
        start += 5;
    /* A library's kernel has pages of template arguments. */
    if (strlen(start) >= size)
        snprintf(name, size, "%.*s<...>", (int)strcspn(start, "<"), start);
    else
        snprintf(name, size, "%s", start);
    free(signature);
}

bool jc_kernel_takes_pointer(const struct jc_kernel *kernel, int parameter)
{
    char *signature = signature_of(kernel);
    bool is_pointer = false;
    int depth = 0;

    if (!signature)
        return false;
    for (const char *at = parameters_of(signature); *at; at++) {
        depth += nesting_change(*at);
        parameter -= depth == 1 && *at == ',';
        is_pointer |= depth == 1 && parameter == 0 && *at == '*';
    }
    free(signature);
    return is_pointer;
}
