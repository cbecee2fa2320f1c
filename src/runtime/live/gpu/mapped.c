/* Makes chunks with the driver's virtual memory calls, and packs small allocations into them. */
#include "live/gpu/mapped.h"

#include "gpu/cuda.h"
#include "live/device.h"
#include "live/rescue.h"
#include "live/state_file.h"

#include <fcntl.h>
#include <string.h>

enum { PINNED = 1, AS_DESCRIPTOR = 1, ON_DEVICE = 1, READ_WRITE = 3 };
/* As cudaMalloc() aligns. Half the descriptors are left to the cells and the driver. */
enum { ALIGNMENT = 512, MOST_CHUNKS = JC_RESCUE_MOST_DESCRIPTORS / 2 };

/* Far from where the system puts anything, so that a new process finds it free too. */
static const uintptr_t PLACE = 0x200000000000;
static const size_t RANGE = (size_t)1 << 40;

struct location {
    int type, device;
};

struct properties {
    int type, handle_types;
    struct location location;
    void *unused[2];
};

struct access {
    struct location location;
    int flags;
};

struct chunk {
    uintptr_t start;
    size_t size, used, allocations;
    int descriptor;
    bool is_imported;
};

static const struct properties PROPERTIES = {PINNED, AS_DESCRIPTOR, .location = {ON_DEVICE, 0}};

static struct {
    int (*granularity)(size_t *size, const struct properties *properties, int minimal);
    int (*reserve)(uintptr_t *start, size_t size, size_t alignment, uintptr_t wish, uint64_t flags);
    int (*create)(uint64_t *handle, size_t size, const struct properties *of, uint64_t flags);
    int (*export)(void *descriptor, uint64_t handle, int type, uint64_t flags);
    int (*import)(uint64_t *handle, void *descriptor, int type);
    int (*map)(uintptr_t start, size_t size, size_t offset, uint64_t handle, uint64_t flags);
    int (*allow)(uintptr_t start, size_t size, const struct access *access, size_t count);
    int (*unmap)(uintptr_t start, size_t size);
    int (*release)(uint64_t handle);
} driver;

static struct {
    uintptr_t start; /* 0 until the range is reserved */
    size_t granule;
    uintptr_t open_chunk; /* the one that small allocations go into */
    size_t count;
    struct chunk chunks[MOST_CHUNKS]; /* by address */
} range;

static bool reserve(uintptr_t wish)
{
    driver.granularity = cuda_driver_function("cuMemGetAllocationGranularity");
    driver.reserve = cuda_driver_function("cuMemAddressReserve");
    driver.create = cuda_driver_function("cuMemCreate");
    driver.export = cuda_driver_function("cuMemExportToShareableHandle");
    driver.import = cuda_driver_function("cuMemImportFromShareableHandle");
    driver.map = cuda_driver_function("cuMemMap");
    driver.allow = cuda_driver_function("cuMemSetAccess");
    driver.unmap = cuda_driver_function("cuMemUnmap");
    driver.release = cuda_driver_function("cuMemRelease");
    return driver.granularity && driver.granularity(&range.granule, &PROPERTIES, 0) == 0 &&
           driver.reserve(&range.start, RANGE, 0, wish, 0) == 0;
}

static bool map(const struct chunk *chunk, uint64_t handle)
{
    bool is_mapped = driver.map(chunk->start, chunk->size, 0, handle, 0) == 0;
    bool ok = is_mapped && driver.allow(chunk->start, chunk->size,
                                        &(struct access){PROPERTIES.location, READ_WRITE}, 1) == 0;

    if (is_mapped && !ok)
        driver.unmap(chunk->start, chunk->size);
    return ok;
}

/* The mapping then holds the memory, and the handle is not needed. */
static bool map_for_good(const struct chunk *chunk, uint64_t handle)
{
    bool ok = map(chunk, handle);

    driver.release(handle);
    return ok;
}

/* Gives the chunk its descriptor. */
static bool create(struct chunk *chunk, uint64_t *handle)
{
    if (driver.create(handle, chunk->size, &PROPERTIES, 0) != 0)
        return false;
    if (driver.export(&chunk->descriptor, *handle, AS_DESCRIPTOR, 0) != 0) {
        driver.release(*handle);
        return false;
    }
    fcntl(chunk->descriptor, F_SETFD, FD_CLOEXEC);
    return true;
}

static size_t round_up(size_t value, size_t unit)
{
    return (value + unit - 1) / unit * unit;
}

/* An unmapped granule follows each, so that an overrun faults before it harms other data. */
static struct chunk *add_chunk(size_t size)
{
    struct chunk chunk = {range.start + range.granule, .size = round_up(size, range.granule)};
    size_t at = 0;
    uint64_t handle;

    for (; at < range.count && chunk.start + chunk.size >= range.chunks[at].start; at++)
        chunk.start = range.chunks[at].start + range.chunks[at].size + range.granule;
    if (range.count == MOST_CHUNKS || chunk.start + chunk.size > range.start + RANGE ||
        !create(&chunk, &handle))
        return NULL;
    if (!map_for_good(&chunk, handle)) {
        close(chunk.descriptor);
        return NULL;
    }
    memmove(&range.chunks[at + 1], &range.chunks[at], (range.count++ - at) * sizeof chunk);
    range.chunks[at] = chunk;
    return &range.chunks[at];
}

static struct chunk *chunk_at(uintptr_t address)
{
    for (struct chunk *chunk = range.chunks; chunk < range.chunks + range.count; chunk++)
        if (address - chunk->start < chunk->size)
            return chunk;
    return NULL;
}

uintptr_t jc_mapped_allocate(size_t size)
{
    static bool has_tried;

    if (!range.start && !has_tried && !reserve(PLACE))
        range.start = 0;
    has_tried = true;
    if (!range.start || size >= RANGE)
        return 0;

    bool is_small = size <= range.granule / 2;
    struct chunk *chunk = is_small ? chunk_at(range.open_chunk) : NULL;
    if ((!chunk || chunk->used + size > chunk->size) && !(chunk = add_chunk(size)))
        return 0;
    if (is_small)
        range.open_chunk = chunk->start;
    chunk->allocations++;
    chunk->used += round_up(size, ALIGNMENT);
    return chunk->start + chunk->used - round_up(size, ALIGNMENT);
}

void jc_mapped_free(uintptr_t start)
{
    struct chunk *chunk = chunk_at(start);

    if (--chunk->allocations > 0)
        return;
    chunk->used = 0;
    if (chunk->start == range.open_chunk)
        return;
    driver.unmap(chunk->start, chunk->size);
    close(chunk->descriptor);
    memmove(chunk, chunk + 1, (size_t)(range.chunks + --range.count - chunk) * sizeof *chunk);
}

bool jc_mapped_covers(uintptr_t address)
{
    return range.start && address - range.start < RANGE;
}

void jc_mapped_save(int file)
{
    for (size_t i = 0; i < range.count; i++)
        fcntl(range.chunks[i].descriptor, F_SETFD, 0);
    jc_state_write(file, &range, sizeof range);
}

bool jc_mapped_restore(int file)
{
    if (!jc_state_read(file, &range, sizeof range))
        return false;

    uintptr_t wanted = range.start;
    bool ok = !wanted || (__real_cudaFree(NULL) == 0 && reserve(wanted) && range.start == wanted);
    for (struct chunk *chunk = range.chunks; ok && chunk < range.chunks + range.count; chunk++) {
        uint64_t handle;

        fcntl(chunk->descriptor, F_SETFD, FD_CLOEXEC);
        chunk->is_imported = true;
        ok = driver.import(&handle, (void *)(intptr_t)chunk->descriptor, AS_DESCRIPTOR) == 0 &&
             map_for_good(chunk, handle);
    }
    return ok;
}

/* The copy is filled at the range's end, and then takes the chunk's place. */
static bool renew(struct chunk *chunk)
{
    struct chunk copy = {range.start + RANGE - chunk->size, .size = chunk->size};
    uint64_t handle;

    if (!create(&copy, &handle))
        return false;

    bool is_mapped = map(&copy, handle);
    bool is_filled = is_mapped &&
                     jc_live_device_copy((void *)copy.start, (void *)chunk->start, chunk->size) &&
                     __real_cudaDeviceSynchronize() == 0;
    if (is_mapped)
        driver.unmap(copy.start, copy.size);
    if (!is_filled) {
        driver.release(handle);
        close(copy.descriptor);
        return false;
    }
    driver.unmap(chunk->start, chunk->size);
    close(chunk->descriptor);
    chunk->descriptor = copy.descriptor;
    chunk->is_imported = false;
    return map_for_good(chunk, handle);
}

bool jc_mapped_renew_imported(void)
{
    bool ok = true;

    for (struct chunk *chunk = range.chunks; chunk < range.chunks + range.count; chunk++)
        ok &= !chunk->is_imported || renew(chunk);
    return ok;
}
