/* Finds the C++ compiler, and asks for its version and its search paths. */
#include "toolchain/host_compiler.h"

#include "base/files.h"
#include "base/text.h"
#include "cache/probe_cache.h"

#include <stdlib.h>
#include <string.h>

enum { ASK_BANNER, ASK_VERSION, ASK_INCLUDES, ASK_LIBRARIES, QUESTION_COUNT };

static char *find_compiler(void)
{
    const char *const names[] = {getenv("CXX"), "g++", "c++"};
    char *found = NULL;

    for (size_t i = 0; i < COUNT_OF(names) && !found; i++)
        if (names[i] && *names[i])
            found = path_find_program(names[i]);
    return found;
}

/* It lists one folder a line after a space, and quotes those that do not exist yet. */
static void read_include_folders(const char *answer, struct strv *folders)
{
    struct strv lines = STRV_INIT;

    strv_split(&lines, answer, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *missing = text_after(lines.items[i], "ignoring nonexistent directory \"");

        if (text_starts(lines.items[i], " /"))
            strv_push(folders, lines.items[i] + 1);
        else if (missing)
            strv_take(folders, xstrndup(missing, strcspn(missing, "\"")));
    }
    strv_release(&lines);
}

static void read_library_folders(const char *answer, struct strv *folders)
{
    static const char LABEL[] = "libraries: =";
    const char *start = strstr(answer, LABEL);
    struct strv named = STRV_INIT;

    if (start)
        strv_split(&named, start + strlen(LABEL), ":\n");
    /* The linker adds this one by itself. */
    strv_push(&named, "/usr/local/lib");
    for (size_t i = 0; i < named.count; i++) {
        char *real = realpath(named.items[i], NULL);

        if (real)
            strv_push_unique(folders, real);
        free(real);
    }
    strv_release(&named);
}

/* Behind ccache or a script, a new compiler shows only in its folders. */
static bool are_lasting(const struct tool *tools, struct strv *files)
{
    read_include_folders(buf_text(&tools[ASK_INCLUDES].output), files);
    return true;
}

bool host_compiler_probe(const struct workspace *workspace, bool afresh,
                         struct host_compiler *compiler)
{
    struct tool tools[QUESTION_COUNT] = {0};
    struct questions questions = {tools, QUESTION_COUNT, NULL, are_lasting, afresh};

    if (!compiler->path)
        compiler->path = find_compiler();
    if (!compiler->path)
        return true;
    for (int i = 0; i < QUESTION_COUNT; i++) {
        tools[i].folder = "/";
        strv_push(&tools[i].argv, compiler->path);
        strv_push_all(&tools[i].env, "CPATH=", "CPLUS_INCLUDE_PATH=", "LIBRARY_PATH=", NULL);
    }
    strv_push(&tools[ASK_BANNER].argv, "--version");
    strv_push(&tools[ASK_VERSION].argv, "-dumpversion");
    strv_push_all(&tools[ASK_INCLUDES].argv, "-E", "-Wp,-v", "-x", "c++", "/dev/null", NULL);
    strv_push(&tools[ASK_LIBRARIES].argv, "-print-search-dirs");

    enum tool_result result = probe_cache_ask(workspace, &questions);
    const char *banner = buf_text(&tools[ASK_BANNER].output);

    compiler->major = (int)strtol(buf_text(&tools[ASK_VERSION].output), NULL, 10);
    if (result != TOOL_INTERRUPTED && compiler->major) {
        compiler->version = xstrndup(banner, strcspn(banner, "\n"));
        read_include_folders(buf_text(&tools[ASK_INCLUDES].output), &compiler->include_folders);
        read_library_folders(buf_text(&tools[ASK_LIBRARIES].output), &compiler->library_folders);
    } else {
        xreplace(&compiler->silent_path, compiler->path);
        xreplace(&compiler->path, NULL);
    }
    for (int i = 0; i < QUESTION_COUNT; i++)
        tool_release(&tools[i]);
    return result != TOOL_INTERRUPTED;
}

void host_compiler_release(struct host_compiler *compiler)
{
    free(compiler->path);
    free(compiler->silent_path);
    free(compiler->version);
    strv_release(&compiler->include_folders);
    strv_release(&compiler->library_folders);
    *compiler = (struct host_compiler){0};
}
