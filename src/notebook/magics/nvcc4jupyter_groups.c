/* The nvcc4jupyter plugin's groups. */
#include "notebook/magics/nvcc4jupyter_groups.h"

#include "base/files.h"
#include "source/cxx/includes.h"

#include <stdlib.h>
#include <string.h>

char *groups_folder(const struct notebook *notebook, const char *group)
{
    if (notebook->groups_folder)
        return path_join(notebook->groups_folder, group);
    return xasprintf("%s/groups/%s", notebook->scratch.path, group);
}

size_t groups_add_folder(struct cell_build *build, const char *folder)
{
    struct strv sources = STRV_INIT;

    folder_glob(folder, "*.{cu,c,cpp}", &sources);
    cell_build_search_headers_in(build, folder, true);
    for (size_t i = 0; i < sources.count; i++)
        flags_add_input(&build->flags, sources.items[i]);

    size_t count = sources.count;
    strv_release(&sources);
    return count;
}

static bool includes_from(const char *code, const char *folder)
{
    struct tokens tokens = tokens_read(code, strlen(code));
    bool found = false, quoted;

    for (size_t i = 0; i < tokens.count && !found; i++) {
        char *header = includes_target(&tokens.items[i], &quoted);
        char *path = header ? path_join(folder, header) : NULL;

        found = path && file_exists(path);
        free(path);
        free(header);
    }
    tokens_release(&tokens);
    return found;
}

void groups_add_shared(struct cell_build *build, const char *code)
{
    char *folder = groups_folder(build->cell->notebook, GROUP_SHARED);

    if (file_is_folder(folder) && (build->options->is_plugin_cell || includes_from(code, folder)))
        groups_add_folder(build, folder);
    free(folder);
}
