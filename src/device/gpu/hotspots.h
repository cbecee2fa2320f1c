/* --hotspots on a GPU. Each is a member of the device's table. */
#ifndef DEVICE_GPU_HOTSPOTS_H
#define DEVICE_GPU_HOTSPOTS_H

#include "device/device.h"

bool gpu_hotspots_prepare(const struct target *target, const struct flags *given,
                          enum check_level checks, struct flags *added, struct error *why_not);
void gpu_hotspots_report(const struct target *target, struct hotspot_run *run, struct view *view);

#endif
