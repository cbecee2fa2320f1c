/* Preprocessed text as tokens, copied out with edits that move no other token's line or column. */
#include "device/cpu/rewrite/token_editor.h"

#include <stdlib.h>
#include <string.h>

/* The compiler stops counting columns well before this, and padding must not grow without end. */
enum { WIDEST_PADDING = 1024 };

/* marker = "#" number string { flag } */
static void read_marker(struct token_editor *text, const struct token *directive, size_t next_token)
{
    struct tokens words = tokens_of_directive(directive);

    if (words.items[0].kind == TOKEN_NUMBER && words.items[1].kind == TOKEN_STRING) {
        struct line_marker *marker = APPEND(text->markers, text->marker_count);

        marker->first_token = next_token;
        marker->text_line = directive->line + 1;
        marker->line = (int)strtol(words.items[0].text, NULL, 10);
        marker->file = words.items[1].text;
        marker->file_length = words.items[1].length;
        for (size_t i = 2; i < words.count; i++)
            marker->is_system |= token_is(&words.items[i], "3");
    }
    tokens_release(&words);
}

/* The preprocessor spells a name's non-ASCII letters as \U0000XXXX, which the lexer splits. */
static bool continues_name(const struct token *last, const struct token *next)
{
    bool is_name = last->kind == TOKEN_NAME || token_is(last, "\\");

    return is_name && last->text + last->length == next->text &&
           (next->kind == TOKEN_NAME || token_is(next, "\\"));
}

void token_editor_open(struct token_editor *text, const char *source, size_t length)
{
    struct tokens tokens = tokens_read(source, length);
    struct token *items = tokens.items;
    size_t kept = 0;

    *text = (struct token_editor){.start = source, .copied = source};
    *APPEND(text->markers, text->marker_count) = (struct line_marker){0, 1, 1, "\"\"", 2, false};
    for (size_t i = 0; i <= tokens.count; i++) {
        if (items[i].kind == TOKEN_DIRECTIVE) {
            read_marker(text, &items[i], kept);
        } else if (kept > 0 && continues_name(&items[kept - 1], &items[i])) {
            items[kept - 1].kind = TOKEN_NAME;
            items[kept - 1].length += items[i].length;
        } else {
            items[kept++] = items[i];
        }
    }
    tokens.count = kept - 1;
    text->syntax = syntax_of(tokens);
}

void token_editor_release(struct token_editor *text)
{
    syntax_release(&text->syntax);
    free(text->markers);
    buf_release(&text->out);
}

static const struct line_marker *marker_of(const struct token_editor *text, size_t index)
{
    size_t low = 0, high = text->marker_count;

    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;

        if (text->markers[middle].first_token <= index)
            low = middle;
        else
            high = middle;
    }
    return &text->markers[low];
}

bool token_editor_is_system(const struct token_editor *text, size_t index)
{
    return marker_of(text, index)->is_system;
}

int token_editor_line(const struct token_editor *text, size_t index)
{
    const struct line_marker *marker = marker_of(text, index);

    return marker->line + text->syntax.tokens.items[index].line - marker->text_line;
}

void token_editor_spell_file(const struct token_editor *text, size_t index, struct buf *out)
{
    const struct line_marker *marker = marker_of(text, index);

    buf_add(out, marker->file, marker->file_length);
}

char *token_editor_file(const struct token_editor *text, size_t index)
{
    const struct line_marker *marker = marker_of(text, index);
    struct buf name = BUF_INIT;

    for (size_t i = 1; i + 1 < marker->file_length; i++) {
        i += marker->file[i] == '\\';
        buf_addc(&name, marker->file[i]);
    }
    return buf_detach(&name);
}

static void copy_to(struct token_editor *text, const char *end)
{
    if (end <= text->copied)
        return;
    buf_add(&text->out, text->copied, (size_t)(end - text->copied));
    text->copied = end;
}

void token_editor_copy_before(struct token_editor *text, size_t index)
{
    copy_to(text, text->syntax.tokens.items[index].text);
}

void token_editor_copy_through(struct token_editor *text, size_t index)
{
    copy_to(text, text->syntax.tokens.items[index].text + text->syntax.tokens.items[index].length);
}

static void resume(struct token_editor *text, size_t index, const char *at)
{
    const struct line_marker *marker = marker_of(text, index);
    int column = 0;

    while (at - column > text->start && at[-column - 1] != '\n' && column < WIDEST_PADDING)
        column++;
    buf_addf(&text->out, "\n# %d %.*s%s\n%*s", token_editor_line(text, index),
             (int)marker->file_length, marker->file, marker->is_system ? " 3" : "", column, "");
    text->copied = at;
}

void token_editor_resume_at(struct token_editor *text, size_t index)
{
    resume(text, index, text->syntax.tokens.items[index].text);
}

void token_editor_resume_after(struct token_editor *text, size_t index)
{
    resume(text, index,
           text->syntax.tokens.items[index].text + text->syntax.tokens.items[index].length);
}

void token_editor_replace(struct token_editor *text, size_t first, size_t last,
                          const char *replacement)
{
    const struct token *token = &text->syntax.tokens.items[first];

    token_editor_copy_before(text, first);
    if (first == last && strlen(replacement) <= token->length) {
        buf_addf(&text->out, "%-*s", (int)token->length, replacement);
        text->copied += token->length;
        return;
    }
    buf_adds(&text->out, replacement);
    token_editor_resume_after(text, last);
}

void token_editor_insert_before(struct token_editor *text, size_t index, const char *insertion)
{
    token_editor_copy_before(text, index);
    buf_adds(&text->out, insertion);
    token_editor_resume_at(text, index);
}

void token_editor_spell(const struct token_editor *text, size_t first, size_t end, struct buf *out)
{
    for (const struct token *token = &text->syntax.tokens.items[first]; first < end;
         first++, token++) {
        buf_add(out, token->text, token->length);
        /* An operator such as >> is two tokens, which must stay together. */
        if (first + 1 < end && token->text + token->length != token[1].text)
            buf_addc(out, ' ');
    }
}
