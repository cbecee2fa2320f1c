/* The magics of the nvcc4jupyter plugin, old and new. */
#include "notebook/magics/nvcc4jupyter.h"

#include "base/files.h"
#include "notebook/execute/cell_run.h"
#include "notebook/execute/cell_runner.h"
#include "notebook/magics/cu.h"
#include "notebook/magics/files.h"
#include "notebook/magics/nvcc4jupyter_copies.h"
#include "notebook/magics/nvcc4jupyter_groups.h"
#include "notebook/magics/nvcc4jupyter_setup.h"
#include "notebook/magics/python.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Where the old plugin kept its files. */
static const char OLD_FOLDER[] = "src";
static const char GROUP_EXTENSIONS[] = ".cu .cuh .h .hpp .c .cpp";

typedef bool plugin_action(struct cell *cell, const struct magic_call *call,
                           struct options *options);

static bool with_options(struct cell *cell, const struct magic_call *call,
                         enum options_dialect dialect, plugin_action *action)
{
    struct options options = {.is_plugin_cell = true};
    struct error err;
    bool ok = options_parse(&options, &call->words, dialect, &err)
                  ? action(cell, call, &options)
                  : cell_usage_error(cell, "%s", err.message);

    options_release(&options);
    return ok;
}

static bool is_plain_name(struct cell *cell, const char *name, const char *what, const char *option)
{
    if (!name)
        return cell_usage_error(cell, "Name the %s, with %s NAME.", what, option);
    if (!*name || strchr(name, '/') || text_equal(name, ".") || text_equal(name, ".."))
        return cell_usage_error(cell, "A %s's name cannot be a path, as \"%.200s\" is.", what,
                                name);
    return true;
}

static bool save_in(struct cell *cell, const char *folder, const char *name, const char *body)
{
    const char *extension = name ? path_extension(name) : "";

    if (!is_plain_name(cell, name, "file", "--name"))
        return false;
    if (!text_is_among(extension, GROUP_EXTENSIONS))
        return cell_usage_error(cell, "%.200s must end in one of: %s", name, GROUP_EXTENSIONS);
    if (!folder_create(folder, 0777))
        return cell_usage_error(cell, "Cannot create %s: %s.", folder, strerror(errno));

    char *path = path_join(folder, name);
    bool ok = files_save(cell, path, body, false);
    free(path);
    return ok;
}

static bool build_and_run(struct cell_build *build)
{
    cell_runner_warm_meanwhile(build);
    cell_build_try(build, NULL, BUILD_PROGRAM);
    return cell_build_report(build, (struct cursor){"", 1}) && cell_run_built(build, NULL, false);
}

/* Builds all the sources of `folder`, or only `file` in it; and those of `shared` too. */
static bool run_folder(struct cell *cell, struct options *options, const char *folder,
                       const char *file, const char *shared)
{
    struct cell_build build;

    if (!cell_build_begin(&build, cell, options))
        return false;
    if (file) {
        cell_build_search_headers_in(&build, folder, true);
        flags_add_input(&build.flags, file);
    }

    bool ok = file || groups_add_folder(&build, folder) ||
              cell_usage_error(cell, "There is no source file to build in %s.",
                               options->group ? options->group : folder);
    if (ok && shared && !text_equal(shared, folder) && file_is_folder(shared))
        groups_add_folder(&build, shared);
    ok = ok && build_and_run(&build);
    cell_build_end(&build);
    return cu_settle_expectation(cell, options, ok);
}

static bool run_or_save(struct cell *cell, const struct magic_call *call, struct options *options)
{
    if (!options->name && options->also_run)
        return cell_usage_error(cell, "--compile goes with --name FILE.");
    if (!options->name)
        return cu_run(cell, call->body, options);
    if (!save_in(cell, OLD_FOLDER, options->name, call->body.at))
        return false;

    char *path = path_join(OLD_FOLDER, options->name);
    if (!options->also_run)
        cell_say(cell, "File written in %s", path);

    bool ok = !options->also_run || run_folder(cell, options, OLD_FOLDER, path, NULL);
    free(path);
    return ok;
}

bool magic_cuda(struct cell *cell, const struct magic_call *call)
{
    return with_options(cell, call, OPTIONS_CUDA, run_or_save);
}

static bool run_old_folder(struct cell *cell, const struct magic_call *call,
                           struct options *options)
{
    (void)call;
    return run_folder(cell, options, OLD_FOLDER, NULL, NULL);
}

bool magic_cuda_run(struct cell *cell, const struct magic_call *call)
{
    return with_options(cell, call, OPTIONS_CUDA, run_old_folder);
}

static bool run_or_save_cpp(struct cell *cell, const struct magic_call *call,
                            struct options *options)
{
    options->is_plugin_cell = false;
    options->is_host_only = true;
    if (!options->name)
        return cu_run(cell, call->body, options);
    if (!files_save(cell, options->name, call->body.at, false))
        return false;
    cell_say(cell, "Writing %s", options->name);
    return true;
}

bool magic_cpp(struct cell *cell, const struct magic_call *call)
{
    return with_options(cell, call, OPTIONS_CPP, run_or_save_cpp);
}

/* NULL, with the cell failed, if the group has no good name, or has to exist and does not. */
static char *folder_of_group(struct cell *cell, const struct options *options, bool must_exist)
{
    if (!is_plain_name(cell, options->group, "group", "--group"))
        return NULL;

    char *folder = groups_folder(cell->notebook, options->group);
    if (!must_exist || file_is_folder(folder))
        return folder;
    cell_usage_error(cell, "There is no group %.200s. Save a file in it with %%%%cuda_group_save.",
                     options->group);
    free(folder);
    return NULL;
}

static bool save_in_group(struct cell *cell, const struct magic_call *call, struct options *options)
{
    char *folder = folder_of_group(cell, options, false);
    bool ok = folder && save_in(cell, folder, options->name, call->body.at);

    if (ok && !cell->notebook->groups_folder) {
        char *saved = path_join(folder, options->name);

        copies_save(cell, options->group, saved);
        free(saved);
    }
    free(folder);
    return ok;
}

bool magic_group_save(struct cell *cell, const struct magic_call *call)
{
    return with_options(cell, call, OPTIONS_GROUP, save_in_group);
}

static bool run_group(struct cell *cell, const struct magic_call *call, struct options *options)
{
    char *folder = folder_of_group(cell, options, true);
    char *shared = groups_folder(cell->notebook, GROUP_SHARED);

    (void)call;
    if (folder)
        copies_note_edits(cell, options->group);

    bool ok = folder && run_folder(cell, options, folder, NULL, shared);
    free(shared);
    free(folder);
    return ok;
}

bool magic_group_run(struct cell *cell, const struct magic_call *call)
{
    return with_options(cell, call, OPTIONS_GROUP, run_group);
}

/* With wd set to a folder of the user's, a group may hold files that no magic put there. */
static bool delete_group(struct cell *cell, const struct magic_call *call, struct options *options)
{
    char *folder = folder_of_group(cell, options, true);
    struct strv files = STRV_INIT;

    (void)call;
    if (!folder)
        return false;
    folder_glob(folder, "*.{cu,cuh,h,hpp,c,cpp}", &files);
    for (size_t i = 0; i < files.count; i++)
        remove(files.items[i]);
    copies_remove(options->group);
    if (remove(folder) != 0)
        cell_note(cell, "the group's sources are gone; its folder stays, for its other files.");
    strv_release(&files);
    free(folder);
    return true;
}

bool magic_group_delete(struct cell *cell, const struct magic_call *call)
{
    return with_options(cell, call, OPTIONS_GROUP, delete_group);
}

bool magic_load_ext(struct cell *cell, const struct magic_call *call)
{
    const char *name = call->words.count ? call->words.items[0] : NULL;

    if (!name)
        return cell_usage_error(cell, "Name the extension: %s NAME", call->magic->name);
    if (text_is_among(name, NVCC4JUPYTER_NAMES " jupyter_cuda"))
        cell_say(cell, "Skipped loading %s: this kernel has its magics built in.", name);
    else if (!python_try_magic(cell, call) && !cell->outcome->failure)
        cell_note(cell, "%.200s was not loaded. To see why, run this line below %%%%py.", name);
    return !cell->outcome->failure;
}

/* config = key [ "=" value ] */
bool magic_config(struct cell *cell, const struct magic_call *call)
{
    struct buf line = BUF_INIT;
    struct strv value = STRV_INIT;

    strv_join(&call->words, " ", &line);

    const char *rest = text_after(buf_text(&line), "NVCCPlugin.wd");
    rest = rest ? rest + strspn(rest, " ") : "";
    if (rest[0] == '=' && rest[1]) {
        strv_push(&value, rest + strspn(rest, "= "));

        char *path = files_path_of(cell, &value, 0), *here = realpath(".", NULL);
        free(cell->notebook->groups_folder);
        cell->notebook->groups_folder = path_join(here ? here : ".", path);
        free(here);
        free(path);
    } else if (text_starts(call->line, "NVCCPlugin") ||
               (!python_try_magic(cell, call) && !cell->outcome->failure)) {
        cell_note(cell,
                  "ignored %%config %.200s: the settings here are NVCCPlugin.wd = 'FOLDER', and "
                  "those of the notebook's IPython.",
                  buf_text(&line));
    }
    strv_release(&value);
    buf_release(&line);
    return !cell->outcome->failure;
}
