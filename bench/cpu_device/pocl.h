/* Runs the kernels of kernels.cl with PoCL. Any failure ends the program. */
#ifndef BENCH_POCL_H
#define BENCH_POCL_H

#include <stdbool.h>
#include <stddef.h>

/* Each array has `count` floats. False if this version of PoCL lacks what the kernel needs. */
bool pocl_prepare(const char *kernel, const float *a, const float *b, size_t count, int n);

/* Returns when the kernel has ended. */
void pocl_launch(const size_t threads[2], const size_t block[2]);

/* Fetches the first `count` results, and frees the arrays. */
void pocl_finish(float *c, size_t count);

#endif
