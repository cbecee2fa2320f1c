/*
 * Each module that names a __device__, __constant__ or __managed__ variable has a copy of its own.
 * Only one such module runs in a cell, so the contents move to it.
 */
#ifndef JC_LIVE_DEVICE_VARIABLES_H
#define JC_LIVE_DEVICE_VARIABLES_H

#include <stdbool.h>
#include <stddef.h>

/* Moves to that module what it has had copies of, and drops what the notebook has forgotten. */
void jc_device_variables_activate(const void *module);

const void *jc_device_variables_active(void);

/* Whether the request says that it is one whose contents are carried. */
bool jc_device_variables_wants(const char *symbol);

/* The active module has one more. */
void jc_device_variables_add(const char *symbol, void *address, size_t size);

/* Keeps the active module's contents on the host, since after a fault they cannot be read. */
void jc_device_variables_back_up(void);

/* After cudaDeviceReset(), which gives every copy its initial value. */
void jc_device_variables_reset(void);

/* For a new process. Saving does not allocate, and reports those that were too large. */
void jc_device_variables_save(int file);
bool jc_device_variables_restore(int file);

#endif
