/* Registers the kernelspecs with Jupyter, and takes them off again. */
#include "base/files.h"
#include "base/installed.h"
#include "base/json.h"
#include "base/text.h"
#include "cli/commands.h"
#include "jupyter/channels.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct kernelspec {
    const char *name, *title;
} kernelspecs[] = {{"cuda-c", "CUDA C"}, {"cuda-c-live", "CUDA C (live)"}};

static const char *const kernelspec_files[] = {"logo-svg.svg", "logo-64x64.png", "logo-32x32.png",
                                               "kernel.json"};

static const char *variable(const char *name)
{
    const char *value = getenv(name);

    return value && *value ? value : NULL;
}

static char *user_data_folder(struct error *err)
{
    if (variable("JUPYTER_DATA_DIR"))
        return xstrdup(variable("JUPYTER_DATA_DIR"));
    if (variable("XDG_DATA_HOME"))
        return path_join(variable("XDG_DATA_HOME"), "jupyter");
    if (variable("HOME"))
        return path_join(variable("HOME"), ".local/share/jupyter");
    error_set(err, "HOME is not set; use --prefix");
    return NULL;
}

/* We are not Python, so sys.prefix is the active environment's, or that of the jupyter on PATH. */
static char *environment_data_folder(struct error *err)
{
    const char *prefix =
        variable("VIRTUAL_ENV") ? variable("VIRTUAL_ENV") : variable("CONDA_PREFIX");

    if (prefix)
        return path_join(prefix, "share/jupyter");

    char *jupyter = path_find_program("jupyter");
    if (!jupyter || strstr(jupyter, "/shims/")) {
        error_set(err, "--sys-prefix needs an active Python environment; use --prefix or --user");
        free(jupyter);
        return NULL;
    }

    char *bin = path_parent(jupyter), *root = path_parent(bin);
    char *folder = path_join(root, "share/jupyter");
    free(root);
    free(bin);
    free(jupyter);
    return folder;
}

static char *data_folder(const struct strv *words, struct error *err)
{
    const char *option = words->count ? words->items[0] : "--user";
    bool takes_next = text_equal(option, "--prefix");
    const char *prefix = takes_next ? words->items[1] : text_after(option, "--prefix=");

    if (words->count <= 1U + takes_next) {
        if (prefix && *prefix)
            return path_join(prefix, "share/jupyter");
        if (text_equal(option, "--user"))
            return user_data_folder(err);
        if (text_equal(option, "--sys-prefix"))
            return environment_data_folder(err);
    }
    error_set(err, "give one of --user, --sys-prefix and --prefix FOLDER");
    return NULL;
}

static char *kernels_folder(const struct strv *words, struct error *err)
{
    char *data = data_folder(words, err);
    char *folder = data ? path_join(data, "kernels") : NULL;

    free(data);
    return folder;
}

/* A copy lies outside the installed tree, so it names the program by its absolute path. */
static bool write_kernel_json(const char *from, const char *to)
{
    json_t *spec = json_load_file(from, 0, NULL);

    json_array_set_new(json_object_get(spec, "argv"), 0, json_text(installed_program()));
    if (!channels_support_curve())
        json_object_del(json_object_get(spec, "metadata"), "supported_encryption");

    char *text = json_dumps(spec, JSON_INDENT(2));
    bool ok = text && file_write(to, text, strlen(text));
    free(text);
    json_decref(spec);
    return ok;
}

static bool install_kernelspec(const struct kernelspec *spec, const char *kernels,
                               struct error *err)
{
    char *all_originals = installed_path("kernelspec");
    char *originals = path_join(all_originals, spec->name);
    char *folder = path_join(kernels, spec->name);
    bool ok = folder_create(folder, 0777) || error_set_errno(err, "cannot create %s", folder);

    for (size_t i = 0; ok && i < COUNT_OF(kernelspec_files); i++) {
        char *from = path_join(originals, kernelspec_files[i]);
        char *to = path_join(folder, kernelspec_files[i]);

        ok = (text_ends(to, ".json") ? write_kernel_json(from, to) : file_copy(from, to)) ||
             error_set_errno(err, "cannot copy %s to %s", from, folder);
        free(to);
        free(from);
    }
    if (ok)
        printf("Installed the %s kernel (%s) in %s\n", spec->title, spec->name, folder);
    free(folder);
    free(originals);
    free(all_originals);
    return ok;
}

int command_install(const struct strv *words)
{
    struct error err;
    char *kernels = kernels_folder(words, &err);
    bool ok = true;

    if (!kernels)
        return command_fail(EXIT_USAGE, "%s", err.message);
    for (size_t i = 0; ok && i < COUNT_OF(kernelspecs); i++)
        ok = install_kernelspec(&kernelspecs[i], kernels, &err);
    free(kernels);
    return ok ? EXIT_SUCCESS : command_fail(EXIT_FAILURE, "%s", err.message);
}

/* Removes only what install wrote. */
static bool remove_kernelspec(const struct kernelspec *spec, const char *folder, struct error *err)
{
    bool ok = true;

    for (size_t i = 0; ok && i < COUNT_OF(kernelspec_files); i++) {
        char *path = path_join(folder, kernelspec_files[i]);

        ok = unlink(path) == 0 || errno == ENOENT || error_set_errno(err, "cannot remove %s", path);
        free(path);
    }
    if (ok) {
        rmdir(folder);
        printf("Removed the %s kernel from %s\n", spec->title, folder);
    }
    return ok;
}

/* Any one kernelspec is enough, since an older release installed fewer. */
int command_uninstall(const struct strv *words)
{
    struct error err;
    char *kernels = kernels_folder(words, &err);
    bool ok = true, found = false;

    if (!kernels)
        return command_fail(EXIT_USAGE, "%s", err.message);
    for (size_t i = 0; ok && i < COUNT_OF(kernelspecs); i++) {
        char *folder = path_join(kernels, kernelspecs[i].name);

        if (file_is_folder(folder)) {
            found = true;
            ok = remove_kernelspec(&kernelspecs[i], folder, &err);
        }
        free(folder);
    }
    if (!found)
        error_set(&err, "the kernel is not installed in %s", kernels);
    free(kernels);
    return ok && found ? EXIT_SUCCESS : command_fail(EXIT_FAILURE, "%s", err.message);
}
