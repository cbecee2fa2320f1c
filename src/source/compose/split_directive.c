/* Makes items of directives. */
#include "source/compose/split_directive.h"

#include "base/text.h"
#include "source/cxx/declaration.h"
#include "source/cxx/directives.h"
#include "source/cxx/includes.h"

#include <stdlib.h>

static enum macro_form form_of(const struct syntax *inner, size_t body)
{
    const struct token *first = syntax_at(inner, body);

    if (first->kind == TOKEN_END)
        return MACRO_EMPTY;
    if (first->kind != TOKEN_NAME || declaration_is_keyword(first))
        return MACRO_VALUE;
    return body == 2 && inner->tokens.count == 3 ? MACRO_NAME : MACRO_PATH;
}

static void add_macro(struct splitter *splitter, size_t at, const struct syntax *inner)
{
    struct item *item = splitter_add(splitter, ITEM_MACRO, at, at + 1);
    struct set parameters = {0};

    splitter_define(item, syntax_at(inner, 1));
    item->is_declaration = syntax_is(inner, 0, "undef");
    item->takes_arguments = syntax_is(inner, 2, "(") && token_touches_next(syntax_at(inner, 1));
    item->is_default =
        item->condition && text_has_word(item->condition, set_next(&item->defines, NULL));

    size_t body = item->takes_arguments ? syntax_skip(inner, 2) : 2;
    item->macro_form = form_of(inner, body);
    for (size_t i = 3; i < body; i++)
        set_add_bytes(&parameters, syntax_at(inner, i)->text, syntax_at(inner, i)->length);
    effects_of_tokens(inner, body, inner->tokens.count, &item->effects);
    item->effects.acts |= item->names.pastes || syntax_has(inner, body, inner->tokens.count, "=");
    set_remove_all(&item->effects.names, &parameters);
    set_release(&parameters);
}

/* Like an #undef, it ends what a later #define could replace. */
static void add_macro_pragma(struct splitter *splitter, size_t at, const struct token *name)
{
    struct item *item = splitter_add(splitter, ITEM_MACRO, at, at + 1);

    set_add_bytes(&item->defines, name->text + 1, name->length - 2);
    item->is_declaration = true;
}

void split_directive(struct splitter *splitter, size_t at)
{
    const struct token *token = syntax_at(splitter->syntax, at);
    struct syntax inner = syntax_of(tokens_of_directive(token));
    const struct token *argument = syntax_at(&inner, 3);
    bool quoted, is_pragma = syntax_is(&inner, 0, "pragma") && !syntax_is(&inner, 1, "once");
    char *header = includes_target(token, &quoted);

    if (header)
        set_add(&splitter_add(splitter, ITEM_INCLUDE, at, at + 1)->defines, header);
    else if (syntax_is(&inner, 0, "include"))
        splitter_add(splitter, ITEM_INCLUDE, at, at + 1)->is_opaque = true;
    else if (syntax_is(&inner, 0, "define undef") && syntax_at(&inner, 1)->kind == TOKEN_NAME)
        add_macro(splitter, at, &inner);
    else if (is_pragma && syntax_is(&inner, 1, "push_macro pop_macro") &&
             argument->kind == TOKEN_STRING && argument->length > 2)
        add_macro_pragma(splitter, at, argument);
    else if (split_directive_leads_statement(token))
        splitter_add(splitter, ITEM_STATEMENT, at, at + 1);
    else
        splitter_add(splitter,
                     is_pragma && !syntax_is(&inner, 1, "message") ? ITEM_PRAGMA : ITEM_ASSERTION,
                     at, at + 1);
    free(header);
    syntax_release(&inner);
}

char *split_directive_guard(const struct splitter *splitter, size_t at)
{
    const char *digits = text_after(splitter->cell.text, CELL_NAME_PREFIX);

    return xasprintf("JC_IF_%s_%d", digits ? digits : "", splitter_line_of(splitter, at));
}

static int count_lines(const char *text)
{
    int lines = 0;

    for (; (text = strchr(text, '\n')); text++)
        lines++;
    return lines;
}

void split_directive_branches(struct splitter *splitter, const size_t *directives, size_t count)
{
    struct item *item = splitter_add(splitter, ITEM_MACRO, directives[0], directives[0] + 1);
    struct buf text = BUF_INIT;
    int line = item->line;

    item->is_branch = true;
    item->last_line = splitter_line_of(splitter, directives[count - 1]);
    for (size_t i = 0; i < count; i++) {
        char *directive = token_text(syntax_at(splitter->syntax, directives[i]));
        char *guard = split_directive_guard(splitter, directives[i]);

        /* Each keeps its line, for the compiler's messages. */
        for (; line < splitter_line_of(splitter, directives[i]); line++)
            buf_addc(&text, '\n');
        buf_adds(&text, directive);
        line += count_lines(directive);
        names_collect(splitter->syntax, directives[i], directives[i] + 1, &item->names);
        if (i + 1 < count && directives[i + 1] > directives[i] + 1) {
            buf_addf(&text, "\n#define %s", guard);
            set_add(&item->defines, guard);
            line++;
        }
        free(guard);
        free(directive);
    }
    free(item->text);
    item->text = buf_detach(&text);
}

bool split_directive_leads_statement(const struct token *token)
{
    return (directives_match(token, "pragma", "unroll nounroll omp acc ivdep", NULL) ||
            directives_match(token, "pragma", "GCC", "ivdep unroll")) &&
           !directives_match(token, "pragma", "omp acc",
                             "declare end threadprivate requires routine");
}

bool split_directive_leads_declaration(const struct token *token)
{
    return directives_match(token, "pragma", "nv_exec_check_disable hd_warning_disable", NULL) ||
           directives_match(token, "pragma", "omp acc", "declare routine");
}
