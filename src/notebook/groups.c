/* The nvcc4jupyter plugin's groups. */
#include "notebook/groups.h"

#include "base/files.h"
#include "source/includes.h"

#include <stdlib.h>
#include <string.h>

char *groups_folder(const struct notebook *notebook, const char *group)
{
    if (notebook->groups_folder)
        return path_join(notebook->groups_folder, group);
    return xasprintf("%s/groups/%s", notebook->scratch.path, group);
}

size_t groups_add_folder(struct building *building, const char *folder)
{
    struct strv sources = STRV_INIT;

    folder_glob(folder, "*.{cu,c,cpp}", &sources);
    building_search_headers_in(building, folder, true);
    for (size_t i = 0; i < sources.count; i++)
        flags_add_input(&building->flags, sources.items[i]);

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

void groups_add_shared(struct building *building, const char *code)
{
    char *folder = groups_folder(building->cell->notebook, GROUP_SHARED);

    if (file_is_folder(folder) &&
        (building->options->is_plugin_cell || includes_from(code, folder)))
        groups_add_folder(building, folder);
    free(folder);
}
