/* threadIdx and its kin, which every .cu file already has. */
#ifndef JC_DEVICE_LAUNCH_PARAMETERS_H
#define JC_DEVICE_LAUNCH_PARAMETERS_H

#include "vector_types.h"

#endif
