/* The driver API needs a GPU, and the build says so where a program uses it. Many programs
   include this header and use nothing from it but the version and the C library. */
#ifndef JC_CUDA_H
#define JC_CUDA_H

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 13000

/* Often compared with a cudaError_t by mistake, which works. */
enum cudaError_enum { CUDA_SUCCESS };

#endif
