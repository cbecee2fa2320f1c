/*
 * A system folder's stamp changes when anything is added to it, which covers a new header there.
 * A user's folder changes all the time, so there each name that was included is looked up instead.
 */
#include "compile/include_trace.h"

#include "base/files.h"
#include "base/installed.h"
#include "cache/file_facts.h"
#include "compile/dependencies.h"
#include "toolchain/library_header.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct survey {
    const char *scratch;
    double start;
    json_t *facts;
    struct strv system_folders; /* without links */
    char *runtime;
    struct set own_folders;
    struct set names;           /* that an #include may have given */
    struct set subfolders;      /* of those names that were found in a system folder */
    char *folder, *real_folder; /* of the latest file */
};

void include_trace_start(struct tool *tool, const char *folder)
{
    static unsigned count;

    strv_pushf(&tool->env, "SUNPRO_DEPENDENCIES=%s/%u.includes target", folder, count++);
}

/* rule = "target:" { path }, where make's own characters are escaped */
static void read_rules(const char *at, struct set *files)
{
    struct buf path = BUF_INIT;

    for (;; at++) {
        if (at[0] == '\\' && at[1] == '\n')
            continue;
        if (*at && !isspace((unsigned char)*at)) {
            at += (at[0] == '\\' && at[1] && strchr(" \t#:", at[1])) || text_starts(at, "$$");
            buf_addc(&path, *at);
            continue;
        }
        if (path.length && !text_equal(path.data, "target:"))
            set_add(files, path.data);
        buf_truncate(&path, 0);
        if (!*at)
            break;
    }
    buf_release(&path);
}

void include_trace_collect(const char *folder, struct set *files)
{
    struct strv lists = STRV_INIT;

    folder_glob(folder, "*.includes", &lists);
    for (size_t i = 0; i < lists.count; i++) {
        struct buf rules = BUF_INIT;

        file_read(lists.items[i], &rules);
        read_rules(buf_text(&rules), files);
        buf_release(&rules);
    }
    strv_release(&lists);
}

bool include_trace_text_is_unsteady(const char *text)
{
    static const char *const signs[] = {"__TIME__",      "__DATE__", "__TIMESTAMP__",
                                        "__has_include", ".incbin",  ".include"};

    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strstr(text, signs[i]))
            return true;
    return false;
}

static bool add_system_folder(struct survey *survey, const char *folder)
{
    char *real = realpath(folder, NULL);

    if (real)
        strv_push_unique(&survey->system_folders, real);
    free(real);
    return file_facts_add_stamp(survey->facts, folder, survey->start);
}

/* A folder in the scratch folder is a link, and its target outlasts it. */
static void add_own_folder(struct survey *survey, const char *folder)
{
    char *real = realpath(folder, NULL);

    if (!real ||
        (!strv_contains(&survey->system_folders, real) && !path_below(real, survey->runtime)))
        set_add(&survey->own_folders, real && path_below(folder, survey->scratch) ? real : folder);
    free(real);
}

static bool list_folders(struct survey *survey, const struct machine *machine,
                         const struct flags *flags)
{
    struct strv system = STRV_INIT, own = STRV_INIT;
    bool ok = true;

    strv_extend(&system, &machine->compiler.include_folders);
    if (machine->toolkit.include_folder) {
        strv_push(&system, machine->toolkit.include_folder);
        strv_take(&system, path_join(machine->toolkit.include_folder, "cccl"));
    }
    for (size_t i = 0; i < system.count; i++)
        ok &= add_system_folder(survey, system.items[i]);
    dependencies_include_folders(flags, &own);
    for (size_t i = 0; i < own.count; i++)
        add_own_folder(survey, own.items[i]);
    strv_release(&own);
    strv_release(&system);
    return ok;
}

/* Files come folder by folder, so remembering one saves most of the lookups. */
static char *real_path_of(struct survey *survey, const char *file)
{
    if (path_below(file, survey->scratch))
        return realpath(file, NULL);

    char *folder = path_parent(file);
    if (!text_equal(folder, survey->folder)) {
        xreplace(&survey->folder, folder);
        free(survey->real_folder);
        survey->real_folder = realpath(folder, NULL);
    }
    free(folder);
    return survey->real_folder ? path_join(survey->real_folder, path_name(file)) : NULL;
}

static bool name_as_system_file(struct survey *survey, const char *real)
{
    bool is_system = false;

    for (size_t i = 0; i < survey->system_folders.count; i++) {
        const char *name = path_below(real, survey->system_folders.items[i]);

        if (name && strchr(name, '/'))
            set_add_bytes(&survey->subfolders, name, (size_t)(path_name(name) - name - 1));
        if (name)
            set_add(&survey->names, name);
        is_system |= name != NULL;
    }
    return is_system;
}

static void add_possible_names(struct survey *survey, const char *file)
{
    for (const char *name = file; name; name = strchr(name, '/')) {
        name += *name == '/';
        set_add(&survey->names, name);
    }
}

static bool add_own_file(struct survey *survey, const char *file)
{
    struct buf text = BUF_INIT;
    bool ok = file_facts_add_contents(survey->facts, file, survey->start) &&
              file_read(file, &text) && !include_trace_text_is_unsteady(buf_text(&text));

    char *folder = path_parent(file);

    add_possible_names(survey, file);
    add_own_folder(survey, folder);
    free(folder);
    buf_release(&text);
    /* The line tables name it by the folder that it was built in. */
    return ok && (file[0] == '/' || file_facts_add_current_folder(survey->facts));
}

static bool add_file(struct survey *survey, const char *file)
{
    char *real = real_path_of(survey, file);
    const char *of_runtime = real ? path_below(real, survey->runtime) : NULL;
    bool ok = real != NULL;

    if (of_runtime) {
        set_add(&survey->names, path_name(real));
        if (path_below(of_runtime, "cpu/include"))
            set_add(&survey->names, path_below(of_runtime, "cpu/include"));
    } else if (real && name_as_system_file(survey, real)) {
        ok = file_facts_add_stamp(survey->facts, path_below(file, survey->scratch) ? real : file,
                                  survey->start);
    } else if (real && library_header_is_at(real)) {
        /* As CCCL from pip, which is in no system folder but as steady as if it were. */
        add_possible_names(survey, real);
        ok = file_facts_add_stamp(survey->facts, real, survey->start);
    } else if (real) {
        ok = add_own_file(survey, file);
    }
    free(real);
    return ok;
}

static bool add_shadows(struct survey *survey)
{
    bool ok = true;

    SET_FOREACH(&survey->subfolders, subfolder) {
        for (size_t i = 0; i < survey->system_folders.count; i++) {
            char *path = path_join(survey->system_folders.items[i], subfolder);

            /* One that is missing cannot appear without a change to a folder above it. */
            while (!file_exists(path) && strrchr(path, '/') > path)
                *strrchr(path, '/') = '\0';
            ok &= file_facts_add_stamp(survey->facts, path, survey->start);
            free(path);
        }
    }
    SET_FOREACH(&survey->own_folders, folder)
        SET_FOREACH(&survey->names, name)
            ok = ok && file_facts_add_candidate(survey->facts, folder, name, survey->start);
    return ok;
}

json_t *include_trace_facts(const struct workspace *workspace, const struct machine *machine,
                            const struct flags *flags, const struct set *files, double start)
{
    struct survey survey = {workspace->scratch, start, json_object(),
                            .runtime = installed_path("runtime")};
    bool ok = set_next(files, NULL) && list_folders(&survey, machine, flags);

    SET_FOREACH(files, file)
        ok = ok && (dependencies_is_generated(survey.scratch, file) || add_file(&survey, file));
    if (!ok || !add_shadows(&survey)) {
        json_decref(survey.facts);
        survey.facts = NULL;
    }
    strv_release(&survey.system_folders);
    set_release(&survey.own_folders);
    set_release(&survey.names);
    set_release(&survey.subfolders);
    free(survey.real_folder);
    free(survey.folder);
    free(survey.runtime);
    return survey.facts;
}
