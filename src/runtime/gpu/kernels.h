/* The program's kernels: their names and parameters, noted while the driver can still tell. */
#ifndef JC_GPU_KERNELS_H
#define JC_GPU_KERNELS_H

#include "gpu/watch.h"

#include <stddef.h>

enum { JC_PARAMETERS_KEPT = 16 };

struct jc_kernel {
    const void *stub;   /* the host function that stands for it */
    const void *handle; /* what CUDA 13 launches it by */
    const char *symbol;
    bool parameters_known;
    uint16_t pointer_sized; /* a bit for each parameter that could be a pointer */
};

/* Before and after __cudaGetKernel. */
void jc_kernels_expect(const struct jc_call *call);
void jc_kernels_add_handle(const struct jc_call *call);

/* By stub or by handle; NULL if it is unknown. */
struct jc_kernel *jc_kernels_find(const void *identity);

/* Only after a launch of it has succeeded. */
void jc_kernel_learn_parameters(struct jc_kernel *kernel);

/* Its name as in the source, with any template arguments. */
void jc_kernel_name(const struct jc_kernel *kernel, char *name, size_t size);
bool jc_kernel_takes_pointer(const struct jc_kernel *kernel, int parameter);

#endif
