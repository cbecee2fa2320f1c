/* Preprocessed text as tokens, copied out with edits that move no other token's line or column. */
#ifndef DEVICE_CPU_REWRITE_TOKEN_EDITOR_H
#define DEVICE_CPU_REWRITE_TOKEN_EDITOR_H

#include "base/buf.h"
#include "source/cxx/syntax.h"

/* A line marker: `# 12 "file" 3`. */
struct line_marker {
    size_t first_token; /* the first that it governs */
    int text_line;      /* the line of the text that it numbers */
    int line;
    const char *file; /* with its quotes and escapes */
    size_t file_length;
    bool is_system;
};

struct token_editor {
    struct syntax syntax; /* without directives, which are copied like white space */
    struct line_marker *markers;
    size_t marker_count;
    const char *start;
    const char *copied; /* everything before this is dealt with */
    struct buf out;
};

/* Borrows `source`. */
void token_editor_open(struct token_editor *text, const char *source, size_t length);
void token_editor_release(struct token_editor *text);

/* Copies what is pending up to the token's start, or up to its end. */
void token_editor_copy_before(struct token_editor *text, size_t index);
void token_editor_copy_through(struct token_editor *text, size_t index);

/* Goes on copying from the token's start or its end, forwards or backwards, at its own place. */
void token_editor_resume_at(struct token_editor *text, size_t index);
void token_editor_resume_after(struct token_editor *text, size_t index);

/* Replaces the tokens `first` to `last`, both included. */
void token_editor_replace(struct token_editor *text, size_t first, size_t last,
                          const char *replacement);
void token_editor_insert_before(struct token_editor *text, size_t index, const char *insertion);

/* Appends the tokens from `first` up to `end` to `out`, on one line. */
void token_editor_spell(const struct token_editor *text, size_t first, size_t end, struct buf *out);

bool token_editor_is_system(const struct token_editor *text, size_t index);
int token_editor_line(const struct token_editor *text, size_t index);
/* Appends the name of its file as a string literal. */
void token_editor_spell_file(const struct token_editor *text, size_t index, struct buf *out);
/* The caller frees it. */
char *token_editor_file(const struct token_editor *text, size_t index);

#endif
