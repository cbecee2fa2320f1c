/* Reads the head of a definition. */
#include "source/live/form.h"

#include "base/alloc.h"
#include "base/text.h"
#include "source/cxx/declaration.h"

#include <stdlib.h>
#include <string.h>

#define INLINE "inline __inline__ __inline __forceinline__"
#define NEEDS_ITS_BODY INLINE " constexpr consteval auto decltype template"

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

static size_t one_past(const struct syntax *syntax, size_t at, const struct item *item)
{
    return (size_t)(syntax_at(syntax, at)->text - item->text) + 1;
}

static void find_static(const struct syntax *syntax, size_t name, const struct item *item,
                        struct form *form)
{
    size_t specifier = syntax_find(syntax, 0, name, "static");

    if (specifier < name)
        form->static_at = one_past(syntax, specifier, item);
}

/* After what has to stand first: `template <>`, `extern "C"` and attributes. */
static size_t first_specifier(const struct syntax *syntax)
{
    for (size_t at = 0;;) {
        if (syntax_is(syntax, at, "template") && syntax_is(syntax, at + 2, ">"))
            at += 3;
        else if (syntax_is(syntax, at, "extern") && *syntax_at(syntax, at + 1)->text == '"')
            at += 2;
        else if (syntax_is(syntax, at, "["))
            at = syntax_skip(syntax, at);
        else
            return at;
    }
}

/* Returns whether its copies in several modules will have the same statics. */
static bool share_statics(const struct syntax *syntax, size_t name, const struct item *item,
                          struct form *form)
{
    if (syntax_has(syntax, 0, name, "noinline __noinline__"))
        return false;

    size_t first = first_specifier(syntax);
    if (!syntax_has(syntax, first, name, "template " INLINE))
        form->inline_at = one_past(syntax, first, item);
    return true;
}

static void read_function(const struct syntax *syntax, const struct declaration *found,
                          const struct item *item, const struct reach *reach, struct form *form)
{
    bool is_for_device = !found->is_kernel && syntax_has(syntax, 0, found->name, "__device__");

    if (has_doubtful_macro(syntax, found->name, reach) ||
        (is_for_device && !syntax_has(syntax, 0, found->name, "__host__")))
        return;
    form->has_statics =
        found->body && !found->is_kernel && syntax_has(syntax, found->body, found->end, "static");

    bool shares = form->has_statics && share_statics(syntax, found->name, item, form);
    if (is_for_device)
        return;
    find_static(syntax, found->name, item, form);
    if (!found->body)
        return;
    form->head_length = (size_t)(syntax_at(syntax, found->body)->text - item->text);
    form->can_link = !shares && !syntax_has(syntax, 0, found->name, NEEDS_ITS_BODY) &&
                     !syntax_has(syntax, found->name, found->body, "try") &&
                     !memchr(item->text, '#', form->head_length);
}

struct form form_of(const struct item *item, const struct reach *reach)
{
    struct form form = {0};
    struct declaration found;

    if (item->kind == ITEM_VARIABLE && item->owner)
        form.can_link = !item->is_template && !item->is_specialisation && !item->is_declaration &&
                        !item->needs_file_scope && !text_has_word(item->text, "thread_local");
    if (item->kind != ITEM_FUNCTION && item->kind != ITEM_KERNEL &&
        !(item->kind == ITEM_VARIABLE && item->is_template))
        return form;

    struct syntax syntax = syntax_of(tokens_read(item->text, strlen(item->text)));
    if (declaration_read(&syntax, 0, &found)) {
        if (found.name_end && found.end == syntax.tokens.count)
            read_function(&syntax, &found, item, reach, &form);
        else if (found.variable_count)
            find_static(&syntax, found.variables[0].name, item, &form);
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
    char *text = xstrdup(item->text);

    blank_static(text, form);
    if (!form->inline_at)
        return text;

    char *written =
        xasprintf("%.*sinline %s", (int)form->inline_at - 1, text, text + form->inline_at - 1);
    free(text);
    return written;
}

bool form_can_name_variables(const struct item *item)
{
    return item->kind > ITEM_MACRO || item->kind == ITEM_ASSERTION;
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
