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

static void replace(struct editor *editor, const char *start, const char *end, const char *before,
                    const char *after)
{
    buf_add(&editor->out, editor->copied, (size_t)(start - editor->copied));
    buf_addf(&editor->out, "%s%s%s", before, editor->value, after);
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

/* Where the statement around `at` starts; or `at` itself among parameters and arguments. */
static size_t statement_start(const struct syntax *syntax, size_t at)
{
    size_t start = at;

    while (start > 0 && !syntax_is(syntax, start - 1, "; { }") &&
           syntax_at(syntax, start - 1)->kind != TOKEN_DIRECTIVE) {
        start--;
        if (syntax_is(syntax, start, ") >") && syntax_opener(syntax, start) < start)
            start = syntax_opener(syntax, start);
        else if (start > 0 && syntax_is(syntax, start, "<") && syntax_is(syntax, start - 1, "<"))
            start--;
        else if (syntax_is(syntax, start, "( <"))
            return at;
    }
    return start;
}

static bool starts_declaration(const struct syntax *syntax, size_t start)
{
    return syntax_at(syntax, start)->kind == TOKEN_NAME &&
           !syntax_is(syntax, start, "else do return case") &&
           (syntax_at(syntax, start + 1)->kind == TOKEN_NAME || syntax_is(syntax, start + 1, "::"));
}

/* `int A = 1, NAME = 2;`, `using NAME = T;`, `typedef T NAME;` or `dim3 NAME(1, 2);` */
static bool replace_declaration(struct editor *editor, size_t at)
{
    const struct syntax *syntax = &editor->syntax;
    const struct token *name = syntax_at(syntax, at);
    size_t start = statement_start(syntax, at), count = syntax->tokens.count;

    if (start == at || !starts_declaration(syntax, start) ||
        syntax_at(syntax, start)->text < editor->copied || syntax_is(syntax, at - 1, ". -> :: ="))
        return false;
    if (syntax_is(syntax, start, "typedef") && syntax_is(syntax, at + 1, ";")) {
        replace(editor, end_of(syntax_at(syntax, start)), name->text, " ", " ");
    } else if (syntax_is(syntax, at + 1, "=") && !syntax_is(syntax, at + 2, "=")) {
        size_t end = syntax_next_comma(syntax, at + 2, syntax_find(syntax, at + 2, count, ";"));

        replace(editor, end_of(name + 1), syntax_at(syntax, end)->text, " ", "");
    } else if (syntax_is(syntax, at + 1, "( {") &&
               syntax_is(syntax, syntax_skip(syntax, at + 1), "; ,") &&
               syntax_has(syntax, start, at, "const constexpr dim3") &&
               !syntax_has(syntax, start, at, "=")) {
        replace(editor, end_of(name), syntax_at(syntax, syntax_skip(syntax, at + 1))->text, " = ",
                "");
    } else {
        return false;
    }
    return true;
}

/* Brackets around the old value stay, since its uses may count on them. */
static void replace_macro(struct editor *editor, const struct token *directive)
{
    struct syntax inner = syntax_of(tokens_of_directive(directive));
    bool is_bracketed = syntax_is(&inner, 2, "(") && syntax_skip(&inner, 2) == inner.tokens.count;

    replace(editor, end_of(syntax_at(&inner, 1)), end_of(directive), is_bracketed ? " (" : " ",
            is_bracketed ? ")" : "");
    syntax_release(&inner);
}

static void replace_all(struct editor *editor, struct substitution *done)
{
    for (size_t i = 0; i < editor->syntax.tokens.count; i++) {
        const struct token *token = syntax_at(&editor->syntax, i);

        if (token->text < editor->copied)
            continue;
        if (directives_match(token, "define", editor->name, NULL)) {
            replace_macro(editor, token);
            done->macros++;
        } else if (token_is(token, editor->name)) {
            done->declarations += replace_declaration(editor, i);
        }
    }
}

/* nvcc expands no macro there. */
static void replace_unroll_counts(struct editor *editor)
{
    for (const struct token *token = editor->syntax.tokens.items; token->kind != TOKEN_END;
         token++) {
        if (!directives_match(token, "pragma", "unroll", NULL))
            continue;

        struct tokens inner = tokens_of_directive(token);
        for (const struct token *word = inner.items; word->kind != TOKEN_END; word++)
            if (token_is(word, editor->name))
                replace(editor, word->text, end_of(word), "(", ")");
        tokens_release(&inner);
    }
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

static struct editor editor_for(const struct buf *source, const char *name, const char *value)
{
    return (struct editor){syntax_of(tokens_read(buf_text(source), source->length)), name, value,
                           .copied = buf_text(source)};
}

static void finish(struct editor *editor, struct buf *source)
{
    buf_adds(&editor->out, editor->copied);
    syntax_release(&editor->syntax);
    buf_release(source);
    *source = editor->out;
}

struct substitution substitution_apply(struct buf *source, const char *name, const char *value)
{
    struct editor editor = editor_for(source, name, value);
    struct substitution done = {0};
    size_t mentioning = 0;

    for (const struct token *token = editor.syntax.tokens.items; token->kind != TOKEN_END; token++)
        mentioning += mentions(token, name) || includes_own_header(token);
    replace_all(&editor, &done);
    if (!done.macros && !done.declarations)
        insert_definition(&editor);
    done.may_be_used = mentioning > done.macros + done.declarations;
    finish(&editor, source);

    editor = editor_for(source, name, value);
    replace_unroll_counts(&editor);
    finish(&editor, source);
    return done;
}

struct substitution substitution_foresee(const char *source, const char *name)
{
    struct buf copy = BUF_INIT;

    buf_adds(&copy, source);

    struct substitution done = substitution_apply(&copy, name, "");
    buf_release(&copy);
    return done;
}
