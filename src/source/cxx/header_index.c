/* Reads headers for their names, declarations and comments. */
#include "source/cxx/header_index.h"

#include "base/strv.h"
#include "base/text.h"
#include "source/cxx/syntax.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define NOISE                                                                                      \
    "extern static inline __inline__ __forceinline__ __cudart_builtin__ CUDARTAPI CUDART_CB "      \
    "__device_builtin__ __CUDA_DEPRECATED __DEVICE_FUNCTIONS_DECL__ __THROW struct enum __host__"

static bool is_public(const struct token *token)
{
    static const char *const starts[] = {"cuda", "make_", "atomic", "CUDART_"};

    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (token->length > strlen(starts[i]) && text_starts(token->text, starts[i]))
            return token->kind == TOKEN_NAME;
    return token->kind == TOKEN_NAME && token->length > 3 && text_starts(token->text, "__") &&
           islower((unsigned char)token->text[2]) && token->text[token->length - 1] != '_' &&
           !text_starts(token->text, "__cuda") && !text_starts(token->text, "__nv") &&
           !text_starts(token->text, "__builtin") && !token_is(token, "__dv");
}

/* The last comment that opens with `opener` in the gap before a token. */
static char *comment_before(const struct syntax *syntax, size_t index, const char *opener)
{
    const struct token *previous = index ? syntax_at(syntax, index - 1) : NULL;
    const char *start = previous ? previous->text + previous->length : NULL;
    const char *end = syntax_at(syntax, index)->text, *found = NULL;

    for (const char *at = start;
         at && (at = memmem(at, (size_t)(end - at), opener, strlen(opener))); at++)
        if (at[strlen(opener)] != '<' && at[strlen(opener)] != '*')
            found = at;

    const char *close = found ? memmem(found, (size_t)(end - found), "*/", 2) : NULL;
    if (!close || close < found + strlen(opener))
        return NULL;
    return xstrndup(found + strlen(opener), (size_t)(close - found) - strlen(opener));
}

/* A comment stands before its declaration, perhaps across an #if; or after it, marked with <. */
static char *comment_for(const struct syntax *syntax, size_t start, size_t end)
{
    char *comment = comment_before(syntax, end + 1, "/**<");

    if (!comment)
        comment = comment_before(syntax, end, "/**<");
    for (int skipped = 0; !comment && skipped < 3; skipped++, start--) {
        comment = comment_before(syntax, start, "/**");
        if (!start || syntax_at(syntax, start - 1)->kind != TOKEN_DIRECTIVE)
            break;
    }
    return comment;
}

static char *declaration_text(const struct syntax *syntax, size_t start, size_t end)
{
    struct buf text = BUF_INIT;

    for (size_t at = start; at < end; at++) {
        const struct token *token = syntax_at(syntax, at);

        if (token_among(token, NOISE) || token->kind == TOKEN_DIRECTIVE)
            continue;
        /* The headers' way to write a default argument that C can live with. */
        if (token_is(token, "__dv") && syntax_is(syntax, at + 1, "(")) {
            char *value = declaration_text(syntax, at + 2, syntax->closers[at + 1]);

            buf_addf(&text, " = %s", value);
            free(value);
            at = syntax->closers[at + 1];
            continue;
        }
        if (text.length && !strchr("([*&<", text.data[text.length - 1]) &&
            !token_among(token, "( ) [ ] , < >"))
            buf_addc(&text, ' ');
        buf_add(&text, token->text, token->length);
    }
    return buf_detach(&text);
}

/* Takes over the three strings. */
static void add(struct header_index *api, char *name, const char *kind, char *declaration,
                char *comment)
{
    *APPEND(api->entries, api->count) = (struct header_entry){name, kind, declaration, comment};
}

static void add_members(struct header_index *api, const struct syntax *syntax, size_t name,
                        bool is_enum)
{
    const struct token *type = syntax_at(syntax, name);
    size_t close = syntax->closers[name + 1];

    for (size_t start = name + 2, end; start < close; start = end + 1) {
        while (syntax_at(syntax, start)->kind == TOKEN_DIRECTIVE)
            start++;
        end = syntax_next_comma(syntax, start, close);

        size_t last = start;
        while (last + 1 < end && !syntax_is(syntax, last + 1, "[ = ( :"))
            last = syntax_skip(syntax, last);

        const struct token *member = syntax_at(syntax, last);
        if (member->kind != TOKEN_NAME || start >= close)
            continue;
        add(api,
            xasprintf("%.*s.%.*s", (int)type->length, type->text, (int)member->length,
                      member->text),
            "instance", declaration_text(syntax, start, end), comment_for(syntax, start, end));
        if (is_enum)
            add(api, token_text(member), "instance", declaration_text(syntax, start, end),
                comment_for(syntax, start, end));
    }
}

/* `typedef struct NAME {...} ALIAS;` Returns the index of the last token that it has dealt with. */
static size_t add_alias(struct header_index *api, const struct syntax *syntax, size_t name)
{
    size_t alias = syntax->closers[name + 1] + 1;

    if (!is_public(syntax_at(syntax, alias)) || !syntax_is(syntax, alias + 1, ";"))
        return alias - 1;

    char *type = token_text(syntax_at(syntax, name)), *other = token_text(syntax_at(syntax, alias));
    if (!text_equal(type, other))
        add(api, xstrdup(other), "class", xasprintf("typedef %s %s", type, other), NULL);
    free(other);
    free(type);
    return alias + 1;
}

/* Our own headers list errors and attributes as JC_KIND(name, value, ...). */
static void add_listed(struct header_index *api, const struct syntax *syntax, size_t name)
{
    const struct token *value = syntax_at(syntax, name + 2), *text = syntax_at(syntax, name + 4);
    char *word = token_text(syntax_at(syntax, name));
    bool is_described = text->kind == TOKEN_STRING && text->length > 2;

    add(api, word, "instance", xasprintf("%s = %.*s", word, (int)value->length, value->text),
        is_described ? xstrndup(text->text + 1, text->length - 2) : NULL);
}

static void add_macro(struct header_index *api, const struct token *directive)
{
    struct syntax inner = syntax_of(tokens_of_directive(directive));

    if (syntax_is(&inner, 0, "define") && text_starts(syntax_at(&inner, 1)->text, "cuda") &&
        syntax_at(&inner, 2)->kind != TOKEN_NAME) {
        char *value = declaration_text(&inner, 1, inner.tokens.count);

        add(api, token_text(syntax_at(&inner, 1)), "instance", xasprintf("#define %s", value),
            comment_before(&inner, inner.tokens.count, "/**<"));
        free(value);
    }
    syntax_release(&inner);
}

void header_index_read_header(struct header_index *api, const char *text, size_t length)
{
    struct syntax syntax = syntax_of(tokens_read(text, length));
    size_t start = 0;

    for (size_t at = 0; at < syntax.tokens.count; at++) {
        const struct token *token = syntax_at(&syntax, at);
        bool is_named =
            at > start && is_public(token) && !syntax_is(&syntax, at - 1, "= return ::");
        bool is_type = syntax_is(&syntax, start, "struct enum union typedef");

        if (token->kind == TOKEN_DIRECTIVE)
            add_macro(api, token);
        if (is_named && syntax_is(&syntax, at + 1, "(") && !is_type) {
            size_t end = syntax_skip(&syntax, at + 1);

            add(api, token_text(token), "function", declaration_text(&syntax, start, end),
                comment_for(&syntax, start, end));
            at = syntax_is(&syntax, end, "{") ? syntax.closers[end] : end - 1;
        } else if (is_named && is_type && syntax_is(&syntax, at + 1, "{ ;")) {
            bool has_body = syntax_is(&syntax, at + 1, "{");

            add(api, token_text(token), "class",
                declaration_text(
                    &syntax, start + (has_body && syntax_is(&syntax, start, "typedef")), at + 1),
                comment_for(&syntax, start, start));
            if (has_body) {
                add_members(api, &syntax, at,
                            syntax_is(&syntax, start, "enum") ||
                                syntax_is(&syntax, start + 1, "enum"));
                at = add_alias(api, &syntax, at);
            }
        } else if (is_named && at > 1 && text_starts(syntax_at(&syntax, at - 2)->text, "JC_") &&
                   syntax_is(&syntax, at - 1, "(") && syntax_is(&syntax, at + 1, ",")) {
            add_listed(api, &syntax, at);
        }
        if (syntax_is(&syntax, at, "; { }") || syntax_at(&syntax, at)->kind == TOKEN_DIRECTIVE)
            start = at + 1;
    }
    syntax_release(&syntax);
}

static char *trimmed(const char *text)
{
    struct buf result = BUF_INIT;

    buf_adds(&result, text + strspn(text, " "));
    buf_trim_end(&result);
    return buf_detach(&result);
}

static void read_reference_line(struct header_index *api, const char *line)
{
    static const char *const kinds[] = {"function", "instance", "class", "keyword"};
    struct strv fields = STRV_INIT, names = STRV_INIT;

    strv_split(&fields, line, "|");
    if (fields.count == 3)
        strv_split(&names, fields.items[0], " ");
    for (size_t i = 1; i < names.count; i++) {
        for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
            struct buf declaration = BUF_INIT;

            if (!text_equal(kinds[kind], names.items[0]))
                continue;
            buf_adds(&declaration, fields.items[1]);
            buf_replace(&declaration, "@", names.items[i]);
            add(api, xstrdup(names.items[i]), kinds[kind], trimmed(declaration.data),
                trimmed(fields.items[2]));
            buf_release(&declaration);
        }
    }
    strv_release(&names);
    strv_release(&fields);
}

void header_index_read_reference(struct header_index *api, const char *text)
{
    struct strv lines = STRV_INIT;

    strv_split(&lines, text, "\n");
    for (size_t i = 0; i < lines.count; i++)
        if (lines.items[i][0] != '#')
            read_reference_line(api, lines.items[i]);
    strv_release(&lines);
}

static void add_comment_line(const char *line, struct buf *out)
{
    static const char *const markup[][2] = {{"\\brief ", ""},
                                            {"\\param ", "  "},
                                            {"\\return", "Returns:"},
                                            {"\\p ", ""},
                                            {"\\e ", ""},
                                            {"\\b ", ""},
                                            {"\\c ", ""},
                                            {"\\ref ", ""},
                                            {"\\code", ""},
                                            {"\\endcode", ""},
                                            {"\\deprecated", "Deprecated:"},
                                            {"\\note ", "Note: "},
                                            {" ::", " "},
                                            {"(::", "("}};
    struct buf text = BUF_INIT;

    buf_addf(&text, " %s", line);
    for (size_t i = 0; i < COUNT_OF(markup); i++)
        buf_replace(&text, markup[i][0], markup[i][1]);
    buf_trim_end(&text);
    if (text.length || (out->length && !text_ends(out->data, "\n\n")))
        buf_addf(out, "%s\n", text.length ? text.data + 1 : "");
    buf_release(&text);
}

void header_index_add_comment(const char *comment, struct buf *out)
{
    for (const char *at = comment; *at; at += *at == '\n') {
        char *whole = xstrndup(at, strcspn(at, "\n"));
        const char *line = whole + strspn(whole, " \t");

        at += strlen(whole);
        line += *line == '*';
        line += *line == ' ';
        /* Cross-references end the text; the other commands stand for boilerplate kept elsewhere.
         */
        if (text_starts(line, "\\sa"))
            at += strlen(at);
        else if (!text_starts(line, "\\note_") && !text_starts(line, "\\notef") &&
                 !text_starts(line, "\\ingroup"))
            add_comment_line(line, out);
        free(whole);
    }
    buf_trim_end(out);
    buf_addc(out, '\n');
}

void header_index_release(struct header_index *api)
{
    for (size_t i = 0; i < api->count; i++) {
        free(api->entries[i].name);
        free(api->entries[i].declaration);
        free(api->entries[i].comment);
    }
    free(api->entries);
    *api = (struct header_index){0};
}
