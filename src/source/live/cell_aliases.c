/* Rewrites #line directives. */
#include "source/live/cell_aliases.h"

#include "base/alloc.h"
#include "base/buf.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* Whether a report at run time could point at one of its lines. */
static bool needs_its_lines(const struct item *item)
{
    return item->kind == ITEM_DEVICE_VARIABLE || strstr(item->text, "jc_keep") ||
           (item->kind > ITEM_MACRO && strstr(item->text, "__LINE__")) ||
           (item->kind > ITEM_MACRO && strchr(item->text, '{') && strchr(item->text, '('));
}

static void list_plain_cells(const struct selection *selection, struct set *plain)
{
    const struct lineup *lineup = selection->lineup;
    struct set others = {0};

    for (size_t i = 0; i < lineup->count; i++) {
        const struct item *item = lineup->entries[i].item;

        set_add(selection_keeps(selection, i) && needs_its_lines(item) ? &others : plain,
                item->cell.text);
    }
    set_add(&others, lineup->cell->items[0].cell.text);
    /* A declaration that is repeated. */
    for (const char *at = lineup->cell->items[1].text; (at = cell_name_find(at)); at++)
        set_add_bytes(&others, at, CELL_NAME_LENGTH);
    set_remove_all(plain, &others);
    set_release(&others);
}

/* The name in `#line N "NAME"`, to be freed; or NULL. */
static char *name_in(const char *line)
{
    const char *quote = text_after(line, "#line ");

    quote = quote ? quote + strspn(quote, "0123456789 ") : "";
    return *quote == '"' && text_starts(quote + 1, CELL_NAME_PREFIX)
               ? xstrndup(quote + 1, CELL_NAME_LENGTH)
               : NULL;
}

static const char *alias_of(const char *name, struct strv *names, struct strv *aliases)
{
    size_t number = 0;

    while (number < names->count && !text_equal(names->items[number], name))
        number++;
    if (number == names->count) {
        char *seed = xasprintf("alias %zu", number);

        strv_push(names, name);
        strv_push(aliases, cell_name_of(seed).text);
        free(seed);
    }
    return aliases->items[number];
}

char *cell_aliases_put_in(char *source, const struct selection *selection, struct strv *used)
{
    struct strv names = STRV_INIT;
    struct buf out = BUF_INIT;
    struct set plain = {0};

    list_plain_cells(selection, &plain);
    for (const char *line = source, *end; *line; line = end + (*end != '\0')) {
        char *name = name_in(line);

        end = line + strcspn(line, "\n");
        if (name && set_has(&plain, name))
            buf_addf(&out, "#line 1 \"%s\"", alias_of(name, &names, used));
        else
            buf_add(&out, line, (size_t)(end - line));
        buf_addc(&out, '\n');
        free(name);
    }
    set_release(&plain);
    strv_release(&names);
    free(source);
    return buf_detach(&out);
}
