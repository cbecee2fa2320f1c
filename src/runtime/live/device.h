/* What the live process needs of a device. live/cpu and live/gpu each define all of it. */
#ifndef JC_LIVE_DEVICE_H
#define JC_LIVE_DEVICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct jc_block_of_memory {
    uintptr_t start;
    size_t size;
    const char *kind; /* "device", "managed" or "pinned" */
};

typedef void jc_block_visitor(const struct jc_block_of_memory *block, void *context);

/* How long a cell may take to stop, before the process is given up. */
extern const int jc_live_device_patience_ms;

void jc_live_device_start(bool wants_context);

/* Before a cell's code is loaded, and after each of its constructors. */
void jc_live_device_begin(void);
void jc_live_device_settle(void);

/* A module has been loaded, and this is its dlopen() handle. */
void jc_live_device_adopt(void *handle);

/* Waits for the cell's work, and reports on it. False if the device is of no more use. */
bool jc_live_device_finish(bool was_cut_short);

/* The second returns only if the calling thread is not running a kernel. */
bool jc_live_device_is_in_kernel(void);
void jc_live_device_stop_kernel(void);

void jc_live_device_each_block(jc_block_visitor *visit, void *context);

/* Between any two kinds of memory, unseen by checks and profiles. */
bool jc_live_device_copy(void *to, const void *from, size_t size);

/* For a new process. Saving may run in any thread and any state, so it does not allocate. */
bool jc_live_device_saves(uintptr_t address);
void jc_live_device_save(int file);
bool jc_live_device_restore(int file);

/* Around a replay, which is to leave the saved memory as it was. */
bool jc_live_device_hold(void);
void jc_live_device_release(void);

/* Before a debugger attaches. */
void jc_live_device_prepare_for_debugger(void);

#endif
