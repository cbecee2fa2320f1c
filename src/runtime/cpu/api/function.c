/* A kernel's attributes, and its occupancy. Every kernel is said to use the same few registers. */
#include "cpu/api/launch.h"
#include "cpu/hardware.h"
#include "cpu/util.h"

struct function {
    struct jc_kernel_entry *kernel;
    struct jc_kernel_code code;
};

static cudaError_t find(const void *kernel, struct function *function)
{
    return jc_launching_describe(kernel, &function->kernel, &function->code);
}

static int most_threads(const struct function *function)
{
    return function->code.max_threads ? (int)function->code.max_threads
                                      : jc_hardware()->maxThreadsPerBlock;
}

static size_t constant_bytes(const struct jc_module *module)
{
    size_t bytes = 0;

    for (size_t i = 0; i < module->variable_count; i++)
        if (module->variables[i].kind == JC_VARIABLE_CONSTANT)
            bytes += module->variables[i].size;
    return bytes;
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *kernel)
{
    struct function function;

    JC_ENTER();
    JC_REQUIRE_GIVEN(attributes);
    JC_TRY(find(kernel, &function));

    const struct jc_module *module = jc_module_of(function.kernel);
    *attributes = (struct cudaFuncAttributes){
        .sharedSizeBytes = function.kernel->static_shared,
        .constSizeBytes = constant_bytes(module),
        .maxThreadsPerBlock = most_threads(&function),
        .numRegs = JC_REGISTERS_PER_THREAD,
        .ptxVersion = (int)module->arch,
        .binaryVersion = (int)module->arch,
        .maxDynamicSharedSizeBytes = (int)jc_launching_dynamic_limit(function.kernel),
        .preferredShmemCarveout = (int)function.kernel->carveout,
    };
    return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *kernel, enum cudaFuncAttribute attribute, int value)
{
    struct function function;

    JC_ENTER();
    JC_TRY(find(kernel, &function));
    if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
        JC_REQUIRE(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared,
                   "the carveout is a percentage, and %d is none", value);
        function.kernel->carveout = value;
        return cudaSuccess;
    }

    size_t most = jc_hardware()->sharedMemPerBlockOptin - function.kernel->static_shared;
    JC_REQUIRE(attribute == cudaFuncAttributeMaxDynamicSharedMemorySize,
               "%d is not a cudaFuncAttribute", attribute);
    JC_REQUIRE(value >= 0 && (size_t)value <= most,
               "%d bytes of dynamic shared memory; sm_%d allows this kernel %zu", value,
               jc_program.arch, most);
    function.kernel->dynamic_shared_limit = (size_t)value;
    return cudaSuccess;
}

cudaError_t cudaFuncSetCacheConfig(const void *kernel, enum cudaFuncCache config)
{
    JC_ENTER();
    JC_REQUIRE(config <= cudaFuncCachePreferEqual, "%d is not a cudaFuncCache", config);
    return find(kernel, &(struct function){0});
}

cudaError_t cudaFuncSetSharedMemConfig(const void *kernel, enum cudaSharedMemConfig config)
{
    JC_ENTER();
    JC_REQUIRE(config <= cudaSharedMemBankSizeEightByte, "%d is not a cudaSharedMemConfig", config);
    return find(kernel, &(struct function){0});
}

cudaError_t cudaFuncGetName(const char **name, const void *kernel)
{
    struct function function;

    JC_ENTER();
    JC_REQUIRE_GIVEN(name);
    JC_TRY(find(kernel, &function));
    *name = function.kernel->symbol;
    return cudaSuccess;
}

cudaError_t cudaFuncGetParamInfo(const void *kernel, size_t index, size_t *offset, size_t *size)
{
    struct function function;

    JC_ENTER();
    JC_REQUIRE_GIVEN(offset);
    JC_TRY(find(kernel, &function));
    JC_REQUIRE(index < function.code.parameter_count, "the kernel has only %u parameters",
               function.code.parameter_count);

    const struct jc_parameter *parameters = function.code.parameters;
    *offset = 0;
    for (size_t i = 0; i < index; i++)
        *offset = jc_round_up(*offset + parameters[i].size, parameters[i + 1].alignment);
    if (size)
        *size = parameters[index].size;
    return cudaSuccess;
}

static int occupancy(const struct function *function, int block_size, size_t shared_bytes)
{
    if (block_size > most_threads(function) ||
        shared_bytes > jc_launching_dynamic_limit(function->kernel))
        return 0;
    return (int)jc_hardware_occupancy((unsigned)block_size,
                                      function->kernel->static_shared + shared_bytes);
}

static cudaError_t count_blocks(int *blocks, const void *kernel, int block_size,
                                size_t shared_bytes)
{
    struct function function;

    JC_REQUIRE_GIVEN(blocks);
    JC_REQUIRE(block_size > 0, "a block has at least one thread");
    JC_TRY(find(kernel, &function));
    *blocks = occupancy(&function, block_size, shared_bytes);
    return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                          int blockSize, size_t sharedBytes)
{
    JC_ENTER();
    return count_blocks(blocks, kernel, blockSize, sharedBytes);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *kernel,
                                                                   int blockSize,
                                                                   size_t sharedBytes,
                                                                   unsigned flags)
{
    JC_ENTER();
    JC_REQUIRE(flags <= cudaOccupancyDisableCachingOverride, "%#x is not an occupancy flag", flags);
    return count_blocks(blocks, kernel, blockSize, sharedBytes);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *sharedBytes, const void *kernel,
                                                      int blocks, int blockSize)
{
    struct function function;

    JC_ENTER();
    JC_REQUIRE_GIVEN(sharedBytes);
    JC_TRY(find(kernel, &function));
    JC_REQUIRE(blocks > 0 && blockSize > 0 && occupancy(&function, blockSize, 0) >= blocks,
               "a multiprocessor cannot hold %d blocks of %d threads", blocks, blockSize);
    *sharedBytes = jc_launching_dynamic_limit(function.kernel);
    while (occupancy(&function, blockSize, *sharedBytes) < blocks)
        --*sharedBytes;
    return cudaSuccess;
}
