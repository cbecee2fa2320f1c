/* Reads what the host's linker has just written, so it takes the file's shape on trust. */
#include "live/image.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static void take_out_constructors(struct jc_image *image, Elf64_Dyn *entry)
{
    for (; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_INIT_ARRAY) {
            image->constructors.start = entry->d_un.d_ptr;
        } else if (entry->d_tag == DT_INIT_ARRAYSZ) {
            image->constructors.size = entry->d_un.d_val;
            entry->d_un.d_val = 0;
        }
    }
}

static void read_segments(struct jc_image *image, const Elf64_Ehdr *header)
{
    const Elf64_Phdr *segments = (const Elf64_Phdr *)(image->bytes + header->e_phoff);

    for (const Elf64_Phdr *each = segments; each < segments + header->e_phnum; each++) {
        struct jc_range range = {each->p_vaddr, each->p_memsz};

        if (each->p_type == PT_DYNAMIC)
            take_out_constructors(image, (Elf64_Dyn *)(image->bytes + each->p_offset));
        else if (each->p_type == PT_GNU_RELRO)
            image->relro = range;
        else if (each->p_type == PT_LOAD && each->p_flags & PF_X)
            image->code = range;
        else if (each->p_type == PT_LOAD && each->p_flags & PF_W)
            image->data = range;
    }
}

static void read_sections(struct jc_image *image, const Elf64_Ehdr *header)
{
    image->sections = (const Elf64_Shdr *)(image->bytes + header->e_shoff);
    image->section_count = header->e_shnum;
    for (size_t i = 0; i < image->section_count; i++) {
        const Elf64_Shdr *section = &image->sections[i];

        if (section->sh_type != SHT_DYNSYM)
            continue;
        image->symbols = (Elf64_Sym *)(image->bytes + section->sh_offset);
        image->symbol_count = section->sh_size / sizeof *image->symbols;
        image->names = image->bytes + image->sections[section->sh_link].sh_offset;
    }
}

bool jc_image_read(struct jc_image *image, const char *path)
{
    FILE *file = fopen(path, "re");
    struct stat status;

    *image = (struct jc_image){0};
    if (file && fstat(fileno(file), &status) == 0 && (size_t)status.st_size > sizeof(Elf64_Ehdr) &&
        (image->bytes = malloc(status.st_size)) && fread(image->bytes, status.st_size, 1, file))
        image->size = status.st_size;
    if (file)
        fclose(file);
    if (!image->bytes || !image->size)
        return false;
    read_segments(image, (const Elf64_Ehdr *)image->bytes);
    read_sections(image, (const Elf64_Ehdr *)image->bytes);
    return true;
}

bool jc_image_write(const struct jc_image *image, const char *path)
{
    FILE *file = fopen(path, "we");
    bool ok = file && fwrite(image->bytes, image->size, 1, file) == 1;

    return file && fclose(file) == 0 && ok;
}
