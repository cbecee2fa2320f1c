/* Keeps the toolkit's headers out of the compiler's reach. */
#include "device/cpu/header_path.h"

#include "base/files.h"
#include "base/installed.h"
#include "device/cpu/unsupported.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const system_folders[] = {"/usr/local/include", "/usr/include"};

static bool holds(const char *folder, const char *name)
{
    char *path = path_join(folder, name);
    bool found = file_exists(path);

    free(path);
    return found;
}

static bool holds_toolkit(const char *folder)
{
    return holds(folder, "crt/host_config.h");
}

static bool is_in_system_folder(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(system_folders); i++)
        if (text_equal(path, system_folders[i]) || path_below(path, system_folders[i]))
            return true;
    return false;
}

bool header_path_is_toolkits(const char *folder)
{
    char *real = realpath(folder, NULL);
    char *parent = real ? path_parent(real) : NULL;
    /* A system folder is searched in any case, once the toolkit has been taken out of it. */
    bool belongs =
        real && (holds_toolkit(real) || (holds_toolkit(parent) && !is_in_system_folder(real)));

    free(parent);
    free(real);
    return belongs;
}

void header_path_clean_environment(struct strv *env)
{
    static const char *const variables[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};

    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        struct strv folders = STRV_INIT;
        struct buf kept = BUF_INIT;

        if (!value)
            continue;
        strv_split(&folders, value, ":");
        for (size_t k = 0; k < folders.count; k++)
            if (!header_path_is_toolkits(folders.items[k]))
                buf_addf(&kept, "%s%s", kept.length ? ":" : "", folders.items[k]);
        strv_pushf(env, "%s=%s", variables[i], buf_text(&kept));
        strv_release(&folders);
        buf_release(&kept);
    }
}

/* Either a link into a toolkit, or a header that a package of the toolkit has put here. */
static bool is_toolkit_entry(const char *path)
{
    char *real = realpath(path, NULL), *refusal = unsupported_header(path_name(path));
    char *parent = real ? path_parent(real) : NULL;
    bool is_toolkit =
        refusal || (real && !is_in_system_folder(real) && header_path_is_toolkits(parent));

    free(parent);
    free(refusal);
    free(real);
    return is_toolkit;
}

static bool link_unless_toolkit(const char *entry, const char *copy)
{
    char *link = path_join(copy, path_name(entry));
    bool ok = is_toolkit_entry(entry) || symlink(entry, link) == 0;

    free(link);
    return ok;
}

/* Fills `copy` with links to everything else. */
static bool link_all_but_toolkit(const char *folder, const char *copy)
{
    struct strv entries = STRV_INIT;
    bool ok = folder_create(copy, 0700);

    folder_glob(folder, "*", &entries);
    for (size_t i = 0; ok && i < entries.count; i++)
        ok = link_unless_toolkit(entries.items[i], copy);
    strv_release(&entries);
    return ok;
}

/* A compiler with a root of its own, as conda's, would not find the system's Thrust. */
static bool lend_thrust(const struct build_spec *spec, struct strv *options)
{
    if (strv_contains(&spec->compiler->include_folders, "/usr/include"))
        return true;

    char *copy = path_join(spec->folder, "thrust-headers");
    struct strv parts = STRV_INIT;
    bool ok = folder_create(copy, 0700);

    folder_glob("/usr/include", "{thrust,cub,cuda,nv}", &parts);
    for (size_t i = 0; ok && i < parts.count; i++)
        ok = link_unless_toolkit(parts.items[i], copy);
    strv_push_all(options, "-idirafter", copy, NULL);
    strv_release(&parts);
    free(copy);
    return ok;
}

void header_path_add_cccl(const char *folder, struct strv *options)
{
    strv_push(options, "-isystem");
    strv_take(options, installed_path(folder ? "runtime/cpu/cccl" : "runtime/cpu/old_thrust"));
    /* Naming a system folder again would put it before the C++ library's. */
    for (size_t i = 0; folder && i < COUNT_OF(system_folders); i++)
        if (text_equal(folder, system_folders[i]))
            return;
    if (folder)
        strv_push_all(options, "-isystem", folder, NULL);
}

bool header_path_has_old_thrust(void)
{
    return holds("/usr/include", "thrust/version.h");
}

bool header_path_replace_system(const struct build_spec *spec, struct strv *options,
                                struct buf *messages)
{
    const struct strv *folders = &spec->compiler->include_folders;
    bool is_mixed = false, ok = true;

    for (size_t i = 0; i < COUNT_OF(system_folders); i++)
        is_mixed |= holds_toolkit(system_folders[i]);
    if (is_mixed)
        strv_push(options, "-nostdinc");
    for (size_t i = 0; is_mixed && ok && i < folders->count; i++) {
        char *copy = xasprintf("%s/system-headers-%zu", spec->folder, i);
        bool needs_copy = holds_toolkit(folders->items[i]);

        ok = !needs_copy || link_all_but_toolkit(folders->items[i], copy);
        strv_push_all(options, "-idirafter", needs_copy ? copy : folders->items[i], NULL);
        free(copy);
    }
    ok = ok && lend_thrust(spec, options);
    if (!ok)
        buf_adds(
            messages,
            "error: cannot set the compiler's search path apart from the CUDA toolkit's headers\n");
    return ok;
}
