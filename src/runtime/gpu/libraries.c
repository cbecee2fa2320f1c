/* Points an object's imports from CUDA's libraries at wrappers that look at the status. */
#include "gpu/libraries.h"

#include "common/library_status.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The first two are also in the assembly below. */
enum { WRAPPER_COUNT = 256, WRAPPER_BYTES = 32, NOT_READY = 600 };

static const struct library {
    const char *file; /* how its name starts */
    const char *namer;
} libraries[] = {
    {"libcublas.", "cublasGetStatusName"},
    {"libcublasLt.", "cublasLtGetStatusName"},
    {"libcusparse.", "cusparseGetErrorName"},
    {"libcuda.", "cuGetErrorName"},
    {"libcurand.", NULL},
    {"libcufft.", NULL},
    {"libcusolver", NULL},
};

/* Functions with one of these in their names may return something else than a status. */
static const char *const without_status[] = {
    "Name", "String", "Version", "Xerbla", "Callback", "SetMask", "cusparseGetMat",
};

/* A wrapper knows no signature, so it passes on every register and stack word that might matter. */
typedef uintptr_t word;
#define EIGHT(type, name)                                                                          \
    type name##0, type name##1, type name##2, type name##3, type name##4, type name##5,            \
        type name##6, type name##7
#define PARAMETERS                                                                                 \
    EIGHT(word, a), EIGHT(word, b), EIGHT(word, c), EIGHT(word, d), EIGHT(word, e), EIGHT(double, f)
#define ARGUMENTS EIGHT(, a), EIGHT(, b), EIGHT(, c), EIGHT(, d), EIGHT(, e), EIGHT(, f)

static struct function {
    int (*real)(PARAMETERS);
    void *namer;
    bool is_drivers;
    char name[96]; /* as a program spells it */
} functions[WRAPPER_COUNT];
static size_t function_count;

/*
 * Each wrapper leaves its number in a floating-point register, as one more argument. No function
 * of these libraries has so many of those.
 */
#if defined(__x86_64__)
#define WRAPPER "endbr64; mov $.Ljc_number, %eax; movq %rax, %xmm7; jmp jc_libraries_call\n"
#else
#define WRAPPER "hint 34; mov x9, #.Ljc_number; fmov d7, x9; b jc_libraries_call\n"
#endif

__asm__(".pushsection .text\n.balign 32\n.hidden jc_library_wrappers\njc_library_wrappers:\n"
        ".set .Ljc_number, 0\n.rept 256\n.balign 32\n" WRAPPER
        ".set .Ljc_number, .Ljc_number + 1\n.endr\n.popsection\n");
extern char jc_library_wrappers[] __attribute__((visibility("hidden")));

static void report(const struct function *function, int status)
{
    const char *name = NULL;
    int saved = errno;

    if (function->namer && function->is_drivers)
        ((int (*)(int, const char **))function->namer)(status, &name);
    else if (function->namer)
        name = ((const char *(*)(int))function->namer)(status);
    jc_library_failed(function->name, status, name, NULL);
    errno = saved;
}

__attribute__((used, visibility("hidden"))) int jc_libraries_call(PARAMETERS)
{
    word number;

    memcpy(&number, &f7, sizeof number);

    const struct function *function = &functions[number];
    int status = function->real(ARGUMENTS);

    if (status != 0 && !(function->is_drivers && status == NOT_READY))
        report(function, status);
    return status;
}

static const struct library *library_of(void *function)
{
    Dl_info found;

    if (!function || !dladdr(function, &found) || !found.dli_fname)
        return NULL;
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++)
        if (strncmp(basename(found.dli_fname), libraries[i].file, strlen(libraries[i].file)) == 0)
            return &libraries[i];
    return NULL;
}

static bool returns_status(void *handle, const char *symbol)
{
    char newer[128];

    for (size_t i = 0; i < sizeof without_status / sizeof *without_status; i++)
        if (strstr(symbol, without_status[i]))
            return false;
    /* The routines of the old cublas.h return their results. */
    snprintf(newer, sizeof newer, "%s_v2", symbol);
    return strncmp(symbol, "cublas", strlen("cublas")) != 0 || !dlsym(handle, newer);
}

/* Without the suffixes that the headers' macros add: _v2 and its kin, _ptsz and _ptds. */
static void spell(const char *symbol, char *name, size_t size)
{
    size_t length = 0;

    for (const char *at = symbol; *at && length + 1 < size; at++) {
        if (at[0] == '_' && at[1] == 'v' && at[2] >= '2' && at[2] <= '9')
            at += 2;
        else if (strcmp(at, "_ptsz") == 0 || strcmp(at, "_ptds") == 0)
            break;
        else
            name[length++] = *at;
    }
    name[length] = '\0';
}

/* NULL if it is not to be watched. */
static void *wrapper_for(void *handle, const char *symbol)
{
    void *real = strncmp(symbol, "cu", 2) == 0 && strncmp(symbol, "cuda", 4) != 0
                     ? dlsym(handle, symbol)
                     : NULL;
    const struct library *library = library_of(real);
    size_t number = 0;

    if (!library || !returns_status(handle, symbol))
        return NULL;
    while (number < function_count && (void *)functions[number].real != real)
        number++;
    if (number == WRAPPER_COUNT)
        return NULL;
    if (number == function_count) {
        struct function *function = &functions[function_count++];

        function->real = (int (*)(PARAMETERS))real;
        function->namer = library->namer ? dlsym(handle, library->namer) : NULL;
        function->is_drivers = strcmp(library->file, "libcuda.") == 0;
        spell(symbol, function->name, sizeof function->name);
    }
    return jc_library_wrappers + number * WRAPPER_BYTES;
}

struct imports {
    const Elf64_Sym *symbols;
    const char *names;
    const Elf64_Rela *calls;
    size_t call_bytes;
};

/* The loader has already added the object's base to these addresses. */
static struct imports imports_of(const struct link_map *object)
{
    struct imports imports = {0};

    for (const Elf64_Dyn *entry = object->l_ld; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_SYMTAB)
            imports.symbols = (const Elf64_Sym *)entry->d_un.d_ptr;
        else if (entry->d_tag == DT_STRTAB)
            imports.names = (const char *)entry->d_un.d_ptr;
        else if (entry->d_tag == DT_JMPREL)
            imports.calls = (const Elf64_Rela *)entry->d_un.d_ptr;
        else if (entry->d_tag == DT_PLTRELSZ)
            imports.call_bytes = entry->d_un.d_val;
    }
    return imports;
}

void jc_libraries_watch(void *handle)
{
    size_t page = (size_t)getpagesize();
    struct link_map *object;

    if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, &object) != 0)
        return;

    struct imports imports = imports_of(object);
    if (!imports.calls || !imports.symbols || !imports.names)
        return;
    for (size_t i = 0; i < imports.call_bytes / sizeof *imports.calls; i++) {
        const Elf64_Rela *call = &imports.calls[i];
        const Elf64_Sym *symbol = &imports.symbols[ELF64_R_SYM(call->r_info)];
        void *wrapper = wrapper_for(handle, imports.names + symbol->st_name);
        uintptr_t slot = object->l_addr + call->r_offset;

        /* The table is read-only in an object that was bound at once. */
        if (wrapper && mprotect((void *)(slot / page * page), page, PROT_READ | PROT_WRITE) == 0)
            *(void **)slot = wrapper;
    }
    dlerror();
}

__attribute__((constructor(102))) static void watch_own_object(void)
{
    struct link_map *object;
    Dl_info unused;
    int saved = errno;

    if (dladdr1(functions, &unused, (void **)&object, RTLD_DL_LINKMAP))
        jc_libraries_watch(
            dlopen(object->l_name[0] ? object->l_name : NULL, RTLD_LAZY | RTLD_NOLOAD));
    errno = saved;
}
