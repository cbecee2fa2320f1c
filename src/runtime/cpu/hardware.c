/* The device that programs see: the limits of a GPU of the architecture that they were built for.
 */
#include "cpu/hardware.h"

#include "common/arch_table.h"
#include "common/cpu_identity.h"
#include "cpu/util.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A fixed number, so that a program chooses the same launches on every machine. */
enum { MULTIPROCESSORS = 40, KIB = 1024 };

#define DEFAULT_LIMITS                                                                             \
    {                                                                                              \
        KIB, 1 << 20, 8 << 20, 0, 2048, 64, 3 * JC_L2_WAY                                          \
    }

size_t jc_hardware_limits[JC_LIMIT_COUNT] = DEFAULT_LIMITS;

static struct cudaDeviceProp device = {
    .name = JC_CPU_NAME,
    .uuid = {JC_CPU_UUID},
    .warpSize = 32,
    .multiProcessorCount = MULTIPROCESSORS,
    .maxThreadsPerBlock = 1024,
    .maxThreadsDim = {1024, 1024, 64},
    .maxGridSize = {2147483647, 65535, 65535},
    .regsPerBlock = 64 * KIB,
    .regsPerMultiprocessor = 64 * KIB,
    .totalConstMem = 64 * KIB,
    .memPitch = 2147483647,
    .sharedMemPerBlock = 48 * KIB,
    .memoryBusWidth = 64,
    .l2CacheSize = 16 * JC_L2_WAY,
    .persistingL2CacheMaxSize = 10 * JC_L2_WAY,
    .accessPolicyMaxWindowSize = 128 << 20,
    .textureAlignment = 512,
    .texturePitchAlignment = 32,
    .surfaceAlignment = 512,
    .maxTexture1D = 131072,
    .maxTexture1DMipmap = 32768,
    .maxTexture1DLayered = {32768, 2048},
    .maxTexture2D = {131072, 65536},
    .maxTexture2DMipmap = {32768, 32768},
    .maxTexture2DLinear = {131072, 65000, 2097120},
    .maxTexture2DGather = {32768, 32768},
    .maxTexture2DLayered = {32768, 32768, 2048},
    .maxTexture3D = {16384, 16384, 16384},
    .maxTexture3DAlt = {8192, 8192, 32768},
    .maxTextureCubemap = 32768,
    .maxTextureCubemapLayered = {32768, 2046},
    .maxSurface1D = 32768,
    .maxSurface2D = {131072, 65536},
    .maxSurface3D = {16384, 16384, 16384},
    .maxSurface1DLayered = {32768, 2048},
    .maxSurface2DLayered = {32768, 32768, 2048},
    .maxSurfaceCubemap = 32768,
    .maxSurfaceCubemapLayered = {32768, 2046},
    /* Programs refuse to run without these; work that may overlap is free not to. */
    .concurrentKernels = 1,
    .asyncEngineCount = 1,
    .streamPrioritiesSupported = 1,
    .cooperativeLaunch = 1,
    .computePreemptionSupported = 1,
    .globalL1CacheSupported = 1,
    .localL1CacheSupported = 1,
    .unifiedAddressing = 1,
    .canMapHostMemory = 1,
    .canUseHostPointerForRegisteredMem = 1,
    .hostRegisterSupported = 1,
    .hostRegisterReadOnlySupported = 1,
    .managedMemory = 1,
    .concurrentManagedAccess = 1,
    .memoryPoolsSupported = 1,
};

static unsigned cores;

/* An arch that is newer than the table is taken for the last one before it. */
static const struct jc_arch *nearest_arch(int number)
{
    const struct jc_arch *nearest = NULL;

    for (size_t i = 0; i < JC_ARCH_COUNT; i++)
        if (!nearest || !nearest->warps || jc_archs[i].number <= number)
            nearest = &jc_archs[i];
    return nearest;
}

void jc_hardware_follow_arch(void)
{
    const struct jc_arch *arch = nearest_arch(jc_program.arch);

    device.major = jc_program.arch / 10;
    device.minor = jc_program.arch % 10;
    device.maxThreadsPerMultiProcessor = arch->warps * device.warpSize;
    device.maxBlocksPerMultiProcessor = arch->blocks;
    device.sharedMemPerMultiprocessor = (size_t)arch->shared_kib * KIB;
    device.reservedSharedMemPerBlock = (size_t)jc_arch_reserved_shared(arch);
    device.sharedMemPerBlockOptin =
        device.sharedMemPerMultiprocessor - device.reservedSharedMemPerBlock;
}

static void describe_device(void)
{
    cpu_set_t allowed;

    jc_hardware_follow_arch();
    device.totalGlobalMem = jc_cpu_mebibytes() << 20;
    cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                ? (unsigned)CPU_COUNT(&allowed)
                : (unsigned)sysconf(_SC_NPROCESSORS_ONLN);
}

const struct cudaDeviceProp *jc_hardware(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, describe_device);
    return &device;
}

unsigned jc_hardware_cores(void)
{
    jc_hardware();
    return cores;
}

static bool is_traced(void)
{
    FILE *status = fopen("/proc/self/status", "re");
    char line[256];
    bool found = false;

    while (status && fgets(line, sizeof line, status))
        found |= strncmp(line, "TracerPid:", 10) == 0 && strtol(line + 10, NULL, 10) != 0;
    if (status)
        fclose(status);
    return found;
}

unsigned jc_hardware_workers(void)
{
    /* A debugger's steps would jump between blocks. */
    if (jc_program.checks == JC_CHECKS_ALL || (jc_program.has_debug_code && is_traced()))
        return 1;
    return jc_hardware_cores();
}

void jc_hardware_reset_limits(void)
{
    static const size_t defaults[JC_LIMIT_COUNT] = DEFAULT_LIMITS;

    memcpy(jc_hardware_limits, defaults, sizeof defaults);
}

unsigned jc_hardware_occupancy(unsigned threads, size_t shared)
{
    enum { SHARED_UNIT = 128 };
    const struct cudaDeviceProp *limits = jc_hardware();

    if (threads == 0 || threads > (unsigned)limits->maxThreadsPerBlock ||
        shared > limits->sharedMemPerBlockOptin)
        return 0;

    size_t blocks = (size_t)limits->maxThreadsPerMultiProcessor /
                    jc_round_up(threads, (size_t)limits->warpSize);
    shared = jc_round_up(shared + limits->reservedSharedMemPerBlock, SHARED_UNIT);
    if (shared && limits->sharedMemPerMultiprocessor / shared < blocks)
        blocks = limits->sharedMemPerMultiprocessor / shared;
    return blocks < (size_t)limits->maxBlocksPerMultiProcessor
               ? (unsigned)blocks
               : (unsigned)limits->maxBlocksPerMultiProcessor;
}

unsigned jc_hardware_resident_blocks(const struct jc_launch *launch)
{
    return MULTIPROCESSORS *
           jc_hardware_occupancy(jc_launch_block_threads(launch),
                                 launch->kernel->static_shared + launch->shape.dynamic_shared);
}
