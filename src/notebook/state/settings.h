/* A notebook's defaults: what its line magics have set, and behind that the environment. */
#ifndef NOTEBOOK_STATE_SETTINGS_H
#define NOTEBOOK_STATE_SETTINGS_H

#include "device/target.h"

enum setting {
    SETTING_ARCH,
    SETTING_DEVICE,
    SETTING_FLAGS,
    SETTING_ERRORS,
    SETTING_LIVE,
    SETTING_LAUNCHER,
    SETTING_COUNT
};

/* A zeroed value has set nothing. */
struct settings {
    char *values[SETTING_COUNT];
};

/* NULL if neither a magic nor the environment gives it. */
const char *settings_get(const struct settings *settings, enum setting setting);

/* A bad value counts as auto. */
struct device_request settings_device(const struct settings *settings);

/* These fail on a bad value, which can only have come from the environment. */
bool settings_continue_on_error(const struct settings *settings, bool *go_on, struct error *err);
bool settings_is_live(const struct settings *settings, bool *is_on, struct error *err);
/* `device` overrides the setting unless it is NULL. The target borrows from the settings. */
bool settings_target(const struct settings *settings, const struct machine *machine,
                     const char *device, struct target *target, struct error *err);
/* Appends the launcher's words, which are none for "off". `own` overrides it unless it is NULL. */
bool settings_launcher(const struct settings *settings, const char *own, struct strv *command,
                       struct error *err);
/* Puts the default flags before `own`, whose arch, if it has one, replaces theirs. */
bool settings_flags(const struct settings *settings, const struct flags *own, struct flags *merged,
                    struct error *err);

/* Appends what %device shows of a probed machine, and counts the problems. */
int settings_describe_machine(const struct settings *settings, const struct machine *machine,
                              struct buf *out);

/* Adds the variables that pass the settings on to another process of ours. */
void settings_export(const struct settings *settings, struct strv *env);

void settings_release(struct settings *settings);

#endif
