/* The built-in functions of nvcc that only CCCL calls. */
#ifndef JC_CCCL_BUILTINS_H
#define JC_CCCL_BUILTINS_H

/* The build looks for this name. */
namespace jc_cccl
{
}

/* Here a lambda is an ordinary one, whatever its qualifiers. */
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false

enum { __NV_ATOMIC_RELAXED };
enum { __NV_THREAD_SCOPE_DEVICE };

template <class T> JC_INLINE void __nv_atomic_load(const T *from, T *to, int, int)
{
    *to = __atomic_load_n(from, __ATOMIC_RELAXED);
}

JC_INLINE int syncthreads_or(int predicate, int line = __builtin_LINE())
{
    return __syncthreads_or(predicate, line);
}

JC_INLINE void *__nv_associate_access_property(const void *pointer, unsigned long long)
{
    return (void *)pointer;
}

JC_INLINE unsigned __isGridConstant(const void *)
{
    return 0;
}

/* Every block is a cluster by itself. */
JC_INLINE unsigned __isClusterShared(const void *address)
{
    return __isShared(address);
}

#endif
