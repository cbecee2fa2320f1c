/* Only the primitives; the pipeline classes belong to libcu++, which needs a GPU. */
#ifndef JC_CUDA_PIPELINE_H
#define JC_CUDA_PIPELINE_H

#include "cuda_pipeline_primitives.h"

#endif
