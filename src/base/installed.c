/* Where the installed tree is. */
#include "base/installed.h"

#include "base/files.h"
#include "base/text.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

const char *installed_program(void)
{
    static char program[PATH_MAX];

    if (!program[0] && !realpath("/proc/self/exe", program))
        snprintf(program, sizeof program, "%s", INSTALLED_BIN_DIR "/jupyter-cuda");
    return program;
}

char *installed_path(const char *name)
{
    static char folder[PATH_MAX];

    if (!folder[0]) {
        char *bin = path_parent(installed_program());
        char *reaper = path_join(bin, "reaper");
        bool is_helper =
            !text_equal(path_name(installed_program()), "jupyter-cuda") && file_exists(reaper);
        char *beside = path_join(bin, is_helper ? "." : "../lib/jupyter-cuda");

        if (!realpath(beside, folder))
            snprintf(folder, sizeof folder, "%s", INSTALLED_SUPPORT_DIR);
        free(beside);
        free(reaper);
        free(bin);
    }
    return path_join(folder, name);
}

char *installed_text(const char *name)
{
    char *path = installed_path(name);
    struct buf text = BUF_INIT;

    file_read(path, &text);
    free(path);
    return buf_detach(&text);
}
