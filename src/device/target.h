/* Which device a program is for. */
#ifndef DEVICE_TARGET_H
#define DEVICE_TARGET_H

#include "toolchain/arch.h"
#include "toolchain/machine.h"

/* What the user asked for. */
struct device_request {
    enum { DEVICE_AUTO, DEVICE_GPU, DEVICE_CPU } kind;
    int index; /* the N of gpu:N, or -1 */
};

bool device_request_parse(const char *text, struct device_request *device, struct error *err);

/* What that comes to on a probed machine, which it borrows from. */
struct target {
    bool cpu;
    int gpu_index;       /* as in struct device */
    struct error reason; /* why no GPU can be used; empty if one can, or if none was wanted */
    struct arch_context archs;
};

/* `arch` is the notebook's default, and may be NULL. */
bool target_choose(const struct machine *machine, struct device_request device, const char *arch,
                   struct target *target, struct error *err);

/* For resolved flags: false, with the reason, if the chosen GPU cannot run what they build. */
bool target_runs(const struct target *target, const struct machine *machine,
                 const struct flags *flags, struct error *why_not);

/* Adds the environment that shows a program the chosen GPU. */
void target_add_environment(const struct target *target, struct strv *env);

#endif
