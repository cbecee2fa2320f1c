/*
 * From 3.1 on, CCCL's streams, events and devices call the GPU's driver through this header. Here
 * they call the CPU device's runtime instead. What is missing is refused as the driver API.
 */
#ifndef JC_CCCL_DRIVER_API_H
#define JC_CCCL_DRIVER_API_H

#include <cuda/std/detail/__config>

#include <cuda.h>
#include <cuda/std/__exception/cuda_error.h>
#include <cuda_runtime_api.h>
#include <stdexcept>

#define CUDA_CB

typedef int CUdevice;
typedef struct CUctx_st *CUcontext;
typedef cudaDeviceAttr CUdevice_attribute;
typedef cudaMemPool_t CUmemoryPool;
typedef unsigned CUmemAccess_flags;

enum CUmemorytype { CU_MEMORYTYPE_HOST = 1, CU_MEMORYTYPE_DEVICE };
enum CUpointer_attribute {
    CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
    CU_POINTER_ATTRIBUTE_IS_MANAGED,
    CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
    CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE
};
enum { CU_MEM_LOCATION_TYPE_DEVICE = 1, CU_MEM_LOCATION_TYPE_HOST };
enum { CU_MEM_ACCESS_FLAGS_PROT_READ = 1 };

struct CUmemLocation {
    int type, id;
};

namespace cuda::__driver
{
inline namespace _LIBCUDACXX_ABI_NAMESPACE
{

inline void __check(cudaError_t status)
{
    if (status == cudaSuccess)
        return;
    /* The exception reports it, and the driver would have left no last error. */
    cudaGetLastError();
    ::cuda::__throw_cuda_error(status, "A call of the CUDA runtime failed");
}

/* For a call whose first argument is where its result goes. */
template <class Result, class... Parameters, class... Arguments>
Result __result_of(cudaError_t (*call)(Result *, Parameters...), Arguments... arguments)
{
    Result result{};
    __check(call(&result, arguments...));
    return result;
}

/* The device has one context, which is always current. */
inline CUcontext __primaryCtxRetain(CUdevice)
{
    return nullptr;
}
inline cudaError_t __primaryCtxReleaseNoThrow(CUdevice)
{
    return cudaSuccess;
}
inline CUcontext __streamGetCtx(cudaStream_t)
{
    return nullptr;
}
inline void __ctxPush(CUcontext) {}
inline void __ctxPop() {}

inline int __cudevice_to_ordinal(CUdevice device)
{
    return device;
}
inline CUdevice __deviceGet(int ordinal)
{
    return ordinal;
}
inline int __deviceGetCount()
{
    return __result_of(cudaGetDeviceCount);
}
inline int __deviceGetAttribute(CUdevice_attribute attribute, CUdevice device)
{
    return __result_of(cudaDeviceGetAttribute, attribute, device);
}
inline void __deviceGetName(char *name, int size, int ordinal)
{
    __builtin_snprintf(name, size, "%s", __result_of(cudaGetDeviceProperties, ordinal).name);
}
inline bool __deviceCanAccessPeer(CUdevice device, CUdevice peer)
{
    return __result_of(cudaDeviceCanAccessPeer, device, peer);
}
inline cudaError_t __deviceCanAccessPeerNoThrow(int &can, CUdevice device, CUdevice peer)
{
    return cudaDeviceCanAccessPeer(&can, device, peer);
}

inline cudaStream_t __streamCreateWithPriority(unsigned flags, int priority)
{
    return __result_of(cudaStreamCreateWithPriority, flags, priority);
}
inline cudaError_t __streamDestroyNoThrow(cudaStream_t stream)
{
    return cudaStreamDestroy(stream);
}
inline cudaError_t __streamQueryNoThrow(cudaStream_t stream)
{
    return cudaStreamQuery(stream);
}
inline cudaError_t __streamSynchronizeNoThrow(cudaStream_t stream)
{
    return cudaStreamSynchronize(stream);
}
inline void __streamSynchronize(cudaStream_t stream)
{
    __check(cudaStreamSynchronize(stream));
}
inline void __streamWaitEvent(cudaStream_t stream, cudaEvent_t event)
{
    __check(cudaStreamWaitEvent(stream, event));
}
inline CUdevice __streamGetDevice(cudaStream_t)
{
    return __result_of(cudaGetDevice);
}
inline int __streamGetPriority(cudaStream_t stream)
{
    int priority;
    __check(cudaStreamGetPriority(stream, &priority));
    return priority;
}
inline unsigned long long __streamGetId(cudaStream_t stream)
{
    unsigned long long id;
    __check(cudaStreamGetId(stream, &id));
    return id;
}

inline cudaEvent_t __eventCreate(unsigned flags)
{
    return __result_of(cudaEventCreateWithFlags, flags);
}
inline cudaError_t __eventDestroyNoThrow(cudaEvent_t event)
{
    return cudaEventDestroy(event);
}
inline cudaError_t __eventQueryNoThrow(cudaEvent_t event)
{
    return cudaEventQuery(event);
}
inline void __eventRecord(cudaEvent_t event, cudaStream_t stream)
{
    __check(cudaEventRecord(event, stream));
}
inline void __eventSynchronize(cudaEvent_t event)
{
    __check(cudaEventSynchronize(event));
}
inline float __eventElapsedTime(cudaEvent_t start, cudaEvent_t end)
{
    return __result_of(cudaEventElapsedTime, start, end);
}

/* No pointer is said to be of a pool, since all pools are open to the one device. */
inline int __pointer_attribute(CUpointer_attribute attribute, const void *pointer)
{
    cudaMemoryType type = __result_of(cudaPointerGetAttributes, pointer).type;

    if (attribute == CU_POINTER_ATTRIBUTE_MEMORY_TYPE)
        return type == cudaMemoryTypeManaged ? CU_MEMORYTYPE_DEVICE : (int)type;
    return attribute == CU_POINTER_ATTRIBUTE_IS_MANAGED && type == cudaMemoryTypeManaged;
}

template <CUpointer_attribute Attribute, class Result>
cudaError_t __pointerGetAttributeNoThrow(Result &result, const void *pointer)
{
    result = (Result)__pointer_attribute(Attribute, pointer);
    return __pointer_attribute(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, pointer) ? cudaSuccess
                                                                          : cudaErrorInvalidValue;
}

template <size_t Count>
cudaError_t __pointerGetAttributesNoThrow(CUpointer_attribute (&attributes)[Count],
                                          void *(&results)[Count], const void *pointer)
{
    for (size_t i = 0; i < Count; i++) {
        int value = __pointer_attribute(attributes[i], pointer);
        __builtin_memcpy(results[i], &value, sizeof value);
    }
    return cudaSuccess;
}

inline CUmemAccess_flags __mempoolGetAccess(CUmemoryPool, CUmemLocation *location)
{
    return location->type == CU_MEM_LOCATION_TYPE_DEVICE;
}
inline cudaError_t __mempoolGetAccessNoThrow(CUmemAccess_flags &flags, CUmemoryPool pool,
                                             CUmemLocation *location)
{
    flags = __mempoolGetAccess(pool, location);
    return cudaSuccess;
}

} // namespace _LIBCUDACXX_ABI_NAMESPACE
} // namespace cuda::__driver

#endif
