/*
 * Addresses in the shared state space. The dynamic array and each module's variables lie far apart
 * here, so each gets a window of small numbers, the kernel's own first.
 */
#include "cpu/check/shared.h"
#include "cpu/include/jc/ptx.h"
#include "cpu/util.h"

/* An address and its number agree in their low bits, and so in their alignment. */
enum { KEPT_ALIGNMENT = 4096, SPACE_BETWEEN = 64 * 1024 };

/* What is not in shared memory gets a number from here on, which no window has. */
static const uint32_t NOWHERE = 0xff000000;

struct window {
    uintptr_t base;
    size_t size;
    uint32_t number; /* of `base` */
};

static __thread struct {
    const struct jc_kernel_entry *kernel;
    const struct jc_module *newest_module;
    struct window *items;
    size_t count;
} windows;

static void add_window(uintptr_t base, size_t size)
{
    const struct window *last = windows.count ? &windows.items[windows.count - 1] : NULL;
    size_t start =
        last ? jc_round_up(last->number + last->size + SPACE_BETWEEN, KEPT_ALIGNMENT) : 0;

    windows.items = jc_grow(windows.items, windows.count, sizeof *windows.items);
    windows.items[windows.count++] =
        (struct window){base, size, (uint32_t)(start + base % KEPT_ALIGNMENT)};
}

static void find_windows(void)
{
    const struct jc_kernel_entry *kernel = jc_self ? jc_self->launch->kernel : NULL;

    if (!kernel || (kernel == windows.kernel && jc_program.modules == windows.newest_module))
        return;

    const struct jc_module *own = jc_module_of(kernel);
    windows.kernel = kernel;
    windows.newest_module = jc_program.modules;
    windows.count = 0;
    add_window((uintptr_t)jc_dynamic_shared - JC_DYNAMIC_FRONT_GAP,
               JC_DYNAMIC_FRONT_GAP + JC_DYNAMIC_SPACE);
    add_window((uintptr_t)own->shared_address(), own->shared_size);
    for (const struct jc_module *module = windows.newest_module; module; module = module->next)
        if (module != own)
            add_window((uintptr_t)module->shared_address(), module->shared_size);
}

uint32_t jc_ptx_to_shared(const void *address)
{
    find_windows();
    for (size_t i = 0; i < windows.count; i++) {
        size_t offset = (uintptr_t)address - windows.items[i].base;

        if (offset < windows.items[i].size)
            return windows.items[i].number + (uint32_t)offset;
    }
    return NOWHERE | (uint32_t)(uintptr_t)address;
}

void *jc_ptx_from_shared(uint64_t address)
{
    find_windows();
    for (size_t i = 0; i < windows.count; i++)
        if (address - windows.items[i].number < windows.items[i].size)
            return (void *)(windows.items[i].base + address - windows.items[i].number);
    /* On a GPU the low half of a generic address happens to serve too, and programs rely on it. */
    for (size_t i = 0; i < windows.count; i++)
        if ((uint32_t)(address - windows.items[i].base) < windows.items[i].size)
            return (void *)(windows.items[i].base + (uint32_t)(address - windows.items[i].base));
    jc_kernel_fault(
        cudaErrorIllegalAddress,
        "the kernel used %#llx as an address in shared memory, far from any array there",
        (unsigned long long)address);
}

char *jc_ptx_aligned(char *address, size_t alignment)
{
    if ((uintptr_t)address % alignment)
        jc_kernel_fault(cudaErrorMisalignedAddress,
                        "the kernel used an address that is not a multiple of %zu for an "
                        "instruction that needs it",
                        alignment);
    return address;
}
