/* A name that programs include for a part of cuda_runtime.h. */
#ifndef JC_BUILTIN_TYPES_H
#define JC_BUILTIN_TYPES_H

#include "cuda_runtime.h"

#endif
