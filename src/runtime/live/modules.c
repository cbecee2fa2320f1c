/* Loads a cell's shared object, and decides what each of its symbols is linked to. */
#include "live/modules.h"

#include "live/device.h"
#include "live/request.h"
#include "live/symbols.h"
#include "live/threads.h"
#include "live/variables.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* With a slot's number, it names a variable that a reference at file scope is bound to. */
static const char BOUND[] = "jc_bound_";

struct jc_live_module *_Atomic jc_modules;

/* What the references to one symbol get. With neither, the system's loader has decided. */
struct target {
    struct jc_symbol *symbol;
    char *fixed;
};

/* A function that the notebook has forgotten is still loaded, so only those named are linked. */
static struct jc_symbol *find_linked(const char *name)
{
    JC_REQUEST_FOREACH("link", linked)
        if (jc_request_stamp_is_within(linked, name))
            return jc_symbols_find(name);
    return NULL;
}

/* Weak, so that the system's loader does not miss them. */
static void mark_linked(struct jc_image *image, struct target *targets)
{
    for (size_t i = 1; i < image->symbol_count; i++) {
        Elf64_Sym *symbol = &image->symbols[i];
        const char *name = image->names + symbol->st_name;

        if (symbol->st_shndx != SHN_UNDEF)
            continue;
        if (strncmp(name, BOUND, strlen(BOUND)) == 0)
            targets[i].fixed = jc_live_address((int)strtol(name + strlen(BOUND), NULL, 10));
        else
            targets[i].symbol = find_linked(name);
        if (targets[i].fixed || targets[i].symbol)
            symbol->st_info = ELF64_ST_INFO(STB_WEAK, ELF64_ST_TYPE(symbol->st_info));
    }
}

/* The name with the stamps of the definitions that it comes from, to be freed; or NULL for none. */
static char *stamped_name(const char *name, bool is_strong)
{
    char *stamped = NULL;
    size_t size;
    FILE *text = NULL;

    JC_REQUEST_FOREACH("stamp", stamp) {
        if (!(is_strong ? jc_request_stamp_names : jc_request_stamp_is_within)(stamp, name))
            continue;
        if (!text && (text = open_memstream(&stamped, &size)))
            fputs(name, text);
        if (text)
            fprintf(text, " %s", stamp);
    }
    if (text)
        fclose(text);
    return stamped;
}

static struct jc_symbol *define(struct jc_live_module *module, const char *name,
                                const Elf64_Sym *symbol)
{
    struct jc_definition *definition = &module->definitions[module->definition_count++];

    *definition = (struct jc_definition){jc_symbols_add(name), module->base + symbol->st_value,
                                         .is_function = ELF64_ST_TYPE(symbol->st_info) == STT_FUNC};
    jc_symbols_define(definition);
    return definition->symbol;
}

/* A static of an inline function or a class is shared for as long as its definition stays. */
static struct target add_object(struct jc_live_module *module, const char *name,
                                const Elf64_Sym *symbol)
{
    bool is_strong = ELF64_ST_BIND(symbol->st_info) == STB_GLOBAL;
    bool is_of_class = strncmp(name, "_ZT", 3) == 0;
    char *stamped = is_of_class ? NULL : stamped_name(name, is_strong);
    struct target target = {.fixed = is_strong ? module->base + symbol->st_value : NULL};

    if (stamped && !(target.symbol = jc_symbols_find(stamped)))
        target.symbol = define(module, stamped, symbol);
    else if (!stamped && (is_strong || is_of_class))
        define(module, name, symbol);
    free(stamped);
    return target;
}

static void add_definitions(struct jc_live_module *module, const struct jc_image *image,
                            struct target *targets)
{
    for (size_t i = 1; i < image->symbol_count; i++) {
        const Elf64_Sym *symbol = &image->symbols[i];
        const char *name = image->names + symbol->st_name;
        int type = ELF64_ST_TYPE(symbol->st_info);

        if (symbol->st_shndx == SHN_UNDEF || strcmp(name, "_init") == 0 ||
            strcmp(name, "_fini") == 0)
            continue;
        if (strcmp(name, "main") == 0)
            module->main = (int (*)(int, char **, char **))(module->base + symbol->st_value);
        else if (type == STT_FUNC && ELF64_ST_BIND(symbol->st_info) == STB_GLOBAL)
            targets[i].symbol = define(module, name, symbol);
        else if (type == STT_OBJECT)
            targets[i] = add_object(module, name, symbol);
    }
}

static void add_stand_ins(void *handle, const struct jc_image *image, struct target *targets)
{
    for (size_t i = 1; i < image->symbol_count; i++)
        if (image->symbols[i].st_shndx == SHN_UNDEF && !targets[i].fixed)
            targets[i].fixed =
                jc_threads_stand_in(image->names + image->symbols[i].st_name, handle);
}

/* The loader protects only the whole pages of that range. */
static bool is_read_only(const struct jc_image *image, size_t offset)
{
    size_t end = (image->relro.start + image->relro.size) / getpagesize() * getpagesize();

    return offset >= image->relro.start && offset < end;
}

static void relocate(const struct jc_live_module *module, const struct jc_image *image,
                     const Elf64_Shdr *section, const struct target *targets)
{
    const Elf64_Rela *first = (const Elf64_Rela *)(image->bytes + section->sh_offset);

    for (const Elf64_Rela *each = first; each < first + section->sh_size / sizeof *each; each++) {
        const struct target *target = &targets[ELF64_R_SYM(each->r_info)];
        uintptr_t *slot = (uintptr_t *)(module->base + each->r_offset);

        if (target->symbol)
            jc_symbols_refer(target->symbol, slot, each->r_addend,
                             is_read_only(image, each->r_offset));
        else if (target->fixed)
            jc_symbols_write(slot, (uintptr_t)target->fixed + each->r_addend,
                             is_read_only(image, each->r_offset));
    }
}

static struct jc_live_module *adopt(void *handle, const struct jc_image *image,
                                    struct target *targets)
{
    struct jc_live_module *module = calloc(1, sizeof *module);
    size_t most = 1;
    struct link_map *map;

    for (size_t i = 0; i < image->symbol_count; i++)
        most += image->symbols[i].st_shndx != SHN_UNDEF &&
                (ELF64_ST_BIND(image->symbols[i].st_info) == STB_GLOBAL ||
                 ELF64_ST_TYPE(image->symbols[i].st_info) == STT_OBJECT);
    if (!module || dlinfo(handle, RTLD_DI_LINKMAP, &map) != 0)
        abort();
    *module = (struct jc_live_module){jc_modules,
                                      strdup(jc_request_text("identity")),
                                      (char *)map->l_addr,
                                      image->code,
                                      image->data,
                                      image->constructors,
                                      .definitions = calloc(most, sizeof *module->definitions)};
    if (!module->identity || !module->definitions)
        abort();
    add_definitions(module, image, targets);
    add_stand_ins(handle, image, targets);
    for (size_t i = 0; i < image->section_count; i++)
        if (image->sections[i].sh_type == SHT_RELA)
            relocate(module, image, &image->sections[i], targets);
    jc_modules = module;
    return module;
}

static struct jc_live_module *load(const char *folder, const char **why_not)
{
    static char reason[8192];
    struct jc_live_module *module = NULL;
    struct target *targets = NULL;
    struct jc_image image;
    char path[PATH_MAX];

    /* It is kept for addr2line, since a later cell may fail in this one's code. */
    snprintf(path, sizeof path, "%s/module-%ld", folder, jc_request_number("serial"));
    if (jc_image_read(&image, jc_request_text("module")))
        targets = calloc(image.symbol_count + 1, sizeof *targets);
    if (targets)
        mark_linked(&image, targets);
    if (targets && jc_image_write(&image, path)) {
        void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);

        snprintf(reason, sizeof reason, "%s", handle ? "" : dlerror());
        *why_not = handle ? NULL : reason;
        if (handle)
            jc_live_device_adopt(handle);
        module = handle ? adopt(handle, &image, targets) : NULL;
    } else {
        *why_not = strerror(errno);
    }
    if (!module)
        unlink(path);
    free(targets);
    free(image.bytes);
    return module;
}

struct jc_live_module *jc_modules_activate(const char *folder, const char **why_not)
{
    struct jc_live_module *module = jc_modules;
    const char *identity = jc_request_text("identity");

    while (module && !(module->is_constructed && strcmp(module->identity, identity) == 0))
        module = module->next;
    if (!module)
        return load(folder, why_not);
    for (size_t i = 0; i < module->definition_count; i++)
        jc_symbols_define(&module->definitions[i]);
    return module;
}

bool jc_modules_hold_code(uintptr_t address)
{
    for (const struct jc_live_module *module = jc_modules; module; module = module->next)
        if (address - (uintptr_t)(module->base + module->code.start) < module->code.size)
            return true;
    return false;
}

void jc_modules_forbid_code(bool forbids)
{
    for (const struct jc_live_module *module = jc_modules; module; module = module->next) {
        size_t slack = module->code.start % getpagesize();

        mprotect(module->base + module->code.start - slack, module->code.size + slack,
                 forbids ? PROT_READ : PROT_READ | PROT_EXEC);
    }
}
