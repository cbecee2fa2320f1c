/* Memory pools and stream-ordered allocation. */
#include "cpu/api/pool.h"

#include "cpu/api/handle.h"
#include "cpu/api/memory.h"
#include "cpu/api/stream.h"
#include "cpu/memory/arena.h"

#include <pthread.h>

struct CUmemPoolHandle_st {
    size_t limit; /* 0 for none */
    uint64_t used, most_used, most_reserved, release_threshold;
    bool forbids_reuse[cudaMemPoolReuseAllowInternalDependencies + 1];
};

static struct CUmemPoolHandle_st default_pool;
static cudaMemPool_t current_pool = &default_pool;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static bool exists(cudaMemPool_t pool)
{
    return pool && (pool == &default_pool || jc_handle_is_valid(JC_HANDLE_POOL, pool));
}

static cudaError_t check(cudaMemPool_t pool)
{
    JC_REQUIRE(exists(pool), "the pool was never created, or has been destroyed");
    return cudaSuccess;
}

static void count(cudaMemPool_t pool, uint64_t change)
{
    pthread_mutex_lock(&lock);
    pool->used += change;
    pool->most_used = pool->used > pool->most_used ? pool->used : pool->most_used;
    pool->most_reserved = pool->used > pool->most_reserved ? pool->used : pool->most_reserved;
    pthread_mutex_unlock(&lock);
}

void jc_pool_free(struct jc_allocation *allocation)
{
    if (allocation->pool && exists(allocation->pool) && allocation->pool->used >= allocation->size)
        count(allocation->pool, -allocation->size);
    jc_arena_free(allocation);
}

void jc_pool_reset(void)
{
    default_pool = (struct CUmemPoolHandle_st){0};
    current_pool = &default_pool;
}

static cudaError_t allocate(void **pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t handle)
{
    struct jc_work work = {.type = cudaGraphNodeTypeMemAlloc};
    struct CUstream_st *stream;

    JC_TRY(check(pool));
    JC_TRY(jc_stream_find(handle, &stream));
    JC_REQUIRE_OR(cudaErrorMemoryAllocation,
                  !pool->limit || (bytes <= pool->limit && pool->used <= pool->limit - bytes),
                  "the pool is limited to %zu bytes", pool->limit);
    JC_TRY(jc_memory_allocate(pointer, bytes, cudaMemoryTypeDevice,
                              stream->capture ? JC_FROM_GRAPH : JC_FROM_ARENA, &work.allocation));
    if (!work.allocation)
        return cudaSuccess;
    if (stream->capture)
        return jc_stream_enqueue(handle, &work);
    work.allocation->pool = pool;
    count(pool, bytes);
    return cudaSuccess;
}

cudaError_t cudaMallocAsync(void **pointer, size_t bytes, cudaStream_t stream)
{
    JC_ENTER();
    return allocate(pointer, bytes, current_pool, stream);
}

cudaError_t cudaMallocFromPoolAsync(void **pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream)
{
    JC_ENTER();
    return allocate(pointer, bytes, pool, stream);
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream)
{
    struct jc_work work = {.type = cudaGraphNodeTypeMemFree};
    struct CUstream_st *found;

    JC_ENTER();
    JC_TRY(jc_stream_find(stream, &found));
    if (!pointer)
        return cudaSuccess;
    JC_TRY(jc_memory_find_freeable(pointer, false, &work.allocation));
    if (!found->capture) {
        jc_pending_forget(
            (struct jc_range){(uintptr_t)pointer, (uintptr_t)pointer + work.allocation->size});
        jc_pool_free(work.allocation);
        return cudaSuccess;
    }
    JC_REQUIRE(work.allocation->source == JC_FROM_GRAPH,
               "a graph can free only what a graph has allocated");
    return jc_stream_enqueue(stream, &work);
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const struct cudaMemPoolProps *properties)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(pool);
    JC_REQUIRE_GIVEN(properties);
    JC_REQUIRE(properties->allocType == cudaMemAllocationTypePinned,
               "allocType must be cudaMemAllocationTypePinned");
    JC_REQUIRE(properties->location.type != cudaMemLocationTypeInvalid, "the location has no type");
    if (properties->location.type != cudaMemLocationTypeDevice)
        jc_unsupported("pools of host memory");
    JC_REQUIRE_DEVICE(properties->location.id);
    *pool = jc_handle_new(JC_HANDLE_POOL, sizeof **pool);
    (*pool)->limit = properties->maxSize;
    return cudaSuccess;
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool)
{
    JC_ENTER();
    JC_TRY(check(pool));
    JC_REQUIRE(pool != &default_pool, "the default pool cannot be destroyed");
    if (current_pool == pool)
        current_pool = &default_pool;
    jc_handle_free(JC_HANDLE_POOL, pool);
    return cudaSuccess;
}

/* Freed memory goes back to the system at once, so there is never any to trim. */
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t keep)
{
    (void)keep;
    JC_ENTER();
    return check(pool);
}

/* NULL for the attributes that are a yes or no. */
static uint64_t *number_of(cudaMemPool_t pool, enum cudaMemPoolAttr attribute)
{
    switch (attribute) {
    case cudaMemPoolAttrReleaseThreshold:
        return &pool->release_threshold;
    case cudaMemPoolAttrReservedMemCurrent:
    case cudaMemPoolAttrUsedMemCurrent:
        return &pool->used;
    case cudaMemPoolAttrReservedMemHigh:
        return &pool->most_reserved;
    case cudaMemPoolAttrUsedMemHigh:
        return &pool->most_used;
    default:
        return NULL;
    }
}

static cudaError_t check_attribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute,
                                   const void *value)
{
    JC_REQUIRE_GIVEN(pool);
    JC_TRY(check(pool));
    JC_REQUIRE_GIVEN(value);
    JC_REQUIRE(attribute >= cudaMemPoolReuseFollowEventDependencies &&
                   attribute <= cudaMemPoolAttrUsedMemHigh,
               "%d is not a cudaMemPoolAttr", attribute);
    return cudaSuccess;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value)
{
    JC_ENTER();
    JC_TRY(check_attribute(pool, attribute, value));

    uint64_t *number = number_of(pool, attribute);
    if (!number) {
        pool->forbids_reuse[attribute] = !*(const int *)value;
        return cudaSuccess;
    }
    JC_REQUIRE(number != &pool->used, "this attribute can only be read");
    JC_REQUIRE(number == &pool->release_threshold || *(const uint64_t *)value == 0,
               "a high-water mark can only be reset, with 0");
    *number = number == &pool->release_threshold ? *(const uint64_t *)value : pool->used;
    return cudaSuccess;
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value)
{
    JC_ENTER();
    JC_TRY(check_attribute(pool, attribute, value));

    const uint64_t *number = number_of(pool, attribute);
    if (number)
        *(uint64_t *)value = *number;
    else
        *(int *)value = !pool->forbids_reuse[attribute];
    return cudaSuccess;
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const struct cudaMemAccessDesc *list,
                                 size_t length)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(list);
    for (size_t i = 0; i < length; i++) {
        JC_REQUIRE_DEVICE(list[i].location.id);
        JC_REQUIRE(list[i].flags == cudaMemAccessFlagsProtReadWrite,
                   "a pool's own device always has full access");
    }
    return check(pool);
}

cudaError_t cudaMemPoolGetAccess(enum cudaMemAccessFlags *flags, cudaMemPool_t pool,
                                 struct cudaMemLocation *location)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(flags);
    JC_REQUIRE_GIVEN(location);
    *flags = location->type == cudaMemLocationTypeDevice && location->id == 0
                 ? cudaMemAccessFlagsProtReadWrite
                 : cudaMemAccessFlagsProtNone;
    return check(pool);
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(pool);
    JC_REQUIRE_DEVICE(device);
    *pool = &default_pool;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(pool);
    JC_REQUIRE_DEVICE(device);
    *pool = current_pool;
    return cudaSuccess;
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool)
{
    JC_ENTER();
    JC_REQUIRE_DEVICE(device);
    JC_TRY(check(pool));
    current_pool = pool;
    return cudaSuccess;
}
