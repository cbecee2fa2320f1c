/* A name that programs include for a part of cuda_runtime.h. */
#ifndef JC_DRIVER_FUNCTIONS_H
#define JC_DRIVER_FUNCTIONS_H

#include "cuda_runtime.h"

#endif
