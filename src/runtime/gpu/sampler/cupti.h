/* The layouts of CUPTI's PC sampling, which CUDA 12 and 13 share. Each starts with its own size. */
#ifndef JC_GPU_SAMPLER_CUPTI_H
#define JC_GPU_SAMPLER_CUPTI_H

#include <stddef.h>
#include <stdint.h>

enum { CUPTI_NO_PRIVILEGES = 35, CUPTI_NO_VIRTUAL_PRIVILEGES = 40, CUPTI_REASON_NAME_SIZE = 128 };
enum { CUPTI_RESOURCES = 3 };
enum { CUPTI_CONTEXT_MADE = 1, CUPTI_CONTEXT_ENDING = 2, CUPTI_MODULE_LOADED = 6 };

struct cupti_stall {
    uint32_t reason, samples;
};

struct cupti_instruction {
    size_t size;
    uint64_t checksum, offset;
    uint32_t unused_function[2];
    char *function;
    size_t stall_count;
    struct cupti_stall *stalls;
    uint32_t unused_launch;
};

struct cupti_samples {
    size_t size, room;
    uint64_t total, dropped;
    size_t count, remaining;
    uint64_t unused_range;
    struct cupti_instruction *instructions;
    uint64_t unused_foreign;
    uint8_t overflowed;
};

struct cupti_setting {
    enum {
        CUPTI_PERIOD = 1,
        CUPTI_REASONS = 2,
        CUPTI_DEVICE_BYTES = 4,
        CUPTI_DESTINATION = 8,
        CUPTI_WORKER_MILLISECONDS = 9,
    } kind;
    int status;
    uintptr_t values[3];
};

/* Each call about a context takes the first three members, and up to three more. */
struct cupti_request {
    size_t size;
    void *unused, *context;
    uintptr_t values[3];
};

struct cupti_checksum {
    size_t size, image_size;
    const void *image;
    uint64_t checksum;
};

struct cupti_module {
    uint32_t unused_number;
    size_t size;
    const void *image;
};

struct cupti_resource {
    void *context, *unused_stream;
    const struct cupti_module *module;
};

#endif
