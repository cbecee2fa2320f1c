/* Follows names from one entry. Where that finds too much, a call is only slower. */
#include "source/callable/traits.h"

#include "base/text.h"

#include <stdlib.h>

static const char FOREIGN[] =
    "cufft curandCreate cusparse cusolver cudnn cublasLt cublasXt nccl nppi npps cuLaunch cuMem";
static const char PRINTING[] = "printf fprintf puts putc fput fwrite perror cout cerr clog assert";

struct reached {
    struct set names;
    bool device_prints;
};

static bool is_reached(const struct item *item, const struct set *names)
{
    return set_overlaps(&item->defines, names) || set_overlaps(&item->provides, names) ||
           (item->owner && set_has(names, item->owner));
}

/* A macro that tests a status is for the host. Any other may be used anywhere. */
static bool may_be_device_code(const struct item *item)
{
    return item->kind == ITEM_KERNEL || text_has_word(item->text, "__device__") ||
           (item->kind == ITEM_MACRO && !strstr(item->text, "cudaSuccess") &&
            !strstr(item->text, "_STATUS_SUCCESS"));
}

static void visit(const struct item *item, struct reached *reached)
{
    for (size_t i = 0; i < item->included.parts.count; i++)
        if (is_reached(&item->included.parts.items[i], &reached->names))
            visit(&item->included.parts.items[i], reached);
    if (item->included.parts.count)
        return;
    SET_FOREACH(&item->names.uses, use)
        set_add(&reached->names, text_starts(use, "std::") ? use + 5 : names_plain(use));
    reached->device_prints |=
        may_be_device_code(item) &&
        (set_has(&item->names.uses, "printf") || set_has(&item->names.uses, "std::printf"));
}

static bool has_any_start(const struct set *names, const char *starts)
{
    struct strv words = STRV_INIT;
    bool found = false;

    strv_split(&words, starts, " ");
    SET_FOREACH(names, name)
        for (size_t i = 0; i < words.count; i++)
            found |= text_starts(name, words.items[i]);
    strv_release(&words);
    return found;
}

void traits_add(const struct unit *unit, const struct unit_entry *entry, json_t *description)
{
    struct reached reached = {0};
    json_t *kernels = json_array();

    set_add_all(&reached.names, &entry->item->defines);
    for (size_t before = 0; before < json_object_size(reached.names.members);) {
        before = json_object_size(reached.names.members);
        for (size_t i = unit->lineup.count; i-- > 0;)
            if (selection_keeps(&unit->selection, i) &&
                is_reached(unit->lineup.entries[i].item, &reached.names))
                visit(unit->lineup.entries[i].item, &reached);
    }
    for (size_t i = 0; i < unit->callables.count; i++) {
        const struct callable *callable = &unit->callables.items[i];

        if (callable->item->kind == ITEM_KERNEL && is_reached(callable->item, &reached.names))
            json_array_append(kernels, callable->description);
    }
    json_object_set_new(description, "kernels", kernels);
    json_object_set_new(description, "device_prints", json_boolean(reached.device_prints));
    json_object_set_new(description, "host_prints",
                        json_boolean(has_any_start(&reached.names, PRINTING)));
    json_object_set_new(
        description, "is_foreign",
        json_boolean(has_any_start(&reached.names, FOREIGN) || unit->selection.has_unread_code));
    json_object_set_new(description, "makes_streams",
                        json_boolean(has_any_start(&reached.names, "cudaStreamCreate")));
    set_release(&reached.names);
}
