/*
 * Calls and fields that CUDA 13 removed or changed, in terms of their equivalents. Each part is
 * asked for, by its macro, only in a program that did not build without it.
 */
#ifndef JC_COMPAT_H
#define JC_COMPAT_H

#include <cuda_runtime.h>

#if CUDART_VERSION >= 13000 && defined(JC_OLD_CALLS)

#define cudaThreadSynchronize cudaDeviceSynchronize
#define cudaThreadExit cudaDeviceReset
#define cudaThreadSetLimit cudaDeviceSetLimit
#define cudaThreadGetLimit cudaDeviceGetLimit
#define cudaThreadSetCacheConfig cudaDeviceSetCacheConfig
#define cudaThreadGetCacheConfig cudaDeviceGetCacheConfig
#define cudaMemAdvise_v2 cudaMemAdvise
#define cudaMemPrefetchAsync_v2 cudaMemPrefetchAsync
#define cudaEventElapsedTime_v2 cudaEventElapsedTime
#define cudaGetDeviceProperties_v2 cudaGetDeviceProperties

#ifdef __cplusplus

inline cudaMemLocation jc_location_of(int device)
{
    cudaMemLocation location = {};

    location.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
    location.id = device == cudaCpuDeviceId ? 0 : device;
    return location;
}

inline cudaError_t cudaMemPrefetchAsync(const void *memory, size_t size, int device,
                                        cudaStream_t stream = 0)
{
    return cudaMemPrefetchAsync(memory, size, jc_location_of(device), 0, stream);
}

inline cudaError_t cudaMemAdvise(const void *memory, size_t size, cudaMemoryAdvise advice,
                                 int device)
{
    return cudaMemAdvise(memory, size, advice, jc_location_of(device));
}

/* These gained a parameter for edge data. As templates, they cost nothing unless they are used. */
template <class Graph>
cudaError_t cudaGraphAddDependencies(Graph graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, size_t count)
{
    return cudaGraphAddDependencies(graph, from, to, nullptr, count);
}

template <class Graph>
cudaError_t cudaGraphRemoveDependencies(Graph graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to, size_t count)
{
    return cudaGraphRemoveDependencies(graph, from, to, nullptr, count);
}

template <class Graph>
cudaError_t cudaGraphGetEdges(Graph graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                              size_t *count)
{
    return cudaGraphGetEdges(graph, from, to, nullptr, count);
}

template <class Node>
cudaError_t cudaGraphNodeGetDependencies(Node node, cudaGraphNode_t *nodes, size_t *count)
{
    return cudaGraphNodeGetDependencies(node, nodes, nullptr, count);
}

template <class Node>
cudaError_t cudaGraphNodeGetDependentNodes(Node node, cudaGraphNode_t *nodes, size_t *count)
{
    return cudaGraphNodeGetDependentNodes(node, nodes, nullptr, count);
}

template <class Parameters>
cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                             size_t count, Parameters *parameters)
{
    return cudaGraphAddNode(node, graph, after, nullptr, count, parameters);
}

#endif
#endif

#if CUDART_VERSION >= 13000 && defined(JC_OLD_FIELDS) && defined(__cplusplus)

/* The tag keeps a variable of it from linking with an object that expects the smaller type. */
struct __attribute__((abi_tag("old_fields"))) jc_device_properties : cudaDeviceProp {
    int clockRate, memoryClockRate, deviceOverlap, kernelExecTimeoutEnabled, computeMode;
    int maxTexture1DLinear, singleToDoublePrecisionPerfRatio, cooperativeMultiDeviceLaunch;
};

/* For the link, which warns of objects that disagree. */
__attribute__((used)) static const char jc_fields_mark[] = "JC_OLD_FIELDS";

/* A template, so that a null pointer is not ambiguous. */
template <class = void>
cudaError_t cudaGetDeviceProperties(jc_device_properties *properties, int device)
{
    cudaError_t status = cudaGetDeviceProperties(static_cast<cudaDeviceProp *>(properties), device);

    if (status != cudaSuccess)
        return status;

    const struct {
        int *field;
        cudaDeviceAttr attribute;
    } removed[] = {
        {&properties->clockRate, cudaDevAttrClockRate},
        {&properties->memoryClockRate, cudaDevAttrMemoryClockRate},
        {&properties->deviceOverlap, cudaDevAttrGpuOverlap},
        {&properties->kernelExecTimeoutEnabled, cudaDevAttrKernelExecTimeout},
        {&properties->computeMode, cudaDevAttrComputeMode},
        {&properties->maxTexture1DLinear, cudaDevAttrMaxTexture1DLinearWidth},
        {&properties->singleToDoublePrecisionPerfRatio,
         cudaDevAttrSingleToDoublePrecisionPerfRatio},
    };
    for (const auto &each : removed)
        if (status == cudaSuccess)
            status = cudaDeviceGetAttribute(each.field, each.attribute, device);
    /* That kind of launch is gone, and its attribute with it. */
    properties->cooperativeMultiDeviceLaunch = 0;
    return status;
}

/* The type is renamed and not its fields, whose names a program may use for its own. */
#define cudaDeviceProp jc_device_properties

#endif
#endif
