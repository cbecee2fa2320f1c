/* Finds the old definitions that a build's errors point at. */
#include "notebook/execute/culprits.h"

#include "base/files.h"
#include "base/text.h"
#include "report/failure/diagnostics.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static const size_t NOBODY = SIZE_MAX;

static bool is_in_header(const struct item *item, const char *place)
{
    char *file = xstrndup(place, strcspn(place, ":"));
    bool found = false;

    for (size_t i = 0; i < item->included.paths.count; i++)
        found |= text_equal(path_name(item->included.paths.items[i]), path_name(file));
    free(file);
    return found;
}

/* place = ( cell | file ) ":" line */
static bool is_at(const struct item *item, const char *place)
{
    const char *rest = text_after(place, item->cell.text);
    long line = rest && *rest == ':' ? strtol(rest + 1, NULL, 10) : 0;

    return rest ? line >= item->line && line <= item->last_line : is_in_header(item, place);
}

/* Several may share a line. If one of them is spelled in the error, it is that one. */
static size_t find_suspect(const struct selection *selection, const char *place)
{
    size_t found = NOBODY;

    for (size_t i = 0; i < selection->lineup->count; i++) {
        const struct item *item = selection->lineup->entries[i].item;

        if (selection->needs[i] != NEED_PERHAPS || item->is_branch || !is_at(item, place))
            continue;
        if (found == NOBODY)
            found = i;
        SET_FOREACH(&item->names.members, word)
            if (text_has_word(place, word))
                return i;
    }
    return found;
}

/* An error in a library's template, or the linker's, leads to a cell only by a later mention. */
static size_t find_mentioned(const struct selection *selection, const char *messages)
{
    size_t found = NOBODY;

    for (const char *at = messages; found == NOBODY && (at = cell_name_find(at)); at++) {
        char *place = xstrndup(at, strcspn(at, "\n"));

        found = find_suspect(selection, place);
        free(place);
    }
    return found;
}

static size_t find_caller(const struct selection *selection, const char *error)
{
    size_t found = NOBODY;

    for (size_t i = 0; strstr(error, "undefined reference") && i < selection->lineup->count; i++) {
        const struct item *item = selection->lineup->entries[i].item;

        if (selection->needs[i] != NEED_PERHAPS || !item->is_declaration ||
            item->kind == ITEM_MACRO)
            continue;
        SET_FOREACH(&item->defines, name)
            if (text_has_word(strstr(error, "undefined reference"), name))
                found = i;
    }
    return found;
}

bool culprits_blame(const struct selection *selection, const char *messages, const char *own_cell)
{
    bool involves_cell = strstr(messages, own_cell), found = false;

    for (const char *rest = messages; rest;) {
        char *error = diagnostics_find_error(rest, NULL);
        size_t suspect = error ? find_suspect(selection, error) : NOBODY;

        if (suspect == NOBODY && error && !found && cell_name_find(error) != error)
            suspect = involves_cell || find_mentioned(selection, messages) == NOBODY
                          ? find_caller(selection, error)
                          : find_mentioned(selection, messages);
        /* A template is not broken by being given the wrong type. */
        if (suspect != NOBODY && involves_cell &&
            selection->lineup->entries[suspect].item->is_template)
            suspect = NOBODY;
        rest = suspect == NOBODY ? NULL : strstr(rest, error) + strlen(error);
        if (rest)
            selection_blame(selection, suspect, error);
        found |= rest != NULL;
        free(error);
    }
    return found;
}

void culprits_note(struct cell *cell, const struct selection *selection)
{
    for (size_t i = 0; i < selection->lineup->count; i++) {
        struct item *item = selection->lineup->entries[i].item;
        struct buf title = BUF_INIT;

        /* A header that is out of reach after %cd need not be mentioned under every cell. */
        if (selection->needs[i] != NEED_BROKEN || !item->fault.error ||
            (item->kind == ITEM_INCLUDE && item->fault.was_noted))
            continue;
        item->fault.was_noted = true;
        definitions_add_title(item, &title);
        cell_note(cell,
                  "%s at %s:%d no longer builds, so this cell goes without it. Mend it, or drop it "
                  "with %s%s.\n%s",
                  title.length ? title.data : "the code", item->cell.text, item->line,
                  title.length ? "%forget " : "%reset", buf_text(&title), item->fault.error);
        buf_release(&title);
    }
}
