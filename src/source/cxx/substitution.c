/* In the text and not by -D, under which a name such as T or N would break CUDA's own headers. */
#include "source/cxx/substitution.h"

#include "base/text.h"
#include "source/cxx/directives.h"

#include <stdlib.h>

struct editor {
    struct syntax syntax;
    const char *name, *value;
    const char *copied;
    struct buf out;
};

static int count_newlines(const char *start, const char *end)
{
    int count = 0;

    for (; start < end; start++)
        count += *start == '\n';
    return count;
}

static const char *end_of(const struct token *token)
{
    return token->text + token->length;
}

static void replace(struct editor *editor, const char *start, const char *end, const char *prefix)
{
    buf_add(&editor->out, editor->copied, (size_t)(start - editor->copied));
    buf_addf(&editor->out, "%s%s", prefix, editor->value);
    for (int i = count_newlines(start, end); i > 0; i--)
        buf_addc(&editor->out, '\n');
    editor->copied = end;
}

static bool mentions(const struct token *token, const char *name)
{
    if (token->kind != TOKEN_DIRECTIVE)
        return token_is(token, name);

    struct syntax inner = syntax_of(tokens_of_directive(token));
    bool does = syntax_has(&inner, 0, inner.tokens.count, name);
    syntax_release(&inner);
    return does;
}

/* Whether the name at `at` is being declared as in `constexpr int A = 1, NAME = 2;`. */
static bool starts_constant(const struct syntax *syntax, size_t at)
{
    bool is_constant = false;

    if (!syntax_is(syntax, at + 1, "=") || syntax_is(syntax, at + 2, "="))
        return false;
    while (at-- > 0 && !syntax_is(syntax, at, "; { } ( <") &&
           syntax_at(syntax, at)->kind != TOKEN_DIRECTIVE) {
        is_constant |= syntax_is(syntax, at, "const constexpr");
        if (syntax_is(syntax, at, ")") && syntax_opener(syntax, at) < at)
            at = syntax_opener(syntax, at);
        /* The second half of a shift opens no template. */
        else if (at >= 2 && syntax_is(syntax, at - 1, "<") && syntax_is(syntax, at - 2, "<"))
            at -= 2;
    }
    return is_constant && !syntax_is(syntax, at, "( <");
}

/* Returns how many it has replaced. */
static size_t replace_definitions(struct editor *editor)
{
    const struct syntax *syntax = &editor->syntax;
    char *define = xasprintf("#define %s ", editor->name);
    size_t replaced = 0, count = syntax->tokens.count;

    for (size_t i = 0; i < count; i++) {
        const struct token *token = syntax_at(syntax, i);

        if (directives_match(token, "define", editor->name, NULL)) {
            replace(editor, token->text, end_of(token), define);
            replaced++;
        } else if (token_is(token, editor->name) && starts_constant(syntax, i)) {
            i = syntax_next_comma(syntax, i + 2, syntax_find(syntax, i + 2, count, ";"));
            replace(editor, end_of(token + 1), syntax_at(syntax, i)->text, " ");
            replaced++;
        }
    }
    free(define);
    return replaced;
}

static bool includes_own_header(const struct token *token)
{
    return directives_match(token, "include", NULL, NULL) &&
           !directives_match(token, "include", "<", NULL);
}

/* After the libraries' headers that come before any use. */
static void insert_definition(struct editor *editor)
{
    const struct token *after = NULL;
    int depth = 0, offset = 0, next_line = 1;

    for (const struct token *token = editor->syntax.tokens.items;
         token->kind != TOKEN_END && !mentions(token, editor->name) && !includes_own_header(token);
         token++) {
        depth += directives_open_conditional(token) - directives_match(token, "endif", NULL, NULL);
        if (directives_match(token, "line", NULL, NULL))
            offset = (int)strtol(strstr(token->text, "line") + strlen("line"), NULL, 10) -
                     token->line - 1;
        if (!depth && directives_match(token, "include", NULL, NULL)) {
            after = token;
            next_line = token->line + offset + count_newlines(token->text, end_of(token)) + 1;
        }
    }
    if (after) {
        buf_add(&editor->out, editor->copied, (size_t)(end_of(after) - editor->copied));
        editor->copied = end_of(after);
    }
    buf_addf(&editor->out, "%s#define %s %s\n#line %d%s", after ? "\n" : "", editor->name,
             editor->value, next_line, after ? "" : "\n");
}

bool substitution_apply(struct buf *source, const char *name, const char *value)
{
    struct editor editor = {syntax_of(tokens_read(buf_text(source), source->length)), name, value,
                            .copied = buf_text(source)};
    size_t definitions = replace_definitions(&editor), mentioning = 0;

    for (const struct token *token = editor.syntax.tokens.items; token->kind != TOKEN_END; token++)
        mentioning += mentions(token, name) || includes_own_header(token);
    if (!definitions)
        insert_definition(&editor);
    buf_adds(&editor.out, editor.copied);
    syntax_release(&editor.syntax);
    buf_release(source);
    *source = editor.out;
    return mentioning > definitions;
}
