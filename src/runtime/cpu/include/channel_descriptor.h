/* A name that programs include for a part of cuda_runtime.h. */
#ifndef JC_CHANNEL_DESCRIPTOR_H
#define JC_CHANNEL_DESCRIPTOR_H

#include "cuda_runtime.h"

#endif
