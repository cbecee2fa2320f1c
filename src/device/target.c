/* The list of devices, and the choice among them. */
#include "device/target.h"

#include "device/cpu/cpu.h"
#include "device/gpu/gpu.h"
#include "toolchain/flag_environment.h"

#include <stdlib.h>
#include <string.h>

const struct device *const device_table[] = {&gpu_device, &cpu_device, NULL};

const struct device *device_named(const char *name)
{
    const struct device *const *device = device_table;

    while (*device && !text_equal((*device)->name, name))
        device++;
    return *device;
}

bool device_request_parse(const char *text, struct device_request *request, struct error *err)
{
    static const char *const names[] = {
        [DEVICE_AUTO] = "auto", [DEVICE_GPU] = "gpu", [DEVICE_CPU] = "cpu"};
    struct nearest nearest = {.typed = text};

    for (size_t kind = 0; kind < COUNT_OF(names); kind++) {
        nearest_offer(&nearest, names[kind]);
        if (strcasecmp(text, names[kind]) == 0) {
            *request = (struct device_request){(int)kind, -1};
            return true;
        }
    }
    if (strncasecmp(text, "gpu:", 4) == 0 && text[4] && strlen(text) < 8 &&
        !text[4 + strspn(text + 4, "0123456789")]) {
        *request = (struct device_request){DEVICE_GPU, (int)strtol(text + 4, NULL, 10)};
        return true;
    }
    return error_set(err, "%.100s is not a device.%s The devices are auto, gpu, gpu:N and cpu.",
                     text, nearest_hint(&nearest));
}

bool target_choose(const struct machine *machine, struct device_request request, const char *arch,
                   struct target *target, struct error *err)
{
    const struct gpus *gpus = &machine->gpus;
    size_t index = request.index > 0 ? (size_t)request.index : 0;
    struct buf reason = BUF_INIT;

    if (gpus->count && index >= gpus->count)
        return error_set(err, "There is no gpu:%zu: %s has %zu GPU%s, counted from 0.", index,
                         machine_title(machine), gpus->count, text_plural((long long)gpus->count));

    bool usable = request.kind != DEVICE_CPU && machine_can_use_gpu(machine, index, &reason);
    *target = (struct target){
        .device = usable || request.kind == DEVICE_GPU ? &gpu_device : &cpu_device,
        .machine = machine,
        .gpu_index = request.index,
        .archs = {&machine->toolkit.archs, gpus->count ? gpus->items[index].capability : 0, arch}};
    error_set(&target->reason, "%s", buf_text(&reason));
    buf_release(&reason);
    return true;
}

bool target_complete_flags(const struct target *target, struct flags *flags, struct strv *notes,
                           struct error *err)
{
    /* The notebook's choice counts as part of the command line. Our own default does not. */
    if (target->archs.preferred && !arch_is_chosen(flags))
        flags_add(flags, "arch", target->archs.preferred);
    return flag_environment_apply(flags, !target->machine->toolkit.nvcc, err) &&
           arch_resolve_flags(&target->archs, flags, notes, err);
}

char *target_default_arch(const struct target *target, struct strv *notes, struct error *err)
{
    struct flags flags = {0};
    char *name = NULL;

    if (target_complete_flags(target, &flags, notes, err))
        name = flags_find(&flags, "arch")
                   ? xstrdup(flags_value(&flags, "arch"))
                   : xasprintf("sm_%d", arch_newest_target(&target->archs, &flags));
    flags_release(&flags);
    return name;
}

void target_foresee(const struct target *target, const struct flags *flags,
                    struct obstacles *obstacles)
{
    *obstacles = (struct obstacles){0};
    if (target->device->foresee)
        target->device->foresee(target, flags, obstacles);
}

char *target_announcement(const struct target *target)
{
    const char *reason = target->reason.message;

    if (!target->device->caveat)
        return NULL;
    return xasprintf("%s%s%s. %s", target->device->title, *reason ? ", because " : "", reason,
                     target->device->caveat);
}
