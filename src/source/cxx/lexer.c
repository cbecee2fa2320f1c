/* CUDA C++ text in, tokens out. */
#include "source/cxx/lexer.h"

#include "base/alloc.h"
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_RAW_DELIMITER = 16 };

struct scanner {
    const char *at;
    const char *end;
    bool unfinished;
};

static char peek(const struct scanner *scan, size_t ahead)
{
    if (ahead < (size_t)(scan->end - scan->at))
        return scan->at[ahead];
    return '\0';
}

static bool accept(struct scanner *scan, const char *text)
{
    size_t length = 0;

    for (; text[length]; length++)
        if (peek(scan, length) != text[length])
            return false;
    scan->at += length;
    return true;
}

static bool at_line_end(const struct scanner *scan)
{
    return scan->at == scan->end || *scan->at == '\n';
}

static bool continuation(struct scanner *scan)
{
    if (*scan->at != '\\' || (!accept(scan, "\\\n") && !accept(scan, "\\\r\n") &&
                              !(scan->at + 1 == scan->end && accept(scan, "\\"))))
        return false;
    scan->unfinished |= scan->at == scan->end;
    return true;
}

static void skip_past(struct scanner *scan, const char *closer, size_t length)
{
    const char *found = memmem(scan->at, (size_t)(scan->end - scan->at), closer, length);

    scan->at = found ? found + length : scan->end;
    scan->unfinished |= !found;
}

static bool comment(struct scanner *scan)
{
    if (*scan->at != '/')
        return false;
    if (accept(scan, "/*")) {
        skip_past(scan, "*/", 2);
        return true;
    }
    if (!accept(scan, "//"))
        return false;
    while (!at_line_end(scan))
        if (!continuation(scan))
            scan->at++;
    return true;
}

/* An unclosed literal ends with its line, so that one stray quote spoils no more than that. */
static enum token_kind quoted(struct scanner *scan)
{
    char quote = *scan->at++;

    while (!at_line_end(scan)) {
        if (continuation(scan))
            continue;
        char byte = *scan->at++;
        if (byte == quote)
            break;
        if (byte == '\\' && !at_line_end(scan))
            scan->at++;
    }
    return quote == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
}

/* raw-string = '"' delimiter "(" anything ")" delimiter '"' */
static enum token_kind raw_string(struct scanner *scan)
{
    char closer[LONGEST_RAW_DELIMITER + 2] = ")";

    for (size_t length = 1; length < sizeof closer; length++) {
        closer[length] = peek(scan, length);
        if (closer[length] == '(') {
            closer[length] = '"';
            scan->at += length + 1;
            skip_past(scan, closer, length + 1);
            return TOKEN_STRING;
        }
    }
    return quoted(scan);
}

/* Most of a header's bytes pass the first test, which spares them a call. */
static bool is_name_byte(char byte)
{
    return (byte >= 'a' && byte <= 'z') || byte == '_' || byte == '$' || text_is_name_byte(byte);
}

static enum token_kind name_or_prefixed_literal(struct scanner *scan)
{
    const char *start = scan->at;

    while (is_name_byte(peek(scan, 0)))
        scan->at++;

    size_t length = (size_t)(scan->at - start);
    char next = peek(scan, 0);
    if (next == '"' && text_among(start, length, "R LR uR UR u8R"))
        return raw_string(scan);
    if ((next == '"' || next == '\'') && text_among(start, length, "L u U u8"))
        return quoted(scan);
    return TOKEN_NAME;
}

static enum token_kind number(struct scanner *scan)
{
    for (scan->at++;; scan->at++) {
        char byte = peek(scan, 0);
        bool exponent_sign = (byte == '+' || byte == '-') && strchr("eEpP", scan->at[-1]);
        bool separator = byte == '\'' && isalnum((unsigned char)peek(scan, 1));

        if (!isalnum((unsigned char)byte) && byte != '_' && byte != '.' && !exponent_sign &&
            !separator)
            return TOKEN_NUMBER;
    }
}

static enum token_kind plain_token(struct scanner *scan)
{
    char byte = *scan->at;

    if (isdigit((unsigned char)byte) || (byte == '.' && isdigit((unsigned char)peek(scan, 1))))
        return number(scan);
    if (is_name_byte(byte))
        return name_or_prefixed_literal(scan);
    if (byte == '"' || byte == '\'')
        return quoted(scan);
    if (!accept(scan, "::") && !accept(scan, "->") && !accept(scan, "..."))
        scan->at++;
    return TOKEN_PUNCTUATION;
}

static enum token_kind directive(struct scanner *scan)
{
    while (!at_line_end(scan))
        if (!continuation(scan) && !comment(scan))
            plain_token(scan);
    return TOKEN_DIRECTIVE;
}

static struct tokens read_all(struct scanner scan, int line, bool directives)
{
    struct tokens tokens = {0};
    const char *counted = scan.at;
    bool line_start = true;

    for (;;) {
        while (scan.at < scan.end) {
            if (isspace((unsigned char)*scan.at))
                line_start |= *scan.at++ == '\n';
            else if (!continuation(&scan) && !comment(&scan))
                break;
        }
        for (; counted < scan.at; counted++)
            line += *counted == '\n';

        struct token *token = APPEND(tokens.items, tokens.count);
        *token = (struct token){TOKEN_END, line, scan.at, 0};
        if (scan.at == scan.end)
            break;
        token->kind =
            directives && line_start && *scan.at == '#' ? directive(&scan) : plain_token(&scan);
        token->length = (size_t)(scan.at - token->text);
        line_start = false;
    }
    tokens.count--;
    tokens.unfinished = scan.unfinished;
    return tokens;
}

struct tokens tokens_read(const char *text, size_t length)
{
    return read_all((struct scanner){text, text + length, false}, 1, true);
}

struct tokens tokens_of_directive(const struct token *directive)
{
    struct scanner scan = {directive->text + 1, directive->text + directive->length, false};

    return read_all(scan, directive->line, false);
}

void tokens_release(struct tokens *tokens)
{
    free(tokens->items);
    *tokens = (struct tokens){0};
}

size_t tokens_closer(const struct tokens *tokens, size_t open)
{
    size_t depth = 0;

    for (size_t i = open; i < tokens->count; i++) {
        const struct token *token = &tokens->items[i];

        if (token->kind != TOKEN_PUNCTUATION)
            continue;
        if (token_among(token, "( [ {"))
            depth++;
        else if (token_among(token, ") ] }") && --depth == 0)
            return i;
    }
    return tokens->count;
}

bool token_among(const struct token *token, const char *words)
{
    return text_among(token->text, token->length, words);
}

bool token_opens_launch(const struct token *token)
{
    return token_is(token, "<") && token_is(token + 1, "<") && token_is(token + 2, "<");
}

char *token_text(const struct token *token)
{
    return xstrndup(token->text, token->length);
}
