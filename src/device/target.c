/* Which device a program is for. */
#include "device/target.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

bool device_request_parse(const char *text, struct device_request *device, struct error *err)
{
    static const char *const names[] = {
        [DEVICE_AUTO] = "auto", [DEVICE_GPU] = "gpu", [DEVICE_CPU] = "cpu"};
    struct nearest nearest = {.typed = text};

    for (size_t kind = 0; kind < COUNT_OF(names); kind++) {
        nearest_offer(&nearest, names[kind]);
        if (strcasecmp(text, names[kind]) == 0) {
            *device = (struct device_request){(int)kind, -1};
            return true;
        }
    }
    if (strncasecmp(text, "gpu:", 4) == 0 && text[4] && strlen(text) < 8 &&
        !text[4 + strspn(text + 4, "0123456789")]) {
        *device = (struct device_request){DEVICE_GPU, (int)strtol(text + 4, NULL, 10)};
        return true;
    }
    return error_set(err, "%.100s is not a device.%s The devices are auto, gpu, gpu:N and cpu.",
                     text, nearest_hint(&nearest));
}

bool target_choose(const struct machine *machine, struct device_request device, const char *arch,
                   struct target *target, struct error *err)
{
    const struct gpus *gpus = &machine->gpus;
    size_t index = device.index > 0 ? (size_t)device.index : 0;
    struct buf reason = BUF_INIT;

    if (gpus->count && index >= gpus->count)
        return error_set(err, "There is no gpu:%zu: this machine has %zu GPU%s, counted from 0.",
                         index, gpus->count, text_plural((long long)gpus->count));

    bool usable = device.kind != DEVICE_CPU && machine_can_use_gpu(machine, index, &reason);
    *target = (struct target){
        .cpu = !usable && device.kind != DEVICE_GPU,
        .gpu_index = device.index,
        .archs = {&machine->toolkit.archs, gpus->count ? gpus->items[index].capability : 0, arch}};
    error_set(&target->reason, "%s", buf_text(&reason));
    buf_release(&reason);
    return true;
}

bool target_runs(const struct target *target, const struct machine *machine,
                 const struct flags *flags, struct error *why_not)
{
    return target->cpu || !target->archs.gpu ||
           arch_runs(&target->archs, flags,
                     machine->gpus.driver_version >= machine->toolkit.version, why_not);
}

void target_add_environment(const struct target *target, struct strv *env)
{
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    struct strv choices = STRV_INIT;

    if (target->cpu || target->gpu_index < 0)
        return;
    /* gpu:N counts among the GPUs that the kernel was allowed to see. */
    strv_split(&choices, visible ? visible : "", ",");
    if (!visible)
        strv_pushf(env, "CUDA_VISIBLE_DEVICES=%d", target->gpu_index);
    else if ((size_t)target->gpu_index < choices.count)
        strv_pushf(env, "CUDA_VISIBLE_DEVICES=%s", choices.items[target->gpu_index]);
    strv_release(&choices);
}
