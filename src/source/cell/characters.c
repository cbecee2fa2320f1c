/* The characters that come with text pasted from web pages or typed with another keyboard. */
#include "source/cell/characters.h"

#include "base/text.h"
#include "base/utf8.h"
#include "source/cxx/lexer.h"

#include <ctype.h>
#include <string.h>

enum { FULL_WIDTH_FIRST = 0xFF01, FULL_WIDTH_LAST = 0xFF5E };

static const struct {
    uint32_t code;
    const char *name;
    const char *meant;
} lookalikes[] = {
    {0x00B4, "acute accent", "'"},
    {0x00D7, "multiplication sign", "*"},
    {0x2010, "typographic hyphen", "-"},
    {0x2011, "non-breaking hyphen", "-"},
    {0x2013, "en dash", "-"},
    {0x2014, "em dash", "--"},
    {0x2018, "typographic left single quote", "'"},
    {0x2019, "typographic right single quote", "'"},
    {0x201C, "typographic left double quote", "\""},
    {0x201D, "typographic right double quote", "\""},
    {0x201E, "typographic low double quote", "\""},
    {0x2026, "ellipsis", "..."},
    {0x2212, "minus sign", "-"},
    {0x2217, "asterisk operator", "*"},
    {0x2264, "less-than-or-equal sign", "<="},
    {0x2265, "greater-than-or-equal sign", ">="},
    {0x3001, "ideographic comma", ","},
    {0x3002, "ideographic full stop", "."},
    {0x300A, "left double angle bracket", "<"},
    {0x300B, "right double angle bracket", ">"},
    {0x3010, "left lenticular bracket", "["},
    {0x3011, "right lenticular bracket", "]"},
    {0xFF08, "full-width left parenthesis", "("},
    {0xFF09, "full-width right parenthesis", ")"},
    {0xFF0C, "full-width comma", ","},
    {0xFF1A, "full-width colon", ":"},
    {0xFF1B, "full-width semicolon", ";"},
};

char *characters_unify_lines(const char *text)
{
    const char *rest = text_after(text, "\xEF\xBB\xBF");
    struct buf result = BUF_INIT;

    buf_adds(&result, rest ? rest : text);
    buf_replace(&result, "\r\n", "\n");
    buf_replace(&result, "\r", "\n");
    return buf_detach(&result);
}

static bool is_odd_space(uint32_t code)
{
    return code == 0xA0 || (code >= 0x2000 && code <= 0x200A) || code == 0x202F || code == 0x205F ||
           code == 0x3000;
}

static bool is_invisible(uint32_t code)
{
    return code == 0xAD || (code >= 0x200B && code <= 0x200F) || code == 0x2060 || code == 0xFEFF;
}

static void add_with_plain_spaces(struct buf *out, const char *bytes, size_t length)
{
    for (size_t at = 0; at < length;) {
        uint32_t code = 0;
        size_t size = utf8_decode(bytes + at, length - at, &code);

        if (size && is_odd_space(code))
            buf_addc(out, ' ');
        else if (!size || !is_invisible(code))
            buf_add(out, bytes + at, size ? size : 1);
        at += size ? size : 1;
    }
}

char *characters_plain_spaces(const char *text)
{
    struct buf result = BUF_INIT;

    add_with_plain_spaces(&result, text, strlen(text));
    return buf_detach(&result);
}

/* Copies up to the end of the last literal among the tokens, and returns that end. */
static const char *add_up_to_literals(struct buf *out, const char *from,
                                      const struct tokens *tokens)
{
    for (const struct token *token = tokens->items; token->kind != TOKEN_END; token++) {
        if (token->kind == TOKEN_DIRECTIVE) {
            struct tokens inner = tokens_of_directive(token);

            from = add_up_to_literals(out, from, &inner);
            tokens_release(&inner);
        } else if (token->kind == TOKEN_STRING || token->kind == TOKEN_CHARACTER) {
            add_with_plain_spaces(out, from, (size_t)(token->text - from));
            buf_add(out, token->text, token->length);
            from = token->text + token->length;
        }
    }
    return from;
}

char *characters_plain_spaces_in_code(const char *code)
{
    struct tokens tokens = tokens_read(code, strlen(code));
    struct buf result = BUF_INIT;
    const char *rest = add_up_to_literals(&result, code, &tokens);

    add_with_plain_spaces(&result, rest, strlen(rest));
    tokens_release(&tokens);
    return buf_detach(&result);
}

bool characters_name_lookalike(const char *bytes, size_t length, struct buf *out)
{
    for (size_t at = 0; at < length; at++) {
        uint32_t code = 0;
        size_t size = utf8_decode(bytes + at, length - at, &code);
        char plain[2] = {(char)(code - FULL_WIDTH_FIRST + '!'), '\0'};
        const char *name = NULL, *meant = plain;

        if (text_starts(bytes + at, "\033[")) {
            buf_adds(
                out,
                "a terminal's colour code (U+001B, escape) was pasted with the text; delete it.");
            return true;
        }
        if (size < 2)
            continue;
        if (code >= FULL_WIDTH_FIRST && code <= FULL_WIDTH_LAST)
            name = "full-width character";
        for (size_t i = 0; i < COUNT_OF(lookalikes); i++) {
            if (lookalikes[i].code == code) {
                name = lookalikes[i].name;
                meant = lookalikes[i].meant;
            }
        }
        if (name) {
            buf_addf(out, "%.*s (U+%04X, %s) is not the ASCII %s; type that instead.", (int)size,
                     bytes + at, code, name, meant);
            return true;
        }
    }
    return false;
}
