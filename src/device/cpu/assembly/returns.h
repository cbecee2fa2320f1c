/*
 * Turns returns into jumps in functions during which other threads may run, on x86-64. The
 * processor predicts a return from its latest few calls, which by then are other threads'.
 */
#ifndef DEVICE_CPU_ASSEMBLY_RETURNS_H
#define DEVICE_CPU_ASSEMBLY_RETURNS_H

#include "device/cpu/assembly/assembly.h"

/* Sets `may_wait` in each function that reaches a relay through this file's own functions. */
void returns_find_waits(const struct assembly *device);

/* Appends what takes the place of the line, if that is a return from such a function. */
bool returns_write_jump(const struct assembly_line *line, struct buf *out);

#endif
