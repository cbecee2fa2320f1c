/* The runtime API's C++ overloads: typed pointers, symbols by name, and kernels by name. */
#ifndef JC_API_OVERLOADS_H
#define JC_API_OVERLOADS_H

#include "../cuda_runtime_api.h"

template <class T> JC_INLINE cudaError_t cudaMalloc(T **pointer, size_t bytes)
{
    return cudaMalloc((void **)(void *)pointer, bytes);
}

template <class T>
JC_INLINE cudaError_t cudaMallocPitch(T **pointer, size_t *pitch, size_t width, size_t height)
{
    return cudaMallocPitch((void **)(void *)pointer, pitch, width, height);
}

template <class T>
JC_INLINE cudaError_t cudaMallocManaged(T **pointer, size_t bytes,
                                        unsigned flags = cudaMemAttachGlobal)
{
    return cudaMallocManaged((void **)(void *)pointer, bytes, flags);
}

template <class T>
JC_INLINE cudaError_t cudaMallocHost(T **pointer, size_t bytes, unsigned flags = 0)
{
    void **untyped = (void **)(void *)pointer;
    return flags ? cudaHostAlloc(untyped, bytes, flags) : cudaMallocHost(untyped, bytes);
}

template <class T> JC_INLINE cudaError_t cudaHostAlloc(T **pointer, size_t bytes, unsigned flags)
{
    return cudaHostAlloc((void **)(void *)pointer, bytes, flags);
}

template <class T>
JC_INLINE cudaError_t cudaHostGetDevicePointer(T **device, void *host, unsigned flags)
{
    return cudaHostGetDevicePointer((void **)(void *)device, host, flags);
}

template <class T>
JC_INLINE cudaError_t cudaMallocAsync(T **pointer, size_t bytes, cudaStream_t stream)
{
    return cudaMallocAsync((void **)(void *)pointer, bytes, stream);
}

template <class T>
JC_INLINE cudaError_t cudaMallocAsync(T **pointer, size_t bytes, cudaMemPool_t pool,
                                      cudaStream_t stream)
{
    return cudaMallocFromPoolAsync((void **)(void *)pointer, bytes, pool, stream);
}

template <class T>
JC_INLINE cudaError_t cudaMallocFromPoolAsync(T **pointer, size_t bytes, cudaMemPool_t pool,
                                              cudaStream_t stream)
{
    return cudaMallocFromPoolAsync((void **)(void *)pointer, bytes, pool, stream);
}

JC_INLINE cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags)
{
    return cudaEventCreateWithFlags(event, flags);
}

JC_INLINE cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
                                           cudaGraphNode_t *, char *, size_t)
{
    return cudaGraphInstantiate(exec, graph, 0);
}

JC_INLINE cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                          cudaGraphNode_t *errorNode,
                                          cudaGraphExecUpdateResult *result)
{
    cudaGraphExecUpdateResultInfo info = {};
    cudaError_t status = cudaGraphExecUpdate(exec, graph, &info);
    if (errorNode)
        *errorNode = info.errorNode;
    if (result)
        *result = info.result;
    return status;
}

template <class T>
JC_INLINE cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *src, size_t bytes,
                                         size_t offset = 0,
                                         cudaMemcpyKind kind = cudaMemcpyHostToDevice)
{
    return cudaMemcpyToSymbol((const void *)&symbol, src, bytes, offset, kind);
}

template <class T>
JC_INLINE cudaError_t cudaMemcpyToSymbolAsync(const T &symbol, const void *src, size_t bytes,
                                              size_t offset = 0,
                                              cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                              cudaStream_t stream = 0)
{
    return cudaMemcpyToSymbolAsync((const void *)&symbol, src, bytes, offset, kind, stream);
}

template <class T>
JC_INLINE cudaError_t cudaMemcpyFromSymbol(void *dst, const T &symbol, size_t bytes,
                                           size_t offset = 0,
                                           cudaMemcpyKind kind = cudaMemcpyDeviceToHost)
{
    return cudaMemcpyFromSymbol(dst, (const void *)&symbol, bytes, offset, kind);
}

template <class T>
JC_INLINE cudaError_t cudaMemcpyFromSymbolAsync(void *dst, const T &symbol, size_t bytes,
                                                size_t offset = 0,
                                                cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                                cudaStream_t stream = 0)
{
    return cudaMemcpyFromSymbolAsync(dst, (const void *)&symbol, bytes, offset, kind, stream);
}

template <class T> JC_INLINE cudaError_t cudaGetSymbolAddress(void **pointer, const T &symbol)
{
    return cudaGetSymbolAddress(pointer, (const void *)&symbol);
}

template <class T> JC_INLINE cudaError_t cudaGetSymbolSize(size_t *bytes, const T &symbol)
{
    return cudaGetSymbolSize(bytes, (const void *)&symbol);
}

template <class T>
JC_INLINE cudaError_t cudaGraphAddMemcpyNodeToSymbol(JC_NEW_NODE, const T &symbol, const void *src,
                                                     size_t bytes, size_t offset,
                                                     cudaMemcpyKind kind)
{
    return cudaGraphAddMemcpyNodeToSymbol(node, graph, dependencies, count, (const void *)&symbol,
                                          src, bytes, offset, kind);
}

template <class T>
JC_INLINE cudaError_t cudaGraphAddMemcpyNodeFromSymbol(JC_NEW_NODE, void *dst, const T &symbol,
                                                       size_t bytes, size_t offset,
                                                       cudaMemcpyKind kind)
{
    return cudaGraphAddMemcpyNodeFromSymbol(node, graph, dependencies, count, dst,
                                            (const void *)&symbol, bytes, offset, kind);
}

template <class T>
JC_INLINE cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const T &symbol,
                                                           const void *src, size_t bytes,
                                                           size_t offset, cudaMemcpyKind kind)
{
    return cudaGraphMemcpyNodeSetParamsToSymbol(node, (const void *)&symbol, src, bytes, offset,
                                                kind);
}

template <class T>
JC_INLINE cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *dst,
                                                             const T &symbol, size_t bytes,
                                                             size_t offset, cudaMemcpyKind kind)
{
    return cudaGraphMemcpyNodeSetParamsFromSymbol(node, dst, (const void *)&symbol, bytes, offset,
                                                  kind);
}

template <class T>
JC_INLINE cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t exec,
                                                               cudaGraphNode_t node,
                                                               const T &symbol, const void *src,
                                                               size_t bytes, size_t offset,
                                                               cudaMemcpyKind kind)
{
    return cudaGraphExecMemcpyNodeSetParamsToSymbol(exec, node, (const void *)&symbol, src, bytes,
                                                    offset, kind);
}

template <class T>
JC_INLINE cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec,
                                                                 cudaGraphNode_t node, void *dst,
                                                                 const T &symbol, size_t bytes,
                                                                 size_t offset, cudaMemcpyKind kind)
{
    return cudaGraphExecMemcpyNodeSetParamsFromSymbol(exec, node, dst, (const void *)&symbol, bytes,
                                                      offset, kind);
}

template <class T>
JC_INLINE cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, T *owned, unsigned count,
                                           unsigned flags)
{
    return cudaUserObjectCreate(
        object, owned, [](void *data) { delete (T *)data; }, count, flags);
}

template <class T>
JC_INLINE cudaError_t cudaLaunchKernel(T *kernel, dim3 grid, dim3 block, void **args,
                                       size_t sharedBytes = 0, cudaStream_t stream = 0)
{
    return cudaLaunchKernel((const void *)kernel, grid, block, args, sharedBytes, stream);
}

template <class T>
JC_INLINE cudaError_t cudaLaunchCooperativeKernel(T *kernel, dim3 grid, dim3 block, void **args,
                                                  size_t sharedBytes = 0, cudaStream_t stream = 0)
{
    return cudaLaunchCooperativeKernel((const void *)kernel, grid, block, args, sharedBytes,
                                       stream);
}

namespace jc_cpu
{
template <class... Parameter>
JC_INLINE cudaError_t launch_converted(const cudaLaunchConfig_t *config, const void *kernel,
                                       Parameter... values)
{
    void *args[] = {(void *)__builtin_addressof(values)..., nullptr};
    return cudaLaunchKernelExC(config, kernel, args);
}

struct FixedSharedBytes {
    size_t bytes;
    size_t operator()(int) const { return bytes; }
};
} // namespace jc_cpu

template <class... Parameter, class... Argument>
JC_INLINE cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config,
                                         void (*kernel)(Parameter...), Argument &&...args)
{
    return jc_cpu::launch_converted<Parameter...>(config, (const void *)kernel,
                                                  static_cast<Argument &&>(args)...);
}

template <class T>
JC_INLINE cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, T *kernel)
{
    return cudaFuncGetAttributes(attributes, (const void *)kernel);
}

template <class T>
JC_INLINE cudaError_t cudaFuncSetAttribute(T *kernel, cudaFuncAttribute attribute, int value)
{
    return cudaFuncSetAttribute((const void *)kernel, attribute, value);
}

template <class T> JC_INLINE cudaError_t cudaFuncSetCacheConfig(T *kernel, cudaFuncCache config)
{
    return cudaFuncSetCacheConfig((const void *)kernel, config);
}

template <class T>
JC_INLINE cudaError_t cudaFuncSetSharedMemConfig(T *kernel, cudaSharedMemConfig config)
{
    return cudaFuncSetSharedMemConfig((const void *)kernel, config);
}

template <class T> JC_INLINE cudaError_t cudaFuncGetName(const char **name, T *kernel)
{
    return cudaFuncGetName(name, (const void *)kernel);
}

template <class T>
JC_INLINE cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, T kernel,
                                                                    int blockSize,
                                                                    size_t sharedBytes)
{
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, blockSize,
                                                         sharedBytes);
}

template <class T>
JC_INLINE cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, T kernel,
                                                                             int blockSize,
                                                                             size_t sharedBytes,
                                                                             unsigned flags)
{
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void *)kernel,
                                                                  blockSize, sharedBytes, flags);
}

template <class T>
JC_INLINE cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *sharedBytes, T *kernel,
                                                                int blocks, int blockSize)
{
    return cudaOccupancyAvailableDynamicSMemPerBlock(sharedBytes, (const void *)kernel, blocks,
                                                     blockSize);
}

/* Finds the largest block that keeps the most threads resident. */
template <class SharedBytes, class T>
static cudaError_t
cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(int *minGridSize, int *blockSize, T kernel,
                                                        SharedBytes sharedBytes,
                                                        int blockSizeLimit = 0, unsigned flags = 0)
{
    cudaFuncAttributes attributes;
    int processors = 0;
    cudaError_t status = cudaFuncGetAttributes(&attributes, (const void *)kernel);
    if (status == cudaSuccess)
        status = cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0);
    if (status != cudaSuccess)
        return status;
    if (!minGridSize || !blockSize)
        return cudaErrorInvalidValue;
    if (blockSizeLimit <= 0 || blockSizeLimit > attributes.maxThreadsPerBlock)
        blockSizeLimit = attributes.maxThreadsPerBlock;

    int mostThreads = 0;
    *minGridSize = *blockSize = 0;
    for (int size = blockSizeLimit; size > 0; size = (size - 1) / 32 * 32) {
        int blocks = 0;
        status = cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
            &blocks, (const void *)kernel, size, sharedBytes(size), flags);
        if (status != cudaSuccess)
            return status;
        if (blocks * size > mostThreads) {
            mostThreads = blocks * size;
            *minGridSize = blocks * processors;
            *blockSize = size;
        }
    }
    return cudaSuccess;
}

template <class SharedBytes, class T>
JC_INLINE cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *minGridSize,
                                                                     int *blockSize, T kernel,
                                                                     SharedBytes sharedBytes,
                                                                     int blockSizeLimit = 0)
{
    return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(minGridSize, blockSize, kernel,
                                                                   sharedBytes, blockSizeLimit);
}

template <class T>
JC_INLINE cudaError_t cudaOccupancyMaxPotentialBlockSizeWithFlags(int *minGridSize, int *blockSize,
                                                                  T kernel, size_t sharedBytes = 0,
                                                                  int blockSizeLimit = 0,
                                                                  unsigned flags = 0)
{
    return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
        minGridSize, blockSize, kernel, jc_cpu::FixedSharedBytes{sharedBytes}, blockSizeLimit,
        flags);
}

template <class T>
JC_INLINE cudaError_t cudaOccupancyMaxPotentialBlockSize(int *minGridSize, int *blockSize, T kernel,
                                                         size_t sharedBytes = 0,
                                                         int blockSizeLimit = 0)
{
    return cudaOccupancyMaxPotentialBlockSizeWithFlags(minGridSize, blockSize, kernel, sharedBytes,
                                                       blockSizeLimit);
}

#endif
