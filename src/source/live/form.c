/* Reads the head of a function. */
#include "source/live/form.h"

#include "base/alloc.h"
#include "base/text.h"
#include "source/cxx/declaration.h"

#include <stdlib.h>
#include <string.h>

#define NEEDS_ITS_BODY                                                                             \
    "inline __inline__ __inline __forceinline__ constexpr consteval auto decltype template"

static bool is_in_unnamed_namespace(const struct item *item)
{
    return strstr(item->scope, "namespace {") != NULL;
}

/* Such a macro may stand for __device__, inline or static. */
static bool has_doubtful_macro(const struct syntax *syntax, size_t end, const struct reach *reach)
{
    bool found = false;

    for (size_t at = 0; at < end; at = syntax_skip(syntax, at)) {
        char *word = token_text(syntax_at(syntax, at));
        struct positions macros = multimap_find(&reach->by_macro, word);

        for (size_t i = 0; i < macros.count; i++) {
            const struct item *macro = reach->lineup->entries[macros.items[i]].item;

            found |= macro->names.uses.members || strstr(macro->text, "__") ||
                     text_has_word(macro->text, "inline") || text_has_word(macro->text, "static");
        }
        free(word);
    }
    return found;
}

static void read_function(const struct syntax *syntax, const struct declaration *found,
                          const struct item *item, const struct reach *reach, struct form *form)
{
    size_t specifier = syntax_find(syntax, 0, found->name, "static");

    if ((!found->is_kernel && syntax_has(syntax, 0, found->name, "__device__")) ||
        has_doubtful_macro(syntax, found->name, reach))
        return;
    form->is_host_function = !found->is_kernel;
    if (specifier < found->name)
        form->static_at = (size_t)(syntax_at(syntax, specifier)->text - item->text) + 1;
    if (!found->body)
        return;
    form->head_length = (size_t)(syntax_at(syntax, found->body)->text - item->text);
    form->has_statics = !found->is_kernel && syntax_has(syntax, found->body, found->end, "static");
    form->can_link = !form->has_statics && !is_in_unnamed_namespace(item) &&
                     !syntax_has(syntax, 0, found->name, NEEDS_ITS_BODY) &&
                     !syntax_has(syntax, found->name, found->body, "try") &&
                     !memchr(item->text, '#', form->head_length);
}

struct form form_of(const struct item *item, const struct reach *reach)
{
    struct form form = {0};
    struct declaration found;

    if (item->kind == ITEM_VARIABLE && item->owner)
        form.can_link = !item->is_template && !item->is_specialisation && !item->is_declaration &&
                        !item->needs_file_scope && !is_in_unnamed_namespace(item) &&
                        !text_has_word(item->text, "thread_local");
    if (item->kind != ITEM_FUNCTION && item->kind != ITEM_KERNEL)
        return form;

    struct syntax syntax = syntax_of(tokens_read(item->text, strlen(item->text)));
    if (declaration_read(&syntax, 0, &found)) {
        if (found.name_end && found.end == syntax.tokens.count)
            read_function(&syntax, &found, item, reach, &form);
        declaration_release(&found);
    }
    syntax_release(&syntax);
    return form;
}

static void blank_static(char *text, const struct form *form)
{
    if (form->static_at)
        memset(text + form->static_at - 1, ' ', strlen("static"));
}

char *form_prototype(const struct item *item, const struct form *form)
{
    /* Its class or its namespace has declared it. */
    if (item->owner)
        return xstrdup(" ");

    char *text = xasprintf("%.*s;", (int)form->head_length, item->text);
    blank_static(text, form);
    return text;
}

char *form_definition(const struct item *item, const struct form *form)
{
    char *text = xstrdup(item->text), *head = xstrndup(text, form->head_length);
    bool adds_inline = form->has_statics && !item->is_template && !strstr(head, "inline") &&
                       !strstr(head, "[[") && !strstr(head, "extern") &&
                       !text_has_word(head, "template");

    blank_static(text, form);

    char *written = xasprintf("%s%s", adds_inline ? "inline " : "", text);
    free(head);
    free(text);
    return written;
}

bool form_is_global(const struct item *item)
{
    return item->kind == ITEM_VARIABLE && !item->owner && !item->is_template &&
           !item->is_specialisation && !item->is_declaration && !item->needs_function &&
           !item->is_opaque && !text_has_word(item->text, "thread_local");
}

char *form_key(const struct item *item)
{
    const char *name = set_next(&item->defines, NULL);

    return xasprintf("%s%s %s %s", item->qualifier, name ? name : "",
                     item->signature ? item->signature : "", item->guard ? item->guard : "");
}
