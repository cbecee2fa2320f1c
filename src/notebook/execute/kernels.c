/* Hands a unit of device code to the device, if it has a quick way to build one. */
#include "notebook/execute/kernels.h"

#include "base/installed.h"

#include <stdlib.h>

void kernels_begin_unit(struct unit *unit, const struct composed *composed)
{
    unit_begin(unit, &composed->lineup, composed->circumstances,
               composed->selection.has_unread_code);
}

char *kernels_write_source(const struct unit *unit, enum entries_form form)
{
    char *header = installed_text("runtime/include/jc_python.h");
    char *source = entries_write(unit, form, header);

    free(header);
    return source;
}

bool kernels_build(struct cell_build *build, const struct unit *unit, struct kernels_build *result)
{
    struct notebook *notebook = build->cell->notebook;
    struct strv addresses = STRV_INIT, notes = STRV_INIT;
    struct flags flags = {0};
    struct set includes = {0};
    struct error unused;

    *result = (struct kernels_build){0};
    if (!build->target.device->build_kernels)
        return false;
    for (size_t i = 0; i < unit->lineup.count; i++)
        if (selection_keeps(&unit->selection, i))
            set_add_all(&includes, &unit->lineup.entries[i].item->names.includes);
    flags_extend(&flags, &build->flags);
    entries_list_kernels(unit, &addresses);

    char *source = kernels_write_source(unit, ENTRIES_KERNELS);
    *result = (struct kernels_build){
        &notebook->workspace, standby_nvrtc(notebook->standby), source, &flags, &includes,
        .kernels = &addresses};

    bool ok = target_complete_flags(&build->target, &flags, &notes, &unused) && !notes.count &&
              build->target.device->build_kernels(&build->target, result);
    free(source);
    set_release(&includes);
    flags_release(&flags);
    strv_release(&notes);
    strv_release(&addresses);
    return ok;
}

void kernels_release(struct kernels_build *result)
{
    buf_release(&result->image);
    json_decref(result->symbols);
}

bool kernels_vouch_for(const struct composed *composed)
{
    struct cell_build *build = composed->build;
    struct kernels_build result = {0};
    struct unit unit;

    if (!build->cell->notebook->python.launches_kernels || build->modes[0])
        return false;
    for (size_t i = 0; i < composed->items.count; i++)
        if (composed->items.items[i].lacks_semicolon)
            return false;
    kernels_begin_unit(&unit, composed);

    bool ok = unit_choose_kernels(&unit, NULL, build->cell->name.text) && unit.entry_count &&
              kernels_build(build, &unit, &result) && !result.has_warnings;
    kernels_release(&result);
    unit_end(&unit);
    return ok;
}
