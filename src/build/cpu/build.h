/* The CPU device's back end: builds CUDA sources with the host compiler and no toolkit. */
#ifndef BUILD_CPU_BUILD_H
#define BUILD_CPU_BUILD_H

#include "build/build.h"

build_function cpu_build;

#endif
