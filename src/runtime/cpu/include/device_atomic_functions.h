/* A name that programs include for a part of cuda_runtime.h. */
#ifndef JC_DEVICE_ATOMIC_FUNCTIONS_H
#define JC_DEVICE_ATOMIC_FUNCTIONS_H

#include "cuda_runtime.h"

#endif
