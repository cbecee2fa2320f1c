/* Builds a cell's source with the notebook's settings, and shows what came of it. */
#include "notebook/building.h"

#include "base/files.h"
#include "base/hash.h"
#include "build/tuning.h"
#include "notebook/inspecting.h"
#include "notebook/status.h"
#include "notebook/viewing.h"
#include "report/diagnostics.h"
#include "run/readers.h"
#include "source/mistakes.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool prepare(struct building *building, struct error *err)
{
    struct notebook *notebook = building->cell->notebook;
    const struct options *options = building->options;
    bool go_on;

    if (!tuning_check(err) || !settings_continue_on_error(&notebook->settings, &go_on, err) ||
        !settings_target(&notebook->settings, &notebook->machine, options->device,
                         &building->target, err) ||
        !settings_flags(&notebook->settings, &options->flags, &building->flags, err) ||
        !options_check_flags(&notebook->machine, &building->flags, err) ||
        !viewing_prepare(building, err))
        return false;

    char *here = getcwd(NULL, 0);
    free(here);
    if (!here)
        return error_set(err, "The notebook's folder no longer exists. Choose another with %%cd.");
    building->folder = scratch_subfolder(notebook->scratch.path, err);
    return building->folder != NULL;
}

/* Through a link, whose name is safe in nvcc's shell and the same in every build. */
void building_search_headers_in(struct building *building, const char *folder, bool angled_too)
{
    char *target = realpath(folder, NULL);

    if (!target)
        return;

    char *link = xasprintf("%s/headers-%.16s", building->cell->notebook->scratch.path,
                           hash_of(target, strlen(target)).hex);
    char *option = xasprintf("-iquote%s", link);
    if (symlink(target, link) == 0 || errno == EEXIST)
        flags_add(&building->flags, angled_too ? "I" : "Xcompiler", angled_too ? link : option);
    free(target);
    free(option);
    free(link);
}

bool building_begin(struct building *building, struct cell *cell, const struct options *options)
{
    struct error err;

    *building = (struct building){.cell = cell, .options = options};
    if (!cell_probe_machine(cell))
        return false;
    if (!prepare(building, &err)) {
        flags_release(&building->flags);
        return cell_usage_error(cell, "%s", err.message);
    }
    building->program = path_join(building->folder, "program");
    if (options->header_folder)
        building_search_headers_in(building, options->header_folder, false);
    return true;
}

static bool write_source(struct building *building, const char *source)
{
    char *path = xasprintf("%s/%s.%s", building->folder, building->cell->name.text,
                           building->is_plain_cpp ? "cpp" : "cu");
    bool ok = file_write(path, source, strlen(source));

    if (ok)
        flags_add_input(&building->compilation.spec.flags, path);
    else
        buf_addf(&building->compilation.messages,
                 "error: cannot write to the temporary folder: %s\n", strerror(errno));
    free(path);
    return ok;
}

static void add_flags(struct building *building, enum build_product product)
{
    struct flags *flags = &building->compilation.spec.flags;

    for (size_t i = 0; i < building->flags.count; i++)
        if (product == BUILD_PROGRAM || building->flags.items[i].kind != FLAG_INPUT)
            flags_extend(flags, &(struct flags){&building->flags.items[i], 1});
}

static void on_compiling(void *building)
{
    launching_start_early(building);
}

enum failure building_try(struct building *building, const char *source, enum build_product product)
{
    struct notebook *notebook = building->cell->notebook;
    struct status status;

    compilation_release(&building->compilation);
    building->compilation = (struct compilation){
        .builder = &notebook->builder,
        .machine = &notebook->machine,
        .target = &building->target,
        .spec = {.product = product,
                 .output = building->program,
                 .checks = building->options->checks,
                 .check_tool = building->options->check_tool,
                 .announce_input =
                     building->cell->output.input == INPUT_ASKED && !readers_are_visible(),
                 .only_into_cache = building->is_for_later,
                 .may_be_loadable = product == BUILD_PROGRAM && launching_may_load(building)},
        .on_compiling = on_compiling,
        .context = building,
    };
    building->failure = FAILURE_COMPILE;
    if (!source || write_source(building, source)) {
        add_flags(building, product);
        status_begin(&status, notebook->builder.loop, building->cell->client);
        building->failure = compilation_run(&building->compilation);
        status_end(&status);
    }
    return building->failure;
}

static bool fail_to_compile(struct cell *cell, const char *messages, struct cursor code)
{
    struct buf text = BUF_INIT, lookalike = BUF_INIT;
    int line = mistakes_lookalike(code.at, &lookalike);

    if (mistakes_is_python(code.at)) {
        buf_adds(&text,
                 "This looks like Python, but this is a CUDA kernel: its cells are CUDA C++. "
                 "To run Python here, start the cell with %%python. To mix the two, pick the "
                 "Python kernel and run %load_ext jupyter_cuda, which gives it %%cu.\n");
    } else {
        if (line)
            buf_addf(&text, "%s:%d: error: %s\n", cell->name.text, code.line + line - 1,
                     lookalike.data);
        buf_adds(&text, *messages ? messages : "The compiler failed without a message.\n");
        diagnostics_advise(messages, &text);
    }

    char *first_error = diagnostics_find_error(text.data, NULL);
    if (first_error)
        buf_adds(&cell->outcome->summary, first_error);
    outcome_fail(cell->outcome, FAILURE_COMPILE, "%s", text.data);
    free(first_error);
    buf_release(&lookalike);
    buf_release(&text);
    return false;
}

static const char *text_of_cell(const void *labels, const char *name)
{
    const struct label *label = labels_find(labels, name);

    return label ? label->text : NULL;
}

bool building_report(struct building *building, struct cursor code)
{
    struct cell *cell = building->cell;
    struct diagnostics_rules rules = {cell->notebook->scratch.path, cell->name.text, text_of_cell,
                                      &cell->notebook->labels};
    struct buf messages = BUF_INIT;

    if (building->failure == FAILURE_INTERRUPT)
        return outcome_fail(cell->outcome, FAILURE_INTERRUPT, "The build was interrupted.");
    cell_notes(cell, &building->compilation.notes);
    if (!inspecting_show(building))
        return false;
    diagnostics_tidy(buf_text(&building->compilation.messages), &rules, &messages);
    if (building->failure == FAILURE_USAGE)
        cell_usage_error(cell, "%s", buf_text(&messages));
    else if (building->failure)
        fail_to_compile(cell, buf_text(&messages), code);
    else
        cell_warn(cell, buf_text(&messages));
    buf_release(&messages);
    return !building->failure;
}

void building_end(struct building *building)
{
    launching_release(&building->launching);
    compilation_release(&building->compilation);
    flags_release(&building->flags);
    folder_remove(building->folder);
    free(building->folder);
    free(building->program);
}
