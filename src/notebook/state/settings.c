/* A notebook's defaults. */
#include "notebook/state/settings.h"

#include "base/files.h"
#include "source/cell/words.h"

#include <stdlib.h>
#include <string.h>

static const char *const variables[SETTING_COUNT] = {
    [SETTING_ARCH] = "JUPYTER_CUDA_ARCH",   [SETTING_DEVICE] = "JUPYTER_CUDA_DEVICE",
    [SETTING_FLAGS] = "JUPYTER_CUDA_FLAGS", [SETTING_ERRORS] = "JUPYTER_CUDA_ERRORS",
    [SETTING_LIVE] = "JUPYTER_CUDA_LIVE",   [SETTING_LAUNCHER] = "JUPYTER_CUDA_LAUNCHER",
};

const char *settings_get(const struct settings *settings, enum setting setting)
{
    const char *value = getenv(variables[setting]);

    if (settings->values[setting])
        return settings->values[setting];
    return value && *value ? value : NULL;
}

static bool blame(const struct settings *settings, enum setting setting, struct error *err)
{
    struct error cause = *err;

    if (!settings->values[setting])
        error_set(err, "In %s: %.1900s", variables[setting], cause.message);
    return false;
}

/* A setting with two values, of which `usual` is the default. */
static bool read_choice(const struct settings *settings, enum setting setting, const char *usual,
                        const char *other, bool *is_other, struct error *err)
{
    const char *value = settings_get(settings, setting);
    struct nearest nearest = {.typed = value};

    *is_other = value && strcasecmp(value, other) == 0;
    if (!value || *is_other || strcasecmp(value, usual) == 0)
        return true;
    nearest_offer(&nearest, usual);
    nearest_offer(&nearest, other);
    error_set(err, "%.100s is neither %s nor %s.%s", value, usual, other, nearest_hint(&nearest));
    return blame(settings, setting, err);
}

bool settings_continue_on_error(const struct settings *settings, bool *go_on, struct error *err)
{
    return read_choice(settings, SETTING_ERRORS, "stop", "continue", go_on, err);
}

bool settings_is_live(const struct settings *settings, bool *is_on, struct error *err)
{
    return read_choice(settings, SETTING_LIVE, "off", "on", is_on, err);
}

struct device_request settings_device(const struct settings *settings)
{
    const char *chosen = settings_get(settings, SETTING_DEVICE);
    struct device_request request = {DEVICE_AUTO, -1};
    struct error unused;

    if (chosen)
        device_request_parse(chosen, &request, &unused);
    return request;
}

bool settings_target(const struct settings *settings, const struct machine *machine,
                     const char *device, struct target *target, struct error *err)
{
    const char *chosen = device ? device : settings_get(settings, SETTING_DEVICE);
    struct device_request parsed = {DEVICE_AUTO, -1};

    if (chosen && !device_request_parse(chosen, &parsed, err))
        return device ? false : blame(settings, SETTING_DEVICE, err);
    return target_choose(machine, parsed, settings_get(settings, SETTING_ARCH), target, err);
}

static bool names_starter(const struct strv *command)
{
    for (size_t i = 1; i < command->count; i++)
        if (strstr(command->items[i], "run") || strstr(command->items[i], "exec") ||
            file_is_program(command->items[i]))
            return true;
    return false;
}

static bool read_launcher(const char *line, struct strv *command, struct error *err)
{
    if (!words_split(line, command, err))
        return false;
    if (!command->count || (command->count == 1 && strcasecmp(command->items[0], "off") == 0)) {
        strv_release(command);
        return true;
    }

    if (text_equal(path_name(command->items[0]), "sbatch") ||
        (text_equal(path_name(command->items[0]), "salloc") && !names_starter(command)))
        return error_set(err,
                         "%.200s only asks for nodes. srun also runs the program there, and "
                         "takes the same options.",
                         command->items[0]);

    char *program = path_find_program(command->items[0]);
    bool is_there = program != NULL;

    free(program);
    return is_there || error_set(err,
                                 "There is no program %.200s to launch with. If it comes from a "
                                 "module, load that before Jupyter starts, or give its whole path.",
                                 command->items[0]);
}

bool settings_launcher(const struct settings *settings, const char *own, struct strv *command,
                       struct error *err)
{
    const char *line = own ? own : settings_get(settings, SETTING_LAUNCHER);

    return !line || read_launcher(line, command, err) ||
           (!own && blame(settings, SETTING_LAUNCHER, err));
}

bool settings_flags(const struct settings *settings, const struct flags *own, struct flags *merged,
                    struct error *err)
{
    const char *line = settings_get(settings, SETTING_FLAGS);
    struct strv words = STRV_INIT;
    bool ok = !line || (words_split(line, &words, err) && flags_parse(merged, &words, err));

    strv_release(&words);
    if (settings->values[SETTING_ARCH] || arch_is_chosen(own))
        arch_remove(merged);
    flags_extend(merged, own);
    return ok || blame(settings, SETTING_FLAGS, err);
}

static bool describe(const struct settings *settings, const struct machine *machine,
                     struct buf *out)
{
    const char *device = settings_get(settings, SETTING_DEVICE);
    struct strv notes = STRV_INIT;
    struct target target;
    struct error err;
    char *arch = NULL;
    bool go_on;

    if (settings_continue_on_error(settings, &go_on, &err) &&
        settings_target(settings, machine, NULL, &target, &err))
        arch = target_default_arch(&target, &notes, &err);
    strv_release(&notes);
    if (!arch) {
        buf_addf(out, "Problem:   %s\n", err.message);
        return false;
    }
    buf_addf(out, "Device:    %s, so cells run on ", device ? device : "auto");
    target.device->describe(&target, out);
    buf_addf(out, "\nArch:      %s\n", arch);
    free(arch);
    return true;
}

static void describe_debuggers(const struct machine *machine, struct buf *out)
{
    for (const struct device *const *device = device_table; *device; device++) {
        struct buf missing = BUF_INIT;
        char *path = (*device)->find_debugger(machine, &missing);

        buf_addf(out, "%-10s on %s: %s%s\n", device == device_table ? "Debugger:" : "",
                 (*device)->title, path ? "" : "needs ", path ? path : missing.data);
        buf_release(&missing);
        free(path);
    }
}

int settings_describe_machine(const struct settings *settings, const struct machine *machine,
                              struct buf *out)
{
    int problems = machine_describe(machine, out);

    for (const struct device *const *device = device_table; *device; device++)
        if ((*device)->describe_needs)
            (*device)->describe_needs(out);
    describe_debuggers(machine, out);
    return problems + !describe(settings, machine, out);
}

void settings_export(const struct settings *settings, struct strv *env)
{
    for (int setting = 0; setting < SETTING_COUNT; setting++)
        if (settings->values[setting])
            strv_pushf(env, "%s=%s", variables[setting], settings->values[setting]);
}

void settings_release(struct settings *settings)
{
    for (int setting = 0; setting < SETTING_COUNT; setting++)
        xreplace(&settings->values[setting], NULL);
}
