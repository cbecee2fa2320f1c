/*
 * Sums up what a device did, in bounded memory, as the events that report/profile/profile.h
 * describes. Both devices use it. Any thread may record.
 */
#ifndef JC_PROFILE_RECORD_H
#define JC_PROFILE_RECORD_H

#include <stdint.h>

struct jc_activity {
    const char *kind;    /* "kernel", "copy", "set" or "library"; a literal */
    const char *name;    /* a kernel's, mangled or not; or words such as "host to device" */
    uint64_t start, end; /* nanoseconds on any one clock */
    uint64_t stream;     /* 0 for the default one */
    uint64_t bytes;
    unsigned grid[3], block[3];
    unsigned registers, shared;
};

/* Starts afresh. Tells the kernel that a profile will follow, so that it can explain a missing one.
 */
void jc_record_begin(const char *device); /* "cpu" or "gpu" */
void jc_record_add(const struct jc_activity *activity);
/* For activities that the device failed to time. */
void jc_record_lose(uint64_t count);
/* Does nothing in a forked child, whose copy of the sums is its parent's. */
void jc_record_send(void);

#endif
