/* Marks names in an item's text. Which names need it is for merger.c to say. */
#include "source/compose/graded/renaming.h"

#include "base/text.h"
#include "source/cxx/declaration.h"
#include "source/cxx/keywords.h"

#include <stdlib.h>

#define MARK "_jc0x"
enum { MARK_DIGITS = 8 };

struct renamer {
    const json_t *meanings;
    const struct items *around;
    struct set inner; /* what the item's class, its bases or its namespace declare */
    const char *copied;
    struct buf out;
};

void renaming_add_mark(struct buf *name, const char *meaning)
{
    buf_addf(name, MARK "%.*s", MARK_DIGITS, meaning);
}

void renaming_remove_marks(struct buf *text)
{
    const size_t start = strlen(MARK);
    size_t kept = 0;

    for (size_t at = 0; at < text->length;) {
        const char *here = text->data + at;

        if (*here != *MARK || !text_starts(here, MARK) ||
            strspn(here + start, "0123456789abcdef") < MARK_DIGITS) {
            text->data[kept++] = text->data[at++];
            continue;
        }
        at += start + MARK_DIGITS;
        if ((!kept || !text_is_name_byte(text->data[kept - 1])) &&
            text_starts(text->data + at, "::"))
            at += 2;
    }
    buf_truncate(text, kept);
}

/* The { of the class that is defined here, or 0. */
static size_t class_body_at(const struct syntax *syntax, size_t at)
{
    struct declaration found;
    size_t body = 0;

    if (syntax_is(syntax, at, KEYWORDS_CLASS) && !syntax_is(syntax, at - 1, "enum") &&
        (!syntax_is(syntax, at, "enum") || syntax_is(syntax, at + 1, "class struct")) &&
        declaration_read(syntax, at, &found)) {
        body = found.has_body && !found.name_end ? found.class_body : 0;
        declaration_release(&found);
    }
    return body;
}

/* A member's name follows its type, and stands in no initialiser. */
static void list_members(const struct syntax *syntax, size_t body, struct set *members)
{
    bool is_value = false;

    for (size_t at = body + 1; at < syntax->closers[body]; at = syntax_step(syntax, at)) {
        const struct token *token = syntax_at(syntax, at), *before = syntax_at(syntax, at - 1);
        bool follows_type = token_among(before, "* & > ,") ||
                            (before->kind == TOKEN_NAME &&
                             (!declaration_is_keyword(before) ||
                              token_among(before, KEYWORDS_TYPE " using " KEYWORDS_CV)));

        is_value = (is_value || token_is(token, "=")) && !token_among(token, "; , {");
        if (token->kind == TOKEN_NAME && !is_value && follows_type &&
            syntax_is(syntax, at + 1, "( [ { ; , = :"))
            set_add_bytes(members, token->text, token->length);
    }
}

/* Its constructors go by the class's name, so that is not among them. */
static void list_members_of(const struct item *type, struct set *members)
{
    struct syntax syntax = syntax_of(tokens_read(type->text, strlen(type->text)));
    size_t body = syntax_find(&syntax, 0, syntax.tokens.count, "{");

    if (body < syntax.tokens.count)
        list_members(&syntax, body, members);
    set_remove_all(members, &type->defines);
    syntax_release(&syntax);
}

static void list_inner(const struct item *item, const struct items *around, struct set *inner)
{
    char *head = xstrndup(item->text, item->is_class ? strcspn(item->text, "{") : 0);

    for (size_t i = 0; i < around->count; i++) {
        const struct item *other = &around->items[i];
        const char *name = set_next(&other->defines, NULL);

        if (*other->qualifier && !other->owner && text_starts(item->qualifier, other->qualifier))
            set_add_all(inner, &other->defines);
        if (other->is_class && name &&
            (text_has_word(item->qualifier, name) ||
             (text_has_word(head, name) && !set_has(&item->defines, name))))
            list_members_of(other, inner);
    }
    free(head);
}

/* As an enumerator is with its enum, and a constructor with its class. */
static bool is_defined_with(const struct renamer *renamer, const char *name,
                            const struct token *scope)
{
    char *outer = token_text(scope);
    bool is = false;

    for (size_t i = 0; i < renamer->around->count && !is; i++)
        is = set_has(&renamer->around->items[i].defines, name) &&
             set_has(&renamer->around->items[i].defines, outer);
    free(outer);
    return is;
}

static bool is_of_file_scope(const struct renamer *renamer, const struct syntax *syntax, size_t at,
                             const char *name, const struct set *members)
{
    const struct token *scope = syntax_at(syntax, at - 2);

    if (syntax_is(syntax, at - 1, ". ->"))
        return token_is(scope, ")") && syntax_is(syntax, at - 1, "->") &&
               syntax_is(syntax, at + 1, "{");
    if (!syntax_is(syntax, at - 1, "::"))
        return !set_has(members, name);
    if (scope->kind == TOKEN_NAME && !declaration_is_keyword(scope))
        return is_defined_with(renamer, name, scope);
    return !token_is(scope, ">");
}

static void rename_range(struct renamer *renamer, const struct syntax *syntax, size_t start,
                         size_t end, const struct set *members);

static void rename_in_directive(struct renamer *renamer, const struct token *directive,
                                const struct set *members)
{
    struct syntax inner = syntax_of(tokens_of_directive(directive));

    if (!syntax_is(&inner, 0, "include error warning"))
        rename_range(renamer, &inner, syntax_is(&inner, 0, "pragma") ? 2 : 1, inner.tokens.count,
                     members);
    syntax_release(&inner);
}

static void rename_in_class(struct renamer *renamer, const struct syntax *syntax, size_t key,
                            size_t body, const struct set *outer)
{
    struct set members = {0};

    rename_range(renamer, syntax, key + 1, body, outer);
    list_members(syntax, body, &members);

    char *name = token_text(syntax_at(syntax, key + 1));
    set_remove(&members, name);
    set_add_all(&members, outer);
    rename_range(renamer, syntax, body, syntax->closers[body], &members);
    set_release(&members);
    free(name);
}

static void rename_range(struct renamer *renamer, const struct syntax *syntax, size_t start,
                         size_t end, const struct set *members)
{
    for (size_t at = start; at < end; at++) {
        const struct token *token = syntax_at(syntax, at);
        size_t body = class_body_at(syntax, at);

        if (token->kind == TOKEN_DIRECTIVE) {
            rename_in_directive(renamer, token, members);
        } else if (body > at && body < end) {
            rename_in_class(renamer, syntax, at, body, members);
            at = syntax->closers[body];
        } else if (token->kind == TOKEN_NAME) {
            char *name = token_text(token);
            const char *meaning = json_get_text(renamer->meanings, name, NULL);
            const char *after = token->text + token->length;

            if (meaning && is_of_file_scope(renamer, syntax, at, name, members)) {
                buf_add(&renamer->out, renamer->copied, (size_t)(after - renamer->copied));
                renaming_add_mark(&renamer->out, meaning);
                renamer->copied = after;
            }
            free(name);
        }
    }
}

static void rename_text(struct renamer *renamer, char **text)
{
    if (!*text)
        return;

    struct syntax syntax = syntax_of(tokens_read(*text, strlen(*text)));
    renamer->copied = *text;
    rename_range(renamer, &syntax, 0, syntax.tokens.count, &renamer->inner);
    buf_adds(&renamer->out, renamer->copied);
    syntax_release(&syntax);
    free(*text);
    *text = buf_detach(&renamer->out);
}

/* A word that is used may be a member in one place and the marked name in another, so both stay. */
static void rename_set(struct renamer *renamer, struct set *names, bool keeps_old)
{
    struct set renamed = {0};

    SET_FOREACH(names, name) {
        char *copy = xstrdup(name);

        if (json_object_get(renamer->meanings, names_plain(name)))
            rename_text(renamer, &copy);
        set_add(&renamed, copy);
        if (keeps_old)
            set_add(&renamed, name);
        free(copy);
    }
    set_release(names);
    *names = renamed;
}

void renaming_apply(struct item *item, const json_t *meanings, const struct items *around)
{
    struct renamer renamer = {.meanings = meanings, .around = around};

    if (!json_object_size(meanings))
        return;
    list_inner(item, around, &renamer.inner);
    rename_text(&renamer, &item->text);
    rename_text(&renamer, &item->text_at_file_scope);
    rename_set(&renamer, &item->names.uses, true);
    rename_set(&renamer, &item->names.launches, true);
    rename_set(&renamer, &item->effects.names, false);
    rename_set(&renamer, &item->operands, false);
    if (item->kind != ITEM_INCLUDE)
        rename_set(&renamer, &item->defines, false);
    set_release(&renamer.inner);
    rename_text(&renamer, &item->scope);
    rename_text(&renamer, &item->qualifier);
    rename_text(&renamer, &item->owner);
}
