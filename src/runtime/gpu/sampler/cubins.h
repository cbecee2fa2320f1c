/* Keeps the modules that have line information, since the driver will not hand them back later. */
#ifndef JC_GPU_SAMPLER_CUBINS_H
#define JC_GPU_SAMPLER_CUBINS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool jc_cubins_have_lines(const void *image, size_t size);
void jc_cubins_keep(uint64_t checksum, const void *image, size_t size);

/* Writes it where the notebook looks, under the name that it stores. False if it was not kept. */
bool jc_cubins_save(uint64_t checksum, char *name, size_t name_size);

#endif
