/* Writes a unit's source, and hands it to the device. */
#include "notebook/execute/for_python.h"

#include "base/installed.h"

#include <stdlib.h>

void for_python_begin_unit(struct unit *unit, const struct composed *composed)
{
    unit_begin(unit, &composed->lineup, composed->circumstances,
               composed->selection.has_unread_code);
}

static char *write_source(const struct unit *unit, enum entries_form form)
{
    char *header = installed_text("runtime/include/jc_python.h");
    char *source = entries_write(unit, form, header);

    free(header);
    return source;
}

enum failure for_python_try(struct cell_build *build, const struct unit *unit, bool is_program)
{
    bool is_library = !is_program && build->target.device->loads_into_python;
    char *source = write_source(unit, is_library ? ENTRIES_LIBRARY : ENTRIES_PROGRAM);

    flags_add(&build->own_flags, "diag-suppress", "177,550");
    build->is_for_python = true;
    cell_build_try(build, source,
                   is_library   ? BUILD_SHARED_LIBRARY
                   : is_program ? BUILD_PROGRAM
                                : BUILD_LIVE_MODULE);
    build->is_for_python = false;
    flags_remove(&build->own_flags, "diag-suppress");
    free(source);
    return build->failure;
}

bool for_python_build_kernels(struct cell_build *build, const struct unit *unit,
                              struct kernels_build *result)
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

    char *source = write_source(unit, ENTRIES_KERNELS);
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

void for_python_release_kernels(struct kernels_build *result)
{
    buf_release(&result->image);
    json_decref(result->symbols);
}

static bool builds_quietly(struct cell_build *build, struct unit *unit)
{
    const char *cell = build->cell->name.text;
    struct kernels_build result = {0};
    bool ok =
        unit_choose_kernels(unit, NULL, cell) && for_python_build_kernels(build, unit, &result);

    if (ok)
        ok = !result.has_warnings;
    else
        ok = unit_choose_cell(unit, cell) && !for_python_try(build, unit, false) &&
             !build->compilation.messages.length && !build->compilation.notes.count;
    for_python_release_kernels(&result);
    return ok;
}

bool for_python_vouch(const struct composed *composed)
{
    struct cell_build *build = composed->build;
    struct unit unit;

    if (!build->cell->notebook->python.makes_calls || build->modes[0] ||
        build->options->flags.count)
        return false;
    for (size_t i = 0; i < composed->items.count; i++)
        if (composed->items.items[i].lacks_semicolon)
            return false;
    for_python_begin_unit(&unit, composed);

    bool ok = builds_quietly(build, &unit);
    unit_end(&unit);
    return ok;
}
