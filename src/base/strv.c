/* A growing list of owned strings. */
#include "base/strv.h"

#include <stdlib.h>
#include <string.h>

void strv_take(struct strv *list, char *text)
{
    if (!list->items)
        list->items = xgrow(NULL, 0, sizeof *list->items);
    list->items = xgrow(list->items, list->count + 1, sizeof *list->items);
    list->items[list->count++] = text;
}

void strv_push(struct strv *list, const char *text)
{
    strv_take(list, xstrdup(text));
}

void strv_pushf(struct strv *list, const char *format, ...)
{
    struct buf text = BUF_INIT;
    va_list arguments;

    va_start(arguments, format);
    buf_vaddf(&text, format, arguments);
    va_end(arguments);
    strv_take(list, buf_detach(&text));
}

void strv_push_all(struct strv *list, ...)
{
    va_list arguments;

    va_start(arguments, list);
    for (const char *text; (text = va_arg(arguments, const char *));)
        strv_push(list, text);
    va_end(arguments);
}

void strv_push_unique(struct strv *list, const char *text)
{
    if (!strv_contains(list, text))
        strv_push(list, text);
}

void strv_extend(struct strv *list, const struct strv *more)
{
    for (size_t i = 0; i < more->count; i++)
        strv_push(list, more->items[i]);
}

void strv_split(struct strv *list, const char *text, const char *separators)
{
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        size_t length = strcspn(text, separators);

        strv_take(list, xstrndup(text, length));
        text += length;
    }
}

bool strv_contains(const struct strv *list, const char *text)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], text) == 0)
            return true;
    return false;
}

static int compare_items(const void *left, const void *right)
{
    return strverscmp(*(char *const *)left, *(char *const *)right);
}

void strv_sort(struct strv *list)
{
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_items);
}

void strv_join(const struct strv *list, const char *separator, struct buf *out)
{
    for (size_t i = 0; i < list->count; i++)
        buf_addf(out, "%s%s", i ? separator : "", list->items[i]);
}

void strv_release(struct strv *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = STRV_INIT;
}
