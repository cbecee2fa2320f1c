/* A name that programs include for a part of cuda_runtime.h. */
#ifndef JC_TEXTURE_TYPES_H
#define JC_TEXTURE_TYPES_H

#include "cuda_runtime.h"

#endif
