/* The calls of runtime/cpu/include/jc/counting.h, for --hotspots. */
#ifndef DEVICE_CPU_REWRITE_COUNTING_HOOKS_H
#define DEVICE_CPU_REWRITE_COUNTING_HOOKS_H

#include "device/cpu/rewrite/hook_writer.h"

extern const struct hook_writer counting_hooks;

#endif
