/* Compares the parameters of two overloads by their spelling. */
#include "source/compose/graded/drafts.h"

#include "base/text.h"
#include "source/cxx/keywords.h"

#define INTEGERS "int long short unsigned signed size_t int32_t uint32_t int64_t uint64_t"

/* Each without const and &, and with one word for all integers that are passed by value. */
static void list_parameters(const struct item *function, struct strv *parameters)
{
    const char *start = strchr(function->plain_signature, '(');
    struct strv words = STRV_INIT;
    struct buf type = BUF_INIT;
    bool is_integer = true;
    int depth = 0;

    strv_split(&words, start ? start + 1 : "", " ");
    for (size_t i = 0; i < words.count && depth >= 0; i++) {
        const char *word = words.items[i];

        depth += text_is_among(word, "( <") - text_is_among(word, ") >");
        if (depth < 0 || (!depth && text_equal(word, ","))) {
            if (type.length)
                strv_push(parameters, is_integer ? "int " : type.data);
            buf_truncate(&type, 0);
            is_integer = true;
        } else if (!text_is_among(word, KEYWORDS_CV " & std ::")) {
            buf_addf(&type, "%s ", word);
            is_integer &= text_is_among(word, INTEGERS);
        }
    }
    buf_release(&type);
    strv_release(&words);
}

/* A template's T or T * stands for a built-in type. A class's own overload is meant to stay. */
static bool takes_the_same(const char *newer, const char *older)
{
    return text_equal(newer, older) ||
           (*newer == '$' && !strchr(newer, '<') && (!strchr(newer, '*') || strchr(older, '*')) &&
            text_among(older, strcspn(older, " "), KEYWORDS_TYPE " size_t"));
}

/* Then other code may rely on the older overload, perhaps the newer one itself. */
static bool is_called(const struct realm *realm, const char *name)
{
    bool is = false;

    for (size_t i = 0; i < realm->items->count && !is; i++) {
        const struct item *item = &realm->items->items[i];
        const char *body = strchr(item->text, '{');

        is = set_has(&item->defines, name) ? body && text_has_word(body, name)
                                           : set_has(&item->names.uses, name);
    }
    return is;
}

static bool is_overload(const struct item *item, const struct item *newest, const char *name)
{
    return item->plain_signature && set_has(&item->defines, name) && !item->is_specialisation &&
           text_equal(item->qualifier, newest->qualifier);
}

void drafts_mark(struct realm *realm, const struct item *newest, struct strv *notes)
{
    const char *name = set_next(&newest->defines, NULL);
    struct strv wanted = STRV_INIT;

    if (!newest->plain_signature || newest->is_declaration)
        return;
    list_parameters(newest, &wanted);
    for (size_t i = 0; i < realm->items->count; i++) {
        const struct item *old = &realm->items->items[i];
        struct strv taken = STRV_INIT;

        if (!is_overload(old, newest, name) || old->turn >= newest->turn || old->is_declaration)
            continue;
        list_parameters(old, &taken);

        bool is_alike = taken.count == wanted.count;
        bool is_draft = is_alike && !newest->switch_type && !is_called(realm, name);
        for (size_t j = 0; is_draft && j < taken.count; j++)
            is_draft = takes_the_same(wanted.items[j], taken.items[j]);
        for (size_t j = 0; is_draft && j < realm->items->count; j++)
            realm->parts[j].is_draft |=
                is_overload(&realm->items->items[j], newest, name) &&
                text_equal(realm->items->items[j].plain_signature, old->plain_signature);
        if (is_alike)
            strv_pushf(notes,
                       is_draft ? "this test uses the %s of %s:%d, and not the older one of %s:%d."
                                : "the %s of %s:%d is an overload of the older one of %s:%d, so "
                                  "this test calls whichever fits its arguments best.",
                       name, newest->cell.text, newest->line, old->cell.text, old->line);
        strv_release(&taken);
    }
    strv_release(&wanted);
}
