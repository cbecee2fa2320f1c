/* The CUDA runtime of the CPU device. Every .cu file begins with it; C and C++ files may include
 * it. */
#ifndef JC_CUDA_RUNTIME_H
#define JC_CUDA_RUNTIME_H
#define __CUDA_RUNTIME_H__

#pragma GCC system_header

/* Programs lean on nvcc having included these. */
#ifdef JC_CPU_DEVICE
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <new>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utility>
#endif

#include "cuda_runtime_api.h"
#include "vector_functions.h"

#if __has_include("jc/texture.h")
#include "jc/texture.h"
#endif

#ifdef __cplusplus
#include "jc/api_overloads.h"
#endif

#ifdef JC_CPU_DEVICE
#include "jc/atomics.h"
#include "jc/builtins.h"
#include "jc/intrinsics.h"
#include "jc/kernel.h"
#include "jc/math.h"
#include "jc/warp.h"
#if defined(JC_COUNT_STATEMENTS) && defined(__CUDA_ARCH__)
#include "jc/counting.h"
#elif defined(JC_STEP_STATEMENTS) && defined(__CUDA_ARCH__)
#include "jc/stepping.h"
#endif
#endif

#endif
