/* The macros that nvcc would define for a build, as options for the host compiler. */
#ifndef DEVICE_CPU_NVCC_MACROS_H
#define DEVICE_CPU_NVCC_MACROS_H

#include "compile/spec.h"
#include "device/cpu/rewrite/rewrite.h"

/* Those that a C or C++ file gets. */
void nvcc_macros_plain(const struct build_spec *spec, struct strv *argv);
void nvcc_macros_cuda(const struct build_spec *spec, enum cpu_pass pass, struct strv *argv);

#endif
