/* What one .cu file puts on the device, checked against what a GPU would allow. */
#include "device/cpu/assembly/module.h"

#include "base/files.h"
#include "base/multimap.h"
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { STATIC_SHARED_LIMIT = 48 * 1024, CONSTANT_LIMIT = 64 * 1024 };

/* The host compiler accepts these in a kernel, and they would seem to work. */
static const struct {
    const char *symbol;
    const char *error;
} refused_in_kernels[] = {
    {"_ZSt4cout", "std::cout cannot be used in device code; use printf"},
    {"_ZSt4cerr", "std::cerr cannot be used in device code; use printf"},
    {"rand", "rand() cannot be called in device code; use curand_kernel.h"},
    {"cudaDeviceSynchronize", "cudaDeviceSynchronize() cannot be called in device code"},
    {"cudaStreamSynchronize", "cudaStreamSynchronize() cannot be called in device code"},
    {"cudaEventSynchronize", "cudaEventSynchronize() cannot be called in device code"},
};

struct walk {
    const struct module *module;
    const struct assembly *device;
    const struct cpu_rewrite *rewrite;
    struct buf *errors;
    unsigned number;
    const struct symbol *kernel; /* where the walk began; NULL if not at one */
    size_t shared_bytes;
    bool failed;
};

/* Whether `name` is a part of the mangled symbol and, if `as_last`, the part that it names. */
static bool has_name(const char *symbol, const char *name, bool as_last)
{
    char *part = xasprintf("%zu%s", strlen(name), name);
    bool found = text_equal(symbol, name);

    for (const char *at = symbol; !found && text_starts(symbol, "_Z") && (at = strstr(at, part));
         at++) {
        const char *rest = at + strlen(part);

        found = !as_last || !*rest || text_equal(rest, "E") || *rest == '_' || *rest == 'B' ||
                (*rest == 'I' && !text_starts(symbol, "_ZZ"));
    }
    free(part);
    return found;
}

static bool is_static_in_function(const struct symbol *symbol)
{
    return text_starts(symbol->name, "_ZZ");
}

static bool is_compiler_made(const struct symbol *symbol)
{
    return text_starts(symbol->name, "_ZG") || text_starts(symbol->name, "_ZT") ||
           text_starts(symbol->name, "__tls") || strchr(symbol->name, '.');
}

static bool declares(const struct cpu_variable *declared, const struct symbol *symbol)
{
    if ((declared->kind == CPU_SHARED) != (symbol->storage == STORAGE_THREAD))
        return false;
    if (declared->function && !has_name(symbol->name, declared->function, false))
        return false;
    return !is_compiler_made(symbol) && has_name(symbol->name, declared->name, true);
}

/* Whatever could be a name in the symbol, since a digit may also end the name before it. */
static void add_possible_names(const char *symbol, struct strv *names)
{
    strv_push(names, symbol);
    for (const char *at = symbol; text_starts(symbol, "_Z") && *at; at++) {
        char *name;
        size_t length = isdigit((unsigned char)*at) ? strtoul(at, &name, 10) : 0;

        if (length)
            strv_take(names, xstrndup(name, length));
    }
}

/* The last declaration that fits wins. */
static void consider(struct module_variable *variable, const struct cpu_variable *declared)
{
    if (declared == variable->declared || !declares(declared, variable->symbol))
        return;
    /* Overloaded kernels may each have an array of one name. */
    if (variable->declared && variable->symbol->storage == STORAGE_THREAD)
        variable->line_is_certain = false;
    if (!variable->declared || declared > variable->declared) {
        variable->declared = declared;
        variable->kind = declared->kind;
    }
}

/* `declarations` finds the rewrite's variables by their function's name, or else their own. */
static void read_variable(struct module *module, struct symbol *symbol,
                          const struct cpu_rewrite *rewrite, const struct multimap *declarations)
{
    struct module_variable variable = {symbol, .line_is_certain = true};
    struct strv names = STRV_INIT;

    add_possible_names(symbol->name, &names);
    for (size_t i = 0; i < names.count; i++) {
        struct positions found = multimap_find(declarations, names.items[i]);

        for (size_t j = 0; j < found.count; j++)
            consider(&variable, &rewrite->variables[found.items[j]]);
    }
    strv_release(&names);
    if (symbol->storage == STORAGE_THREAD)
        variable.kind = CPU_SHARED;
    if (variable.declared || symbol->storage == STORAGE_THREAD ||
        (symbol->storage == STORAGE_WRITABLE && is_static_in_function(symbol))) {
        *APPEND(module->variables, module->variable_count) = variable;
        symbol->variable = module->variable_count;
    }
}

const struct module_variable *module_variable_of(const struct module *module,
                                                 const struct symbol *symbol)
{
    return symbol && symbol->variable ? &module->variables[symbol->variable - 1] : NULL;
}

static void fail(struct walk *walk, struct source_line where, const char *message)
{
    if (!walk->failed)
        buf_addf(walk->errors, "%s:%d: error: %s\n", assembly_file(walk->device, where), where.line,
                 message);
    walk->failed = true;
}

/* The last plain name in a mangled symbol, which for a variable is its own. */
static char *plain_name(const char *symbol)
{
    const char *name = symbol;
    size_t length = strlen(symbol);

    for (char *at = (char *)symbol; text_starts(symbol, "_Z") && *at;) {
        if (!isdigit((unsigned char)*at)) {
            at++;
            continue;
        }
        length = strtoul(at, &at, 10);
        length = strnlen(at, length);
        name = at;
        at += length;
    }
    return xstrndup(name, length);
}

/* Where the statement is in a library's header, the kernel's line says more. */
static void refuse_ptx(struct walk *walk, const struct symbol_use *use, size_t number)
{
    if (number >= walk->rewrite->refusal_count)
        return;

    const struct cpu_refusal *refusal = &walk->rewrite->refusals[number];
    struct buf message = BUF_INIT;

    buf_addf(&message, "the CPU device does not support %s", refusal->what);
    if (refusal->is_in_system_header)
        buf_addf(&message, ", which this kernel reaches in %s, line %d",
                 path_name(assembly_file(walk->device, use->where)), use->where.line);
    buf_adds(&message, "; this needs a GPU");
    fail(walk, refusal->is_in_system_header ? walk->kernel->where : use->where, message.data);
    buf_release(&message);
}

static void check_use(struct walk *walk, const struct symbol_use *use)
{
    const struct symbol *used = use->symbol;
    const char *refusal = text_after(used->name, CPU_REFUSAL_SYMBOL);

    if (refusal)
        refuse_ptx(walk, use, strtoul(refusal, NULL, 10));
    for (size_t i = 0; i < COUNT_OF(refused_in_kernels); i++)
        if (!used->is_defined && text_equal(used->name, refused_in_kernels[i].symbol))
            fail(walk, use->where, refused_in_kernels[i].error);
    if (used->storage != STORAGE_WRITABLE || is_compiler_made(used) ||
        module_variable_of(walk->module, used))
        return;

    char *name = plain_name(used->name);
    char *message =
        xasprintf("'%s' is a host variable, which device code cannot use; pass it as an "
                  "argument, or declare it const, __device__ or __constant__",
                  name);
    fail(walk, use->where, message);
    free(message);
    free(name);
}

static void visit(struct walk *walk, struct symbol *symbol)
{
    const struct module_variable *variable = module_variable_of(walk->module, symbol);

    symbol->visited = walk->number;
    if (variable && variable->kind == CPU_SHARED && variable->declared)
        walk->shared_bytes += symbol->size;
    for (size_t i = 0; i < symbol->use_count; i++) {
        const struct symbol_use *use = &symbol->uses[i];

        if (use->symbol->visited == walk->number || use->symbol->is_kernel)
            continue;
        if (walk->kernel)
            check_use(walk, use);
        visit(walk, use->symbol);
    }
}

static void check_total(struct walk *walk, const struct symbol *kernel, size_t bytes, size_t limit,
                        const char *format)
{
    if (bytes <= limit)
        return;

    char *message = xasprintf(format, bytes, limit);
    fail(walk, kernel->where, message);
    free(message);
}

static size_t constant_bytes(const struct module *module)
{
    size_t bytes = 0;

    for (size_t i = 0; i < module->variable_count; i++)
        if (module->variables[i].kind == CPU_CONSTANT)
            bytes += module->variables[i].symbol->size;
    return bytes;
}

static void read_kernel(struct module *module, struct walk *walk, struct symbol *kernel)
{
    walk->number++;
    walk->kernel = kernel;
    walk->shared_bytes = 0;
    visit(walk, kernel);
    *APPEND(module->kernels, module->kernel_count) =
        (struct module_kernel){kernel, walk->shared_bytes};
    check_total(walk, kernel, walk->shared_bytes, STATIC_SHARED_LIMIT,
                "this kernel declares %zu bytes of __shared__ memory; a device allows %zu");
    if (module->kernel_count == 1)
        check_total(
            walk, kernel, constant_bytes(module), CONSTANT_LIMIT,
            "this kernel's file declares %zu bytes of __constant__ memory; a device allows %zu");
}

bool module_read(struct module *module, const struct assembly *device,
                 const struct cpu_rewrite *rewrite, struct buf *errors)
{
    struct walk walk = {module, device, rewrite, errors, .number = 1};
    struct multimap declarations = {0};

    for (size_t i = 0; i < rewrite->variable_count; i++) {
        const struct cpu_variable *declared = &rewrite->variables[i];

        multimap_add(&declarations, declared->function ? declared->function : declared->name, i);
    }
    for (size_t i = 0; i < device->symbol_count; i++) {
        struct symbol *symbol = device->symbols[i];

        if (symbol->is_defined && symbol->storage != STORAGE_CODE)
            read_variable(module, symbol, rewrite, &declarations);
    }
    multimap_release(&declarations);
    for (size_t i = 0; i < device->symbol_count; i++) {
        struct symbol *symbol = device->symbols[i];

        if (symbol->is_defined && (symbol->is_protected || module_variable_of(module, symbol)))
            visit(&walk, symbol);
    }
    for (size_t i = 0; i < device->symbol_count; i++)
        if (device->symbols[i]->is_kernel)
            read_kernel(module, &walk, device->symbols[i]);
    return !walk.failed;
}

void module_release(struct module *module)
{
    free(module->kernels);
    free(module->variables);
    *module = (struct module){0};
}
