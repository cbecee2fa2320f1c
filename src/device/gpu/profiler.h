/* Profiles on a GPU: our own, through CUPTI, and NVIDIA's. These are members of its table. */
#ifndef DEVICE_GPU_PROFILER_H
#define DEVICE_GPU_PROFILER_H

#include "device/device.h"

/* Each multiprocessor takes a sample every two to the power of so many cycles. */
#define GPU_PERIOD_VARIABLE "JUPYTER_CUDA_SAMPLING_PERIOD"
enum { GPU_USUAL_PERIOD = 11 };

#define GPU_COUNTERS_ARE_KEPT                                                                      \
    "this driver lets only administrators read them. One can lift that with the module option "    \
    "NVreg_RestrictProfilingToAdminUsers=0."

bool gpu_profiler_may_read_counters(void);
const char *gpu_profiler_card_name(const struct target *target);

enum tool_result gpu_profiler_add(const struct workspace *workspace, const struct machine *machine,
                                  enum profile_detail detail, struct strv *env,
                                  struct buf *messages);
const char *gpu_profiler_why_none(const struct target *target);
void gpu_profiler_report(const struct target *target, const struct profile *profile,
                         const json_t *events, struct view *view);
void gpu_profiler_report_times(const struct target *target, struct timing *timing,
                               struct view *view);
enum profiler_access gpu_profiler_can_use(const struct target *target, const char *name,
                                          struct error *why_not);

#endif
