/* Launches, in each of their spellings, checked against the device's limits. */
#include "cpu/api/launch.h"

#include "common/launch.h"
#include "cpu/api/stream.h"
#include "cpu/executor/block.h"
#include "cpu/hardware.h"
#include "cpu/util.h"

#include <stdlib.h>
#include <string.h>

/* What <<< >>> said, while the kernel's arguments are evaluated. Those may launch, or wait. */
struct pending {
    struct jc_shape shape;
    cudaStream_t stream;
    struct jc_stack stack;
    bool is_used;
    const char *owner; /* the stack of the device thread that launches; NULL for the host */
    struct pending *next;
};

static __thread struct pending *pending_launches;

/* Set while a kernel is called only to describe itself. */
static __thread struct jc_kernel_code *description;
static __thread struct jc_parameter *described_parameters;

static const char *running_owner(void)
{
    return jc_self ? jc_block_stack_top(jc_self) : NULL;
}

static struct pending **find_pending(void)
{
    struct pending **link = &pending_launches;

    while (*link && (*link)->owner != running_owner())
        link = &(*link)->next;
    return link;
}

void jc_launch_configure(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream)
{
    struct pending *pending = jc_calloc(1, sizeof *pending);

    pending->shape = (struct jc_shape){grid, block, shared_bytes, false};
    pending->stream = stream;
    pending->owner = running_owner();
    pending->next = pending_launches;
    pending_launches = pending;
    jc_capture_stack(&pending->stack);
}

void jc_launch_finish(void)
{
    struct pending **link = find_pending(), *pending = *link;

    if (!pending)
        return;
    *link = pending->next;
    jc_call_begin(NULL);
    if (!pending->is_used)
        jc_call_fail(
            cudaErrorInvalidDeviceFunction,
            "what stands before <<< is not a __global__ function that the device code has");
    free(pending);
}

void jc_launching_forget_pending(void)
{
    while (pending_launches) {
        struct pending *pending = pending_launches;

        pending_launches = pending->next;
        free(pending);
    }
}

void jc_kernel_missing(void) {}

size_t jc_launching_dynamic_limit(const struct jc_kernel_entry *kernel)
{
    return kernel->dynamic_shared_limit ? kernel->dynamic_shared_limit
                                        : jc_hardware()->sharedMemPerBlock - kernel->static_shared;
}

cudaError_t jc_launching_check_limits(const struct jc_launch *launch)
{
    const struct cudaDeviceProp *device = jc_hardware();
    const struct jc_shape *asked = &launch->shape;
    struct jc_launch_shape shape = {{asked->grid.x, asked->grid.y, asked->grid.z},
                                    {asked->block.x, asked->block.y, asked->block.z},
                                    asked->dynamic_shared};
    struct jc_launch_limits limits = {
        .threads_per_block = (unsigned)device->maxThreadsPerBlock,
        .shared = device->sharedMemPerBlock,
        .shared_opt_in = device->sharedMemPerBlockOptin,
        .kernel_static_shared = launch->kernel->static_shared,
        .kernel_dynamic_shared = launch->kernel->dynamic_shared_limit,
        .kernel_threads = launch->code.max_threads,
    };
    char cause[400];

    memcpy(limits.block, device->maxThreadsDim, sizeof limits.block);
    memcpy(limits.grid, device->maxGridSize, sizeof limits.grid);
    JC_REQUIRE_OR(jc_self ? cudaErrorInvalidConfiguration : cudaErrorInvalidValue,
                  !jc_launch_breaks_limit(&shape, &limits, cause, sizeof cause), "%s", cause);
    JC_REQUIRE_OR(
        cudaErrorCooperativeLaunchTooLarge,
        !asked->is_cooperative || jc_launch_blocks(launch) <= jc_hardware_resident_blocks(launch),
        "all blocks of a cooperative launch run at once, and this device holds %u of this size",
        jc_hardware_resident_blocks(launch));
    return cudaSuccess;
}

static cudaError_t enqueue(struct jc_launch *launch, cudaStream_t stream)
{
    return jc_stream_enqueue(stream, &(struct jc_work){cudaGraphNodeTypeKernel, .launch = launch});
}

void jc_kernel_launch(const struct jc_kernel_code *code, const void *const *arguments)
{
    struct pending *pending = *find_pending();

    jc_call_begin(NULL);
    if (!pending || pending->is_used) {
        jc_call_is_launch(code->name, NULL);
        jc_call_fail(cudaErrorMissingConfiguration,
                     "a kernel is launched with <<<blocks, threads>>> before its arguments");
        return;
    }

    struct jc_launch *launch =
        jc_launch_new(jc_module_kernel_around(JC_CALLER), code, &pending->shape, arguments);
    launch->stack = pending->stack;
    launch->is_from_host = !jc_self;
    pending->is_used = true;
    jc_call_is_launch(code->name, &pending->stack);
    if (jc_call_check_sticky() == cudaSuccess && jc_launching_check_limits(launch) == cudaSuccess)
        enqueue(launch, pending->stream);
    free(launch);
}

bool jc_kernel_describes(const struct jc_kernel_code *code)
{
    if (!description)
        return false;
    free(described_parameters);
    described_parameters =
        jc_duplicate(code->parameters, code->parameter_count * sizeof *code->parameters);
    *description = *code;
    description->parameters = described_parameters;
    description = NULL;
    return true;
}

/* The kernel is called without its arguments. It reads none, but may use their room on the stack.
 */
static __attribute__((noinline)) void ask_to_describe(const struct jc_kernel_entry *kernel,
                                                      struct jc_kernel_code *code)
{
    enum { LARGEST_ARGUMENTS = 32 * 1024 };
    char *room = __builtin_alloca(LARGEST_ARGUMENTS);

    description = code;
    __asm__ volatile("" : : "r"(room) : "memory");
    ((void (*)(void))kernel->device)();
    __asm__ volatile("" : : "r"(room) : "memory");
}

cudaError_t jc_launching_describe(const void *function, struct jc_kernel_entry **kernel,
                                  struct jc_kernel_code *code)
{
    *kernel = jc_module_kernel(function);
    JC_REQUIRE_OR(cudaErrorInvalidDeviceFunction, function, "the kernel is a null pointer");
    JC_REQUIRE_OR(cudaErrorInvalidResourceHandle, *kernel, "the function is not a __global__ one");
    *code = (struct jc_kernel_code){0};
    ask_to_describe(*kernel, code);
    return cudaSuccess;
}

cudaError_t jc_launching_prepare(const void *function, const struct jc_shape *shape,
                                 void **arguments, struct jc_launch **launch)
{
    struct jc_kernel_entry *kernel;
    struct jc_kernel_code code;

    JC_TRY(jc_launching_describe(function, &kernel, &code));
    jc_call_is_launch(code.name, NULL);
    for (unsigned i = 0; i < code.parameter_count; i++)
        JC_REQUIRE(arguments && arguments[i],
                   "the kernel has %u parameters, and needs the address of an argument for each",
                   code.parameter_count);
    *launch = jc_launch_new(kernel, &code, shape, (const void *const *)arguments);
    jc_capture_stack(&(*launch)->stack);
    (*launch)->is_from_host = true;

    cudaError_t status = jc_launching_check_limits(*launch);
    if (status != cudaSuccess)
        free(*launch);
    return status;
}

static cudaError_t launch_by_address(const void *function, struct jc_shape shape, void **arguments,
                                     cudaStream_t stream)
{
    struct jc_launch *launch;

    JC_TRY(jc_launching_prepare(function, &shape, arguments, &launch));

    cudaError_t status = enqueue(launch, stream);
    free(launch);
    return status;
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **args,
                             size_t sharedBytes, cudaStream_t stream)
{
    JC_ENTER();
    return launch_by_address(kernel, (struct jc_shape){grid, block, sharedBytes, false}, args,
                             stream);
}

cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **args,
                                        size_t sharedBytes, cudaStream_t stream)
{
    JC_ENTER();
    return launch_by_address(kernel, (struct jc_shape){grid, block, sharedBytes, true}, args,
                             stream);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *kernel, void **args)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(config);
    JC_REQUIRE(config->attrs || !config->numAttrs, "the list of attributes is a null pointer");

    struct CUstream_st *stream;
    JC_TRY(jc_stream_find(config->stream, &stream));

    struct jc_attributes attributes = stream->attributes;
    struct jc_shape shape = {config->gridDim, config->blockDim, config->dynamicSmemBytes, false};
    for (unsigned i = 0; i < config->numAttrs; i++) {
        const cudaLaunchAttributeValue *value = &config->attrs[i].val;

        if (jc_attributes_include(config->attrs[i].id))
            JC_TRY(jc_attributes_set(&attributes, config->attrs[i].id, value));
        if (config->attrs[i].id == cudaLaunchAttributeCooperative)
            shape.is_cooperative = value->cooperative;
        if (config->attrs[i].id == cudaLaunchAttributeClusterDimension &&
            value->clusterDim.x * value->clusterDim.y * value->clusterDim.z > 1)
            jc_unsupported("thread block clusters");
    }
    JC_TRY(launch_by_address(kernel, shape, args, config->stream));
    if (stream->capture && !jc_self)
        stream->last.items[0]->attributes = attributes;
    return cudaSuccess;
}
