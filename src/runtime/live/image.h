/* A shared object's file in memory, and the parts of it that linking needs. */
#ifndef JC_LIVE_IMAGE_H
#define JC_LIVE_IMAGE_H

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>

struct jc_range {
    size_t start, size;
};

/* Ranges count from the address that it is loaded at. */
struct jc_image {
    char *bytes;
    size_t size;
    const Elf64_Shdr *sections;
    size_t section_count;
    Elf64_Sym *symbols;
    size_t symbol_count;
    const char *names;
    struct jc_range code, relro, data, constructors;
};

/* Also takes out the list of constructors, so that loading it runs none of the cell's code. */
bool jc_image_read(struct jc_image *image, const char *path);
bool jc_image_write(const struct jc_image *image, const char *path);

#endif
