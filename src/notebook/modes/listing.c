/* Compiles a cell once more, keeping nvcc's intermediate files, and shows what is in them. */
#include "notebook/modes/listing.h"

#include "base/files.h"
#include "compile/nvcc_command.h"
#include "events/demangle.h"
#include "notebook/execute/cell_run.h"
#include "notebook/state/frames.h"
#include "report/code/listing.h"
#include "report/code/resources.h"
#include "report/failure/diagnostics.h"
#include "toolchain/nvidia_tools.h"

#include <stdlib.h>
#include <string.h>

struct inspection {
    struct cell_build *build;
    struct notebook *notebook;
    char *folder;
    char *arch;
    struct tool nvcc;
    json_t *functions; /* the cell's own, read from the PTX */
};

static bool is_wanted(const struct cell_build *build)
{
    return build->options->ptx || build->options->sass || build->options->resources;
}

static bool before_build(struct cell_build *build, struct error *err)
{
    const struct options *options = build->options;
    const struct toolkit *toolkit = &build->target.machine->toolkit;
    const char *option = options->ptx ? "--ptx" : options->sass ? "--sass" : "--resources";

    if (!toolkit->nvcc)
        return error_set(err,
                         "%s shows what nvcc makes, and %s. It needs the CUDA toolkit, but no GPU.",
                         option, toolkit->why_not);
    return !options->sass || nvidia_tools_require(toolkit, "nvdisasm", "--sass", "--ptx", err);
}

/* The newest that was asked for, with its suffix if it is one such as sm_90a. */
static char *choose_arch(const struct build_spec *spec)
{
    char *number = xasprintf("_%d", spec->arch);
    const char *suffix = "";

    for (size_t i = 0; i < spec->flags.count; i++) {
        const struct flag *flag = &spec->flags.items[i];
        const char *found =
            flag_is(flag, "arch") || flag_is(flag, "gencode") ? strstr(flag->value, number) : NULL;

        if (found && (found[strlen(number)] == 'a' || found[strlen(number)] == 'f'))
            suffix = found[strlen(number)] == 'a' ? "a" : "f";
    }
    free(number);
    return xasprintf("sm_%d%s", spec->arch, suffix);
}

static enum tool_result compile_once(struct inspection *inspection, bool is_relocatable)
{
    static const char *const replaced[] = {"arch", "code",     "gencode", "dlto",
                                           "keep", "keep-dir", "rdc"};
    struct build_spec spec = inspection->build->compilation.spec;
    struct flags flags = {0};
    char *target =
        xasprintf("arch=compute_%s,code=%s", inspection->arch + strlen("sm_"), inspection->arch);

    flags_extend(&flags, &spec.flags);
    for (size_t i = 0; i < COUNT_OF(replaced); i++)
        flags_remove(&flags, replaced[i]);
    flags_add(&flags, "gencode", target);
    flags_add(&flags, "rdc", is_relocatable ? "true" : "false");
    if (spec.product == BUILD_OBJECT)
        flags_add(&flags, "keep-device-functions", NULL);
    flags_add(&flags, "keep", NULL);
    flags_add(&flags, "keep-dir", inspection->folder);
    flags_add(&flags, "Xptxas", "-v");
    nvcc_command_add_line_info(&spec.flags, &flags);
    spec.flags = flags;
    spec.folder = inspection->folder;

    bool any = nvcc_command_start_compiling(
        &inspection->notebook->workspace, &inspection->notebook->machine, &spec, &inspection->nvcc);
    flags_release(&flags);
    free(target);
    return any ? tool_wait(&inspection->nvcc) : TOOL_OK;
}

/* Relocatable code leaves some of a kernel's needs to the linker, so it is the second choice. */
static enum tool_result compile(struct inspection *inspection)
{
    const struct cell_build *build = inspection->build;
    enum tool_result result = compile_once(inspection, false);

    if (result != TOOL_FAILED || !flags_find(&build->compilation.spec.flags, "rdc"))
        return result;
    tool_release(&inspection->nvcc);
    inspection->nvcc = (struct tool){0};
    result = compile_once(inspection, true);
    if (result == TOOL_OK && build->options->resources)
        cell_note(build->cell, "this code is relocatable, so linking may add to its registers "
                               "and shared memory.");
    return result;
}

/* Those that start in the file `only`, or for NULL anywhere in the user's code. */
static json_t *functions_in(const json_t *all, const char *only)
{
    json_t *chosen = json_array();

    for (size_t i = 0; i < json_array_size(all); i++) {
        const json_t *place = json_object_get(json_array_get(all, i), "place");

        if (json_is_object(place) && (!only || text_equal(json_get_text(place, "file", ""), only)))
            json_array_append(chosen, json_array_get(all, i));
    }
    return chosen;
}

/* A cell that defines no kernel shows those that it takes from other cells and files. */
static void read_functions(struct inspection *inspection)
{
    struct strv files = STRV_INIT;
    json_t *all = json_array();

    folder_glob(inspection->folder, "*.ptx", &files);
    for (size_t i = 0; i < files.count; i++) {
        struct buf ptx = BUF_INIT;

        file_read(files.items[i], &ptx);
        listing_read_ptx(buf_text(&ptx), frames_annotate, inspection->notebook, all);
        buf_release(&ptx);
    }
    inspection->functions = functions_in(all, inspection->build->cell->name.text);
    if (!json_array_size(inspection->functions)) {
        json_decref(inspection->functions);
        inspection->functions = functions_in(all, NULL);
    }
    demangle_members(inspection->notebook->workspace.loop, inspection->functions, "name");
    json_decref(all);
    strv_release(&files);
}

static bool fail(struct inspection *inspection, enum tool_result result, const struct tool *tool)
{
    struct cell *cell = inspection->build->cell;
    struct diagnostics_rules rules = {.scratch = inspection->notebook->scratch.path};
    struct buf messages = BUF_INIT;

    if (result == TOOL_INTERRUPTED)
        return cell_interrupted(cell);
    diagnostics_tidy(buf_text(&tool->output), &rules, &messages);
    outcome_fail(cell->outcome, FAILURE_COMPILE, "The code cannot be shown, because %s failed:\n%s",
                 path_name(tool->argv.items[0]), buf_text(&messages));
    buf_release(&messages);
    return false;
}

static bool disassemble(struct inspection *inspection, json_t *all)
{
    struct strv files = STRV_INIT;
    enum tool_result result = TOOL_OK;

    folder_glob(inspection->folder, "*.cubin", &files);
    for (size_t i = 0; i < files.count && result == TOOL_OK; i++) {
        struct tool tool = {0};

        nvidia_tools_disassembly_command(&inspection->notebook->machine.toolkit, files.items[i],
                                         &tool.argv);
        result = tool_run(inspection->notebook->workspace.loop, &tool);
        if (result == TOOL_OK)
            listing_read_sass(buf_text(&tool.output), frames_annotate, inspection->notebook, all);
        else
            fail(inspection, result, &tool);
        tool_release(&tool);
    }
    strv_release(&files);
    return result == TOOL_OK;
}

/* Those of `all` that the PTX has shown to be the cell's own, in its order and with its names. */
static json_t *own_among(const struct inspection *inspection, const json_t *all)
{
    json_t *own = json_array();

    for (size_t i = 0; i < json_array_size(inspection->functions); i++) {
        const json_t *wanted = json_array_get(inspection->functions, i);

        for (size_t j = 0; j < json_array_size(all); j++) {
            json_t *each = json_array_get(all, j);

            if (json_equal(json_object_get(each, "symbol"), json_object_get(wanted, "symbol"))) {
                json_object_set(each, "name", json_object_get(wanted, "name"));
                json_array_append(own, each);
                break;
            }
        }
    }
    return own;
}

static void show_listing(const struct inspection *inspection, const char *language,
                         const json_t *functions)
{
    char *title = xasprintf("%s for %s", language, inspection->arch);
    struct view view = {0};

    listing_report(functions, title, &view);
    cell_show(inspection->build->cell, &view);
    free(title);
}

static bool show_sass(struct inspection *inspection)
{
    json_t *all = json_array();
    bool ok = disassemble(inspection, all);
    json_t *own = own_among(inspection, all);

    if (ok)
        show_listing(inspection, "SASS", own);
    json_decref(own);
    json_decref(all);
    return ok;
}

static void show_resources(const struct inspection *inspection)
{
    char *title = xasprintf("Resources on %s", inspection->arch);
    struct view view = {0};

    resources_report(buf_text(&inspection->nvcc.output), inspection->functions,
                     arch_number(inspection->arch), title, &view);
    cell_show(inspection->build->cell, &view);
    free(title);
}

static bool inspect(struct inspection *inspection)
{
    const struct options *options = inspection->build->options;
    enum tool_result result = compile(inspection);

    /* If the build failed too, its messages say it all. */
    if (result == TOOL_FAILED && inspection->build->failure)
        return true;
    if (result != TOOL_OK)
        return fail(inspection, result, &inspection->nvcc);
    read_functions(inspection);
    if (!json_array_size(inspection->functions)) {
        cell_note(inspection->build->cell,
                  "there is no device code to show. A template has none until it is used or "
                  "instantiated, and a __device__ function none until a kernel calls it.");
        return true;
    }
    if (options->ptx)
        show_listing(inspection, "PTX", inspection->functions);
    if (options->sass && !show_sass(inspection))
        return false;
    if (options->resources)
        show_resources(inspection);
    return true;
}

/* Also after a build that failed, if it was not nvcc that refused it. */
static bool after_build(struct cell_build *build)
{
    struct inspection inspection = {build, .notebook = build->cell->notebook};
    bool may_compile = build->failure == FAILURE_COMPILE && !build->target.device->builds_with_nvcc;
    struct error err;

    if (build->failure && !may_compile)
        return true;
    inspection.folder = scratch_subfolder(inspection.notebook->scratch.path, &err);
    if (!inspection.folder)
        return outcome_fail(build->cell->outcome, FAILURE_COMPILE, "%s", err.message);
    inspection.arch = choose_arch(&build->compilation.spec);

    bool ok = inspect(&inspection);
    json_decref(inspection.functions);
    tool_release(&inspection.nvcc);
    folder_remove(inspection.folder);
    free(inspection.folder);
    free(inspection.arch);
    return ok;
}

const struct mode listing_mode = {
    .is_wanted = is_wanted,
    .is_useful_without_run = true,
    .needs_all_code = true,
    .before_build = before_build,
    .after_build = after_build,
};
