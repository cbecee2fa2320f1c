/* The GPU in a live process: the watcher's turn from cell to cell, the profiler, and modules'
 * variables. */
#include "live/device.h"

#include "gpu/allocations.h"
#include "gpu/captures.h"
#include "gpu/cuda.h"
#include "gpu/libraries.h"
#include "live/device_variables.h"
#include "live/gpu/mapped.h"
#include "live/gpu/memory.h"
#include "live/modules.h"

#include <stdlib.h>
#include <string.h>

enum { COPY_BY_ADDRESSES = 4 };

const int jc_live_device_patience_ms = 2000;

/* A variable that has been registered, and whose address cannot be asked for until all are. */
struct registered {
    struct registered *next;
    const void *owner; /* the live module */
    void **module;
    void *host; /* for a managed one, where its address is put */
    const char *symbol;
    size_t size;
    bool is_managed;
};

struct visitor {
    jc_block_visitor *visit;
    void *context;
};

void __real___cudaRegisterVar(void **module, char *host, char *device, const char *symbol,
                              int is_extern, size_t size, int is_constant, int is_global);
void __real___cudaRegisterManagedVar(void **module, void **host, char *device, const char *symbol,
                                     int is_extern, size_t size, int is_constant, int is_global);
char __cudaInitModule(void **module);

/* The newest first. */
static struct registered *registered, *settled;
static bool was_reset;
static void (*end_profile)(void);

static void note_registered(struct registered variable)
{
    struct registered *copy = malloc(sizeof *copy);

    variable.next = registered;
    if (copy)
        *(registered = copy) = variable;
}

void __wrap___cudaRegisterVar(void **module, char *host, char *device, const char *symbol,
                              int is_extern, size_t size, int is_constant, int is_global)
{
    note_registered(
        (struct registered){NULL, jc_device_variables_active(), module, host, symbol, size, false});
    __real___cudaRegisterVar(module, host, device, symbol, is_extern, size, is_constant, is_global);
}

void __wrap___cudaRegisterManagedVar(void **module, void **host, char *device, const char *symbol,
                                     int is_extern, size_t size, int is_constant, int is_global)
{
    note_registered(
        (struct registered){NULL, jc_device_variables_active(), module, host, symbol, size, true});
    __real___cudaRegisterManagedVar(module, host, device, symbol, is_extern, size, is_constant,
                                    is_global);
}

static void add_variable(const struct registered *variable)
{
    void *address = NULL;

    if (!jc_device_variables_wants(variable->symbol))
        return;
    if (variable->is_managed && __cudaInitModule(variable->module))
        address = *(void **)variable->host;
    else if (__real_cudaGetSymbolAddress(&address, variable->host) != 0)
        __real_cudaGetLastError();
    if (address)
        jc_device_variables_add(variable->symbol, address, variable->size);
}

void jc_live_device_settle(void)
{
    for (const struct registered *each = registered; each != settled; each = each->next)
        add_variable(each);
    settled = registered;
}

void jc_live_device_adopt(void *handle)
{
    jc_libraries_watch(handle);
}

static bool stand_in(const struct jc_call *call, int *code)
{
    if (call->function->name[0] == '_')
        return false;
    if (strcmp(call->function->name, "cudaDeviceReset") != 0)
        return jc_live_memory_stand_in(call, code);
    /* After a fault the memory is worth more than a reset that could not help. */
    if ((*code = __real_cudaDeviceSynchronize()) != 0)
        return true;
    jc_live_memory_free_all();
    jc_device_variables_reset();
    was_reset = true;
    /* Their variables now have other addresses. */
    for (struct jc_live_module *module = jc_modules; module; module = module->next)
        module->is_constructed = false;
    return false;
}

void jc_live_device_start(bool wants_context)
{
    jc_watch_stand_in = stand_in;
    if (wants_context && __real_cudaFree(NULL) != 0)
        __real_cudaGetLastError();
}

/* The driver reads this variable only once, so the profiler is loaded and told by hand. */
static void begin_profile(void)
{
    const char *path = getenv("CUDA_INJECTION64_PATH");
    void *profiler = path && getenv("JUPYTER_CUDA_CUPTI") ? dlopen(path, RTLD_NOW) : NULL;
    void (*begin)(void) = profiler ? dlsym(profiler, "jc_profiler_begin_cell") : NULL;

    end_profile = begin ? dlsym(profiler, "jc_profiler_end_cell") : NULL;
    if (begin)
        begin();
}

void jc_live_device_begin(void)
{
    jc_live_memory_begin_cell();
    begin_profile();
}

bool jc_live_device_finish(bool was_cut_short)
{
    bool is_usable = jc_watch_finish_cell(was_cut_short);

    for (const struct registered *each = registered; was_reset && each; each = each->next)
        if (each->owner == jc_device_variables_active())
            add_variable(each);
    was_reset = false;
    if (end_profile)
        end_profile();
    end_profile = NULL;
    return is_usable;
}

bool jc_live_device_is_in_kernel(void)
{
    return false;
}

void jc_live_device_stop_kernel(void) {}

static void visit_other(uintptr_t start, size_t size, const char *kind, void *context)
{
    const struct visitor *visitor = context;

    if (!jc_mapped_covers(start))
        visitor->visit(&(struct jc_block_of_memory){start, size, kind}, visitor->context);
}

void jc_live_device_each_block(jc_block_visitor *visit, void *context)
{
    jc_live_memory_each(visit, context);
    jc_allocations_each(visit_other, &(struct visitor){visit, context});
}

/* It waits for every stream, before and after, as the default one alone would not. */
bool jc_live_device_copy(void *to, const void *from, size_t size)
{
    return !jc_captures_any() && __real_cudaDeviceSynchronize() == 0 &&
           __real_cudaMemcpy(to, from, size, COPY_BY_ADDRESSES) == 0 &&
           __real_cudaDeviceSynchronize() == 0;
}
