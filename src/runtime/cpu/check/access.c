/* Judges an access that a kernel is about to make. */
#include "cpu/check/access.h"

#include "cpu/check/finding.h"
#include "cpu/check/pending.h"
#include "cpu/check/quick.h"
#include "cpu/check/race.h"
#include "cpu/check/scrutiny.h"
#include "cpu/check/shared.h"
#include "cpu/check/taint.h"
#include "cpu/check/unwritten.h"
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
    if (!allocation->unwritten || allocation->unwritten->is_all_written)
        return;
    if (!access->is_write || access->is_update) {
        /* A library uses each element of a range, while a kernel may load a struct's padding. */
        bool is_all = jc_unwritten_is_all(allocation, access->address, access->size);
        const char *word = call && !is_all
                               ? jc_unwritten_find_word(allocation, access->address, access->size)
                               : NULL;

        if (is_all || word) {
            struct jc_finding finding = finding_for(NULL, access);

            if (word) {
                finding.address = word;
                finding.size = 4;
            }
            finding.allocation = allocation;
            finding.call = call;
            jc_short_fill_report(finding);
        }
        jc_unwritten_expose(allocation, access->address, access->size);
    }
    if (access->is_write && jc_self)
        jc_short_fill_note_launch(allocation, jc_self->launch, access->size);
    if (access->is_write)
        jc_unwritten_mark(allocation, access->address, access->size);
}

static void note_signals(struct jc_footprint *footprint, const struct jc_access *access)
{
    bool stores = access->manner == JC_MANNER_VOLATILE && access->is_write;

    if (!stores && !footprint->listens)
        footprint->listens = true;
    if ((stores || access->manner == JC_MANNER_ATOMIC) && !footprint->signals)
        footprint->signals = true;
    if (stores && access->allocation->type != cudaMemoryTypeDevice && !footprint->signals_host)
        footprint->signals_host = true;
}

static void add_to_footprint(struct jc_block *block, const struct jc_access *access)
{
    enum jc_use use = access->manner != JC_MANNER_PLAIN ? JC_USE_ATOMIC
                      : access->is_write                ? JC_USE_WRITE
                                                        : JC_USE_READ;
    uintptr_t start = (uintptr_t)access->address;

    if (access->manner != JC_MANNER_VOLATILE)
        jc_open_ranges_add(&block->checks.ranges, use, access->site,
                           (struct jc_range){start, start + access->size});
}

static bool check_global(struct jc_block *block, const struct jc_access *access)
{
    struct jc_allocation *allocation = access->allocation;

    if (!is_within(allocation, access, NULL))
        return false;
    if (jc_sample && !(allocation->variable && allocation->variable->kind == JC_VARIABLE_CONSTANT))
        jc_sampling_add(access, false, (uintptr_t)access->address - allocation->start);
    check_written(allocation, access, NULL);
    if (!access->is_write)
        jc_block_held_taint(block)->is_latest = false;
    else if (jc_block_held_taint(block)->use)
        jc_taint_let_out(block);
    if (access->manner != JC_MANNER_PLAIN && block->checks.ranges.footprint)
        note_signals(block->checks.ranges.footprint, access);
    if (jc_scrutiny_admits(block, allocation, access->is_write)) {
        add_to_footprint(block, access);
        jc_race_check(block, NULL, access);
    }
    return true;
}

static bool check_shared(struct jc_block *block, const struct jc_region *region,
                         const struct jc_access *access)
{
    size_t offset = (uintptr_t)access->address - region->base;

    if (!jc_shared_holds(region, access->address, access->size)) {
        report_shared_overrun(access);
        return false;
    }
    if (region->uses[offset] == JC_BYTE_UNCHECKED)
        return true;
    if (jc_sample)
        jc_sampling_add(access, true, offset);
    jc_taint_access(block, region, access);
    jc_race_check(block, region->cells + offset / 4, access);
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

/* The host's functions run here, but a GPU could not even read their addresses. */
static void check_constant(const struct jc_access *access)
{
    if (access->size == sizeof(void *) && jc_program.has_host_vtables &&
        jc_module_host_data(access->address, JC_VARIABLE_HOST_VTABLE))
        jc_finding_report(
            &(struct jc_finding){.kind = "host_virtual", .warns = true, .site = access->site});
}

static bool check(struct jc_access *access)
{
    struct jc_block *block = jc_self;
    const void *address = access->address;

    if (!block || jc_program.checks == JC_CHECKS_OFF || access->size == 0)
        return true;
    jc_block_know_thread(block);
    access->allocation = recent_allocation(&block->checks, address);

    const struct jc_region *region = access->allocation ? NULL : jc_shared_region(block, address);
    if (region)
        return check_shared(block, region, access);
    if (access->allocation || (access->allocation = find_allocation(&block->checks, address)))
        return check_global(block, access);
    if (is_private(block, address))
        return true;
    if (access->is_write || !is_constant(&block->checks, address) ||
        is_argument_from_host(block->launch, address))
        trap(block, access);
    check_constant(access);
    return true;
}

bool jc_access_check(const void *address, size_t size, bool is_write, enum jc_manner manner,
                     const void *site)
{
    return check(&(struct jc_access){address, size, is_write, manner, .site = site});
}

void jc_access_check_update(const void *address, size_t size, enum jc_manner manner,
                            const void *site)
{
    const struct jc_footprint *footprint = jc_self->checks.ranges.footprint;

    if (manner == JC_MANNER_COUNTING && (!footprint || footprint->listens) &&
        jc_quick_passes(address, size, true))
        return;
    check(&(struct jc_access){address, size, true, manner, site, .is_update = true});
}

void jc_access_check_alignment(const void *address, size_t alignment)
{
    if (((uintptr_t)address & (alignment - 1)) && jc_self && jc_program.checks != JC_CHECKS_OFF)
        jc_kernel_fault(
            cudaErrorMisalignedAddress,
            "the kernel used an address that is not a multiple of %zu for a type that needs it",
            alignment);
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

    if (bytes == 0)
        return true;
    if (allocation && !allocation->is_freed && jc_allocation_holds(allocation, pointer, bytes)) {
        jc_pending_add(pointer, bytes, write);
        if (!allocation->unwritten || allocation->unwritten->is_all_written)
            return true;
    }
    /* Every use of the library comes from the same place within it. */
    jc_capture_stack(&stack);

    struct jc_access access = {pointer, bytes, write, JC_MANNER_PLAIN,
                               .site = (const void *)jc_stack_hash(&stack)};
    if (!allocation)
        report_in(pointer ? "host_pointer" : "null_pointer", &access, NULL, call);
    if (!allocation || !is_within(allocation, &access, call))
        return false;
    jc_device_access_begin();
    check_written(allocation, &access, call);
    jc_device_access_end();
    return true;
}
