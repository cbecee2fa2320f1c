/* The calls of runtime/cpu/include/jc/stepping.h, for the debugger. */
#ifndef DEVICE_CPU_REWRITE_STEPPING_HOOKS_H
#define DEVICE_CPU_REWRITE_STEPPING_HOOKS_H

#include "device/cpu/rewrite/hook_writer.h"

extern const struct hook_writer stepping_hooks;

#endif
