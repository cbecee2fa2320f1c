/* CUDA arrays, kept as rows without padding in ordinary device memory. */
#ifndef JC_CPU_LIBS_TEXTURE_ARRAY_H
#define JC_CPU_LIBS_TEXTURE_ARRAY_H

#include "cpu/include/jc/texture.h"

#include <stdbool.h>

/* A box of elements. Each size is at least 1. */
struct jc_image {
    char *data;
    size_t width, height, depth;
    size_t pitch;
    size_t element_size;
    struct cudaChannelFormatDesc format;
    bool is_cubemap, is_layered; /* then the depth counts faces, or layers, or the faces of all */
};

/* Each returns false if `array` was never allocated or has been freed. */
bool jc_array_image(const struct cudaArray *array, struct jc_image *image);
bool jc_array_memory(const struct cudaArray *array, struct cudaPitchedPtr *memory,
                     size_t *element_size);

/* Each reports its failure as that of `call`. */
cudaError_t jc_array_find(const char *call, const struct cudaArray *array, struct jc_image *image);
cudaError_t jc_format_size(const char *call, const struct cudaChannelFormatDesc *format,
                           size_t *element_size);

#endif
