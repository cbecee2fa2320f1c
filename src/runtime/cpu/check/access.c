/* Judges an access that a kernel is about to make. */
#include "cpu/check/access.h"

#include "cpu/check/finding.h"
#include "cpu/check/race.h"
#include "cpu/check/shadow.h"
#include "cpu/check/shared.h"
#include "cpu/executor/fault.h"
#include "cpu/memory/arena.h"
#include "cpu/profile/sampling.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* An access so near to shared memory was meant for it. */
enum { SHARED_NEIGHBOURHOOD = 64 * 1024, NULL_PAGE_BYTES = 1 << 20 };

static struct jc_finding finding_for(const char *kind, const struct jc_access *access)
{
    return (struct jc_finding){
        .kind = kind,
        .site = access->site,
        .action = access->manner >= JC_MANNER_COUNTING ? "atomic"
                  : access->is_write                   ? "write"
                                                       : "read",
        .address = access->address,
        .size = access->size,
    };
}

static void report_in(const char *kind, const struct jc_access *access,
                      const struct jc_allocation *allocation, const char *call)
{
    struct jc_finding finding = finding_for(kind, access);

    finding.allocation = allocation;
    finding.call = call;
    jc_finding_report(&finding);
}

static void report_shared_overrun(const struct jc_access *access)
{
    struct jc_finding finding = finding_for("out_of_bounds", access);

    finding.is_shared = true;
    jc_finding_report(&finding);
}

static bool is_within(const struct jc_allocation *allocation, const struct jc_access *access,
                      const char *call)
{
    if (!allocation->is_freed && jc_allocation_holds(allocation, access->address, access->size))
        return true;
    report_in(allocation->is_freed ? "use_after_free" : "out_of_bounds", access, allocation, call);
    return false;
}

static void check_written(struct jc_allocation *allocation, const struct jc_access *access,
                          const char *call)
{
    if (access->is_write)
        jc_shadow_mark_written(allocation, access->address, access->size);
    else if (jc_shadow_is_unwritten(allocation, access->address, access->size))
        report_in("never_written", access, allocation, call);
}

static bool check_global(struct jc_block *block, struct jc_allocation *allocation,
                         const struct jc_access *access)
{
    if (!is_within(allocation, access, NULL))
        return false;
    if (jc_sample && !(allocation->variable && allocation->variable->kind == JC_VARIABLE_CONSTANT))
        jc_sampling_add(access, false, (uintptr_t)access->address - allocation->start);
    if (jc_program.checks != JC_CHECKS_ALL)
        return true;
    check_written(allocation, access, NULL);

    struct jc_cell *cells = jc_shadow_cells(allocation);
    if (cells)
        jc_race_check(block, cells + ((uintptr_t)access->address / 4 - allocation->start / 4),
                      access, false);
    return true;
}

static bool check_shared(struct jc_block *block, const struct jc_region *region,
                         const struct jc_access *access)
{
    size_t offset = (uintptr_t)access->address - region->base;

    if (access->size > region->size - offset ||
        memchr(region->uses + offset, JC_BYTE_GAP, access->size)) {
        report_shared_overrun(access);
        return false;
    }
    if (jc_sample && region->uses[offset] == JC_BYTE_SHARED)
        jc_sampling_add(access, true, offset);
    if (region->uses[offset] == JC_BYTE_SHARED)
        jc_race_check(block, region->cells + offset / 4, access, true);
    return true;
}

static bool lies_in(const void *address, const void *start, size_t size)
{
    return (uintptr_t)address - (uintptr_t)start < size;
}

/* Stacks, arguments and built-in variables. */
static bool is_private(const struct jc_block *block, const void *address)
{
    return jc_stacks_hold(&block->stacks, address) ||
           lies_in(address, block->launch, block->launch->size) ||
           lies_in(address, &jc_thread_index, sizeof jc_thread_index) ||
           lies_in(address, &jc_block_index, sizeof jc_block_index) ||
           lies_in(address, &jc_block_size, sizeof jc_block_size) ||
           lies_in(address, &jc_grid_size, sizeof jc_grid_size);
}

static bool is_mapped(const void *address)
{
    size_t page = (size_t)getpagesize();
    unsigned char resident;

    return (uintptr_t)address - jc_arena.base >= jc_arena.size &&
           mincore((void *)((uintptr_t)address / page * page), page, &resident) == 0;
}

/* The address is in no memory of the device's, so a GPU would trap. */
static __attribute__((noreturn)) void trap(const struct jc_block *block,
                                           const struct jc_access *access)
{
    const char *verb = access->is_write ? "wrote" : "read";

    if ((uintptr_t)access->address + NULL_PAGE_BYTES < 2 * (uintptr_t)NULL_PAGE_BYTES)
        jc_kernel_fault(cudaErrorIllegalAddress, "the kernel %s through a null pointer", verb);
    if (jc_shared_nearest(block, access->address).distance < SHARED_NEIGHBOURHOOD &&
        block->launch->kernel->static_shared + block->launch->shape.dynamic_shared > 0)
        report_shared_overrun(access);
    else if (is_mapped(access->address))
        report_in("host_pointer", access, NULL, NULL);
    else
        jc_kernel_fault(cudaErrorIllegalAddress, "the kernel %s at %p, far from any allocation",
                        verb, access->address);
    jc_fault_after_finding(cudaErrorIllegalAddress);
}

/* Variables are found by a search, so the last two are kept at hand. */
static struct jc_allocation *recent_allocation(const struct jc_block_checks *checks,
                                               const void *address)
{
    for (int i = 0; i < 2; i++)
        if (checks->recent[i] && !checks->recent[i]->is_freed &&
            jc_allocation_holds(checks->recent[i], address, 1))
            return checks->recent[i];
    return NULL;
}

static struct jc_allocation *find_allocation(struct jc_block_checks *checks, const void *address)
{
    struct jc_allocation *allocation = jc_allocation_near(address);

    if (allocation &&
        (allocation->source == JC_FROM_VARIABLE || allocation->source == JC_FROM_HOST)) {
        checks->recent[1] = checks->recent[0];
        checks->recent[0] = allocation;
    }
    return allocation;
}

/* The host's constants lie among the device's, and are known only by having been passed in. */
static bool is_argument_from_host(const struct jc_launch *launch, const void *address)
{
    for (unsigned i = 0; launch->is_from_host && i < launch->code.parameter_count; i++)
        if (launch->code.parameters[i].size == sizeof address &&
            *(const void *const *)launch->arguments[i] == address)
            return true;
    return false;
}

static bool is_constant(struct jc_block_checks *checks, const void *address)
{
    return (uintptr_t)address - checks->constants_start < checks->constants_size ||
           jc_find_read_only(address, &checks->constants_start, &checks->constants_size);
}

bool jc_access_check(const void *address, size_t size, bool is_write, enum jc_manner manner,
                     const void *site)
{
    struct jc_block *block = jc_self;
    struct jc_access access = {address, size, is_write, manner, site};

    if (!block || jc_program.checks == JC_CHECKS_OFF || size == 0)
        return true;

    struct jc_allocation *allocation = recent_allocation(&block->checks, address);
    const struct jc_region *region = allocation ? NULL : jc_shared_region(block, address);
    if (region)
        return check_shared(block, region, &access);
    if (allocation || (allocation = find_allocation(&block->checks, address)))
        return check_global(block, allocation, &access);
    if (is_private(block, address) || (!is_write && is_constant(&block->checks, address) &&
                                       !is_argument_from_host(block->launch, address)))
        return true;
    trap(block, &access);
}

void jc_access_check_alignment(const void *address, size_t alignment)
{
    if ((uintptr_t)address % alignment != 0 && jc_self && jc_program.checks != JC_CHECKS_OFF)
        jc_kernel_fault(
            cudaErrorMisalignedAddress,
            "the kernel used an address that is not a multiple of %zu for a type that needs it",
            alignment);
}

void jc_access_check_written(const void *address, size_t size, const void *site)
{
    const struct jc_allocation *allocation =
        jc_arena_find((uintptr_t)address) ? jc_allocation_at(address) : NULL;

    if (allocation && jc_allocation_holds(allocation, address, size) &&
        jc_shadow_is_unwritten(allocation, address, size))
        report_in("never_written",
                  &(struct jc_access){address, size, false, JC_MANNER_ATOMIC, site}, allocation,
                  NULL);
}

void jc_check_read(const void *pointer, size_t bytes)
{
    jc_access_check(pointer, bytes, false, JC_MANNER_PLAIN, JC_CALLER);
}

void jc_check_write(void *pointer, size_t bytes)
{
    jc_access_check(pointer, bytes, true, JC_MANNER_PLAIN, JC_CALLER);
}

/* These can reach beyond any gap, so a bad one is left out. */
void *jc_device_memcpy(void *to, const void *from, size_t size)
{
    bool can_read = jc_access_check(from, size, false, JC_MANNER_PLAIN, JC_CALLER);

    if (jc_access_check(to, size, true, JC_MANNER_PLAIN, JC_CALLER) && can_read)
        memmove(to, from, size);
    return to;
}

void *jc_device_memset(void *to, int value, size_t size)
{
    if (jc_access_check(to, size, true, JC_MANNER_PLAIN, JC_CALLER))
        memset(to, value, size);
    return to;
}

bool jc_device_range(const char *call, const void *pointer, size_t bytes, bool write)
{
    struct jc_allocation *allocation = jc_allocation_near(pointer);
    struct jc_stack stack;

    if (bytes == 0 || (allocation && !allocation->is_freed && !allocation->written &&
                       jc_allocation_holds(allocation, pointer, bytes)))
        return true;
    /* Every use of the library comes from the same place within it. */
    jc_capture_stack(&stack);

    struct jc_access access = {pointer, bytes, write, JC_MANNER_PLAIN,
                               (const void *)jc_stack_hash(&stack)};
    if (!allocation)
        report_in("host_pointer", &access, NULL, call);
    if (!allocation || !is_within(allocation, &access, call))
        return false;
    check_written(allocation, &access, call);
    return true;
}
