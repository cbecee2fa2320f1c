/* The CPU device's back end: builds CUDA sources with the host compiler and no toolkit. */
#ifndef DEVICE_CPU_BUILD_H
#define DEVICE_CPU_BUILD_H

#include "compile/spec.h"

build_function cpu_build;

#endif
