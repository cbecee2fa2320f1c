/* The CPU device in a live process. A kernel can be stopped and its fault forgotten in place. */
#include "live/device.h"

#include "common/launch.h"
#include "cpu/api/call.h"
#include "cpu/api/capture.h"
#include "cpu/api/conditional.h"
#include "cpu/api/launch.h"
#include "cpu/check/finding.h"
#include "cpu/check/host_buffers.h"
#include "cpu/check/pending.h"
#include "cpu/check/scrutiny.h"
#include "cpu/check/unwritten.h"
#include "cpu/executor/block.h"
#include "cpu/executor/fault.h"
#include "cpu/hardware.h"
#include "cpu/memory/arena.h"
#include "cpu/memory/guard.h"
#include "cpu/module.h"
#include "cpu/profile/activity.h"
#include "cpu/util.h"
#include "live/cell.h"
#include "live/device_variables.h"
#include "live/frames.h"
#include "live/request.h"
#include "live/variables.h"
#include "python/worker.h"

#include <dlfcn.h>
#include <search.h>
#include <string.h>

/* A library call on large matrices cannot be cut short, and a restart would lose the memory. */
const int jc_live_device_patience_ms = 10000;

static const struct jc_module *settled;
static size_t largest_frames;

/* A report may name the allocation long after it was freed, so each name is kept, once. */
static void name_memory(void *memory, const char *name)
{
    static void *names;
    int (*compare)(const void *, const void *) = (int (*)(const void *, const void *))strcmp;
    char **kept = tfind(name, &names, compare);

    if (kept || (kept = tsearch(jc_duplicate(name, strlen(name) + 1), &names, compare)))
        jc_allocation_at(memory)->call = *kept;
}

static bool find_kept(uintptr_t address, uintptr_t *start, size_t *size)
{
    if (address < (uintptr_t)jc_frames.floor || address >= (uintptr_t)jc_frames.top)
        return false;
    for (long number = jc_variable_count; number-- > 0;) {
        *start = (uintptr_t)jc_variables[number].address;
        *size = jc_variables[number].size;
        if (!jc_variables[number].is_reference && address - *start < *size)
            return true;
    }
    return false;
}

static bool is_cell_stopped(void)
{
    return jc_cell_end().was_stopped;
}

void jc_live_device_start(bool wants_context)
{
    (void)wants_context;
    jc_python_name_memory = name_memory;
    jc_host_buffers_find_kept = find_kept;
    jc_conditional_must_stop = is_cell_stopped;
    jc_guard_decide();
}

/* What a program takes from all its modules together is here the running cell's. */
static void apply_settings(void)
{
    jc_program.checks = (enum jc_checks)jc_request_number("checks");
    jc_program.arch = (int)jc_request_number("arch");
    jc_program.frame_bytes = largest_frames;
    jc_hardware_follow_arch();
    if (jc_program.checks == JC_CHECKS_OFF)
        jc_arena_each(jc_unwritten_give_up);
    jc_arena_each(jc_allocation_watch);
    jc_allocation_each_outside_arena(jc_allocation_watch);
}

static void forget_contention(struct jc_allocation *allocation)
{
    allocation->is_contended = false;
}

void jc_live_device_begin(void)
{
    jc_activity_begin_cell();
    jc_scrutiny_forget_places();
    jc_arena_each(forget_contention);
    jc_allocation_each_outside_arena(forget_contention);
    apply_settings();
}

static void add_variable(const struct jc_variable *variable)
{
    Dl_info found;
    /* Its symbol tells it from one of the same name in another namespace. */
    bool has_symbol = dladdr(variable->host, &found) && found.dli_saddr == variable->host;

    if (variable->kind < JC_VARIABLE_SHARED && !jc_is_read_only((const void *)variable->address))
        jc_device_variables_add(has_symbol && found.dli_sname ? found.dli_sname : variable->name,
                                (void *)variable->address, variable->size);
}

void jc_live_device_settle(void)
{
    if (jc_program.modules == settled)
        return;
    for (const struct jc_module *module = jc_program.modules; module != settled;
         module = module->next) {
        if (module->frame_bytes > largest_frames)
            largest_frames = module->frame_bytes;
        for (size_t i = 0; i < module->variable_count; i++)
            add_variable(&module->variables[i]);
    }
    settled = jc_program.modules;
    apply_settings();
}

void jc_live_device_adopt(void *handle)
{
    (void)handle;
}

bool jc_live_device_finish(bool was_cut_short)
{
    jc_launching_forget_pending();
    jc_pending_reset();
    if (was_cut_short)
        jc_capture_abandon_all();
    jc_launch_finish_now();
    jc_finding_send_all_counts();
    jc_activity_end_cell();
    jc_call_reset();
    return true;
}

bool jc_live_device_is_in_kernel(void)
{
    return jc_self != NULL;
}

void jc_live_device_stop_kernel(void)
{
    if (jc_self)
        jc_fault_after_finding(cudaErrorLaunchTimeout);
}

static __thread struct {
    jc_block_visitor *visit;
    void *context;
} visitor;

static void visit_allocation(struct jc_allocation *allocation)
{
    const char *kind = allocation->type == cudaMemoryTypeDevice    ? "device"
                       : allocation->type == cudaMemoryTypeManaged ? "managed"
                                                                   : "pinned";

    if (allocation->source != JC_HEAP_ITSELF)
        visitor.visit(&(struct jc_block_of_memory){allocation->start, allocation->size, kind},
                      visitor.context);
}

void jc_live_device_each_block(jc_block_visitor *visit, void *context)
{
    visitor.visit = visit;
    visitor.context = context;
    jc_arena_each(visit_allocation);
}

bool jc_live_device_copy(void *to, const void *from, size_t size)
{
    /* As on a GPU, where this waits for the device. */
    jc_pending_await_all();
    jc_device_access_begin();
    memcpy(to, from, size);
    jc_unwritten_hide_filler(jc_arena_find((uintptr_t)from), from, size, to);
    jc_device_access_end();
    return true;
}

/* Its memory is the process's own. Only a damaged heap or a deadlock makes a new process. */
bool jc_live_device_saves(uintptr_t address)
{
    (void)address;
    return false;
}

void jc_live_device_save(int file)
{
    (void)file;
}

bool jc_live_device_restore(int file)
{
    (void)file;
    return true;
}

bool jc_live_device_hold(void)
{
    return true;
}

void jc_live_device_release(void) {}

void jc_live_device_prepare_for_debugger(void) {}
