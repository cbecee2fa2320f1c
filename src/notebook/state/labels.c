/* From the names that cells have in compiled text to what users call them. */
#include "notebook/state/labels.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static size_t index_of(const struct labels *labels, const char *name)
{
    size_t index = 0;

    while (index < labels->count && !text_equal(labels->items[index].name.text, name))
        index++;
    return index;
}

struct cell_name labels_add(struct labels *labels, const char *text, const char *shown)
{
    struct cell_name name = cell_name_of(text);
    size_t index = index_of(labels, name.text);

    if (index == labels->count)
        *APPEND(labels->items, labels->count) = (struct label){name, NULL, xstrdup(text)};
    xreplace(&labels->items[index].shown, shown);
    return name;
}

const struct label *labels_find(const struct labels *labels, const char *name)
{
    size_t index = index_of(labels, name);

    return index < labels->count ? &labels->items[index] : NULL;
}

void labels_apply(const struct labels *labels, struct buf *text)
{
    if (!memmem(buf_text(text), text->length, CELL_NAME_PREFIX, strlen(CELL_NAME_PREFIX)))
        return;
    for (size_t i = 0; i < labels->count; i++)
        buf_replace(text, labels->items[i].name.text, labels->items[i].shown);
}

void labels_keep(struct labels *labels, bool (*is_needed)(const void *context, const char *name),
                 const void *context)
{
    size_t kept = 0;

    for (size_t i = 0; i < labels->count; i++) {
        if (is_needed && is_needed(context, labels->items[i].name.text)) {
            labels->items[kept++] = labels->items[i];
        } else {
            free(labels->items[i].shown);
            free(labels->items[i].text);
        }
    }
    labels->count = kept;
}

void labels_release(struct labels *labels)
{
    labels_keep(labels, NULL, NULL);
    free(labels->items);
    *labels = (struct labels){0};
}
