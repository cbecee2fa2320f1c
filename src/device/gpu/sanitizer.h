/* --check on a GPU, through NVIDIA's compute-sanitizer. These are members of its table. */
#ifndef DEVICE_GPU_SANITIZER_H
#define DEVICE_GPU_SANITIZER_H

#include "device/device.h"

void sanitizer_add_flags(const struct target *target, const struct flags *given,
                         struct flags *added);
bool sanitizer_can_check(const struct target *target, bool is_profiled_too, struct error *why_not);
void sanitizer_run(const struct target *target, struct checked_run *run, struct ending *ending);
void sanitizer_run_further(const struct target *target, struct checked_run *run,
                           bool seeks_unwritten, struct ending *ending);

#endif
