/* Which device a program is for. */
#ifndef DEVICE_TARGET_H
#define DEVICE_TARGET_H

#include "device/device.h"

/* It ends with NULL. */
extern const struct device *const device_table[];
/* NULL if there is none of that name. */
const struct device *device_named(const char *name);

/* What the user asked for. */
struct device_request {
    enum { DEVICE_AUTO, DEVICE_GPU, DEVICE_CPU } kind;
    int index; /* the N of gpu:N, or -1 */
};

bool device_request_parse(const char *text, struct device_request *request, struct error *err);

/* `arch` is the notebook's default, and may be NULL. */
bool target_choose(const struct machine *machine, struct device_request request, const char *arch,
                   struct target *target, struct error *err);

/* Adds the flags of nvcc's environment, and settles the archs as arch_resolve_flags() does. */
bool target_complete_flags(const struct target *target, struct flags *flags, struct strv *notes,
                           struct error *err);
/* The arch of a build that names none, to be freed; or NULL. */
char *target_default_arch(const struct target *target, struct strv *notes, struct error *err);

/* The flags have been resolved. */
void target_foresee(const struct target *target, const struct flags *flags,
                    struct obstacles *obstacles);
/* Its title, why it was chosen, and its caveat, to be freed; NULL if it has no caveat. */
char *target_announcement(const struct target *target);

#endif
