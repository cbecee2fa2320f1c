/* A name that programs include for a part of cuda_runtime.h. */
#ifndef JC_CUDA_DEVICE_RUNTIME_API_H
#define JC_CUDA_DEVICE_RUNTIME_API_H

#include "cuda_runtime.h"

#endif
