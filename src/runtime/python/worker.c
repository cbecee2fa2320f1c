/*
 * Makes Python's calls in a process of their own, on copies of its arrays. The arguments of main
 * are pairs of files, a call and its answer, as python/jupyter_cuda/worker.py writes them.
 */
#include "python/worker.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ANY_DIRECTION = 4, ATTACH_GLOBAL = 1, SHARED_OPT_IN = 97, DYNAMIC_SHARED_LIMIT = 8 };

struct extent {
    unsigned x, y, z;
};

struct kernel_attributes {
    size_t static_shared;
    char later_members[512];
};

int cudaMalloc(void **pointer, size_t size);
int cudaMallocManaged(void **pointer, size_t size, unsigned flags);
int cudaFree(void *pointer);
int cudaMemcpy(void *to, const void *from, size_t size, int kind);
int cudaDeviceSynchronize(void);
int cudaDeviceGetAttribute(int *value, int attribute, int device);
int cudaFuncGetAttributes(struct kernel_attributes *attributes, const void *kernel);
int cudaFuncSetAttribute(const void *kernel, int attribute, int value);
int cudaLaunchKernel(const void *kernel, struct extent grid, struct extent block, void **arguments,
                     size_t shared, void *stream);

/* Then come its blocks, its pointers and its arguments. */
struct call {
    struct jc_launch_shape shape;
    uint32_t entry, block_count, pointer_count, unused;
};

/* Its bytes have the same place in both files. */
struct block {
    uint64_t place, size, is_written;
    char name[64];
};

/* The argument at that offset is to point into a block. */
struct pointer {
    uint32_t argument, block;
    uint64_t offset;
};

struct answer {
    uint64_t is_complete;
    char result[];
};

struct mapping {
    char *start;
    size_t size;
};

/* A call that is stopped never comes back, so the next one cleans up after it. */
static struct {
    struct mapping call, answer;
    void **blocks;
    size_t block_count;
} held;

void (*jc_python_name_memory)(void *memory, const char *name);

static bool map(struct mapping *mapping, const char *path)
{
    int file = open(path, O_RDWR | O_CLOEXEC);
    size_t size = (size_t)lseek(file, 0, SEEK_END);
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);

    close(file);
    if (start != MAP_FAILED)
        *mapping = (struct mapping){start, size};
    return start != MAP_FAILED;
}

static void release(void)
{
    for (size_t i = 0; i < held.block_count; i++)
        cudaFree(held.blocks[i]);
    free(held.blocks);
    munmap(held.call.start, held.call.size);
    munmap(held.answer.start, held.answer.size);
    memset(&held, 0, sizeof held);
}

/* A host function may read an array itself, or hand it to a kernel. */
static bool copy_in(const struct block *block, bool is_for_host)
{
    void **memory = &held.blocks[held.block_count];

    if (is_for_host ? cudaMallocManaged(memory, block->size, ATTACH_GLOBAL)
                    : cudaMalloc(memory, block->size))
        return false;
    held.block_count++;
    if (jc_python_name_memory)
        jc_python_name_memory(*memory, block->name);
    return cudaMemcpy(*memory, held.call.start + block->place, block->size, ANY_DIRECTION) == 0;
}

/* Python has no cudaFuncSetAttribute to call. */
static void allow_shared(const void *kernel, size_t bytes)
{
    struct kernel_attributes attributes;
    int most;

    if (cudaDeviceGetAttribute(&most, SHARED_OPT_IN, 0) == 0 &&
        cudaFuncGetAttributes(&attributes, kernel) == 0)
        cudaFuncSetAttribute(kernel, DYNAMIC_SHARED_LIMIT,
                             (int)(bytes + attributes.static_shared < (size_t)most
                                       ? bytes
                                       : most - attributes.static_shared));
}

static bool launch(const void *kernel, const struct jc_launch_shape *shape, void **arguments)
{
    struct extent grid, block;

    memcpy(&grid, shape->grid, sizeof grid);
    memcpy(&block, shape->block, sizeof block);
    if (shape->dynamic_shared)
        allow_shared(kernel, shape->dynamic_shared);
    return cudaLaunchKernel(kernel, grid, block, arguments, shape->dynamic_shared, NULL) == 0;
}

static bool make_call(const struct jc_python_entry *entries)
{
    const struct call *call = (const struct call *)held.call.start;
    const struct block *blocks = (const struct block *)(call + 1);
    const struct pointer *pointers = (const struct pointer *)(blocks + call->block_count);
    const struct jc_python_arguments *packed = (const void *)(pointers + call->pointer_count);
    const struct jc_python_entry *entry = &entries[call->entry];
    struct answer *answer = (struct answer *)held.answer.start;
    JC_PYTHON_UNPACK(packed, bytes, arguments);
    bool ok = (held.blocks = calloc(call->block_count + 1, sizeof(void *)));

    for (size_t i = 0; ok && i < call->block_count; i++)
        ok = copy_in(&blocks[i], entry->call);
    for (size_t i = 0; ok && i < call->pointer_count; i++)
        *(char **)(bytes + pointers[i].argument) =
            (char *)held.blocks[pointers[i].block] + pointers[i].offset;
    if (ok && entry->call)
        entry->call(arguments, answer->result);
    else if (ok)
        ok = launch(entry->kernel, &call->shape, arguments);
    if (cudaDeviceSynchronize() != 0)
        return false;
    for (size_t i = 0; ok && i < call->block_count; i++)
        ok =
            !blocks[i].is_written || cudaMemcpy(held.answer.start + blocks[i].place, held.blocks[i],
                                                blocks[i].size, ANY_DIRECTION) == 0;
    answer->is_complete = ok;
    release();
    return ok;
}

int jc_python_serve(const struct jc_python_entry *entries, int argc, char **argv)
{
    release();
    for (int i = 1; i + 1 < argc; i += 2) {
        if (!map(&held.call, argv[i]) || !map(&held.answer, argv[i + 1])) {
            jc_event_say("the arguments cannot be read from Python's process");
            return EXIT_FAILURE;
        }
        /* What failed has been reported, and fails the call. */
        if (!make_call(entries))
            break;
    }
    return EXIT_SUCCESS;
}
