/* Asks nvcc about its version, its archs and its folders. */
#include "toolchain/toolkit.h"

#include "base/files.h"
#include "base/text.h"
#include "cache/probe_cache.h"
#include "toolchain/arch.h"
#include "toolchain/flag_environment.h"
#include "toolchain/toolkit_search.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { ASK_VERSION, ASK_HELP, ASK_PLAN, QUESTION_COUNT };

static void read_version(const char *text, struct toolkit *toolkit)
{
    const char *release = strstr(text, ", V");
    char *rest;

    if (!release)
        return;
    release += strlen(", V");
    toolkit->release = xstrndup(release, strcspn(release, " \n"));
    toolkit->version = 1000 * (int)strtol(release, &rest, 10);
    if (*rest == '.')
        toolkit->version += 10 * (int)strtol(rest + 1, NULL, 10);
}

/* --list-gpu-code leaves out variants such as sm_90a; the allowed values in --help have them. */
static void read_archs(const char *help, struct strv *archs)
{
    const char *option = strstr(help, "\n--gpu-architecture");
    const char *at = option ? strstr(option, "Allowed values") : NULL;
    const char *end = at ? strstr(at, "\n--") : NULL;

    while (end && (at = strstr(at + 1, "'sm_")) && at < end) {
        char *name = xstrndup(at + 1, strcspn(at + 1, "'"));

        strv_push_unique(archs, name);
        free(name);
    }
    strv_sort(archs);
}

static void add_folder(struct strv *folders, const char *path)
{
    char *real = realpath(path, NULL);

    if (real && file_is_folder(real))
        strv_push_unique(folders, real);
    free(real);
}

/* Collects the folders of a line such as: #$ LIBRARIES= "-L/a" "-L/b" */
static void read_folders(const char *plan, const char *variable, const char *option,
                         struct strv *folders)
{
    const char *start = strstr(plan, variable);
    struct strv words = STRV_INIT;

    if (!start)
        return;
    start += strlen(variable);

    char *line = xstrndup(start, strcspn(start, "\n"));
    strv_split(&words, line, strchr(line, '"') ? "\"" : " ");
    for (size_t i = 0; i < words.count; i++)
        if (text_starts(words.items[i], option))
            add_folder(folders, words.items[i] + strlen(option));
    strv_release(&words);
    free(line);
}

static void add_below(struct strv *folders, const char *root, const char *pattern)
{
    struct strv paths = STRV_INIT;

    folder_glob(root, pattern, &paths);
    for (size_t i = 0; i < paths.count; i++)
        add_folder(folders, paths.items[i]);
    strv_release(&paths);
}

static char *read_programs_folder(const char *plan)
{
    static const char LABEL[] = "#$ _HERE_=";
    const char *start = strstr(plan, LABEL);

    return start ? xstrndup(start + strlen(LABEL), strcspn(start + strlen(LABEL), "\n")) : NULL;
}

static void read_layout(const char *plan, struct toolkit *toolkit)
{
    struct strv includes = STRV_INIT;
    char *bin = path_parent(toolkit->nvcc);

    toolkit->root = path_parent(bin);
    toolkit->programs = read_programs_folder(plan);
    if (!toolkit->programs)
        toolkit->programs = xstrdup(bin);
    read_folders(plan, "#$ INCLUDES=", "-I", &includes);
    read_folders(plan, "#$ LIBRARIES=", "-L", &toolkit->library_folders);
    /* The pip packages and Debian's keep their files where nvcc's own settings do not say. */
    add_below(&includes, toolkit->root, "include");
    add_below(&toolkit->library_folders, toolkit->root, "{lib64,lib/*-linux-gnu}");
    if (!toolkit->library_folders.count)
        add_below(&toolkit->library_folders, toolkit->root, "lib");
    toolkit->include_folder = xstrdup(includes.count ? includes.items[0] : toolkit->root);
    strv_release(&includes);
    free(bin);
}

static int read_newest_gcc(const char *include_folder)
{
    static const char LIMIT[] = "#if __GNUC__ > ";
    char *path = path_join(include_folder, "crt/host_config.h");
    struct buf header = BUF_INIT;

    file_read(path, &header);
    const char *limit = strstr(buf_text(&header), LIMIT);
    int newest = limit ? (int)strtol(limit + strlen(LIMIT), NULL, 10) : 0;
    buf_release(&header);
    free(path);
    return newest;
}

static bool are_lasting(const struct tool *tools, struct strv *files)
{
    char *programs = read_programs_folder(buf_text(&tools[ASK_PLAN].output));

    if (programs)
        folder_glob(programs, "{nvcc,nvcc.profile}", files);
    free(programs);
    return files->count > 0;
}

static bool ask_nvcc(const struct workspace *workspace, bool afresh, struct toolkit *toolkit)
{
    struct tool tools[QUESTION_COUNT] = {0};
    struct questions questions = {tools, QUESTION_COUNT, NULL, are_lasting, afresh};

    strv_push_all(&tools[ASK_VERSION].argv, toolkit->nvcc, "--version", NULL);
    strv_push_all(&tools[ASK_HELP].argv, toolkit->nvcc, "--help", NULL);
    strv_push_all(&tools[ASK_PLAN].argv, toolkit->nvcc, "--dryrun", "-E", "cell.cu", NULL);
    for (int i = 0; i < QUESTION_COUNT; i++) {
        tools[i].folder = workspace->scratch;
        strv_pushf(&tools[i].env, "TMPDIR=%s", workspace->scratch);
        /* A bad flag there must not hide the toolkit, but the plan may need their -ccbin. */
        if (i != ASK_PLAN)
            flag_environment_hide(&tools[i].env);
    }

    bool interrupted = probe_cache_ask(workspace, &questions) == TOOL_INTERRUPTED;

    const char *answer = buf_text(&tools[ASK_VERSION].output);
    read_version(answer, toolkit);
    if (toolkit->version) {
        toolkit->help = buf_detach(&tools[ASK_HELP].output);
        read_archs(toolkit->help, &toolkit->archs);
        read_layout(buf_text(&tools[ASK_PLAN].output), toolkit);
        toolkit->newest_gcc = read_newest_gcc(toolkit->include_folder);
    } else {
        toolkit->why_not = xasprintf("%s does not answer --version as nvcc does (%.*s)",
                                     toolkit->nvcc, (int)strcspn(answer, "\n"), answer);
        xreplace(&toolkit->nvcc, NULL);
    }
    for (int i = 0; i < QUESTION_COUNT; i++)
        tool_release(&tools[i]);
    return !interrupted;
}

bool toolkit_probe(const struct workspace *workspace, bool afresh, struct toolkit *toolkit)
{
    struct buf why_not = BUF_INIT;

    toolkit->nvcc = toolkit_search(&why_not);
    if (!toolkit->nvcc)
        toolkit->why_not = buf_detach(&why_not);
    else if (!ask_nvcc(workspace, afresh, toolkit))
        return false;
    if (!toolkit->archs.count)
        arch_list_current(&toolkit->archs);
    return true;
}

char *toolkit_find_library(const struct toolkit *toolkit, const char *pattern)
{
    struct strv paths = STRV_INIT;

    for (size_t i = 0; i < toolkit->library_folders.count; i++)
        folder_glob(toolkit->library_folders.items[i], pattern, &paths);

    char *found = paths.count ? xstrdup(paths.items[0]) : NULL;
    strv_release(&paths);
    return found;
}

void toolkit_release(struct toolkit *toolkit)
{
    free(toolkit->nvcc);
    free(toolkit->why_not);
    free(toolkit->release);
    free(toolkit->root);
    free(toolkit->programs);
    free(toolkit->help);
    free(toolkit->include_folder);
    strv_release(&toolkit->library_folders);
    strv_release(&toolkit->archs);
    *toolkit = (struct toolkit){0};
}
