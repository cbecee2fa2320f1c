/* Preprocessed text as tokens, copied out with edits that move no other token's line or column. */
#ifndef SOURCE_CPU_TEXT_H
#define SOURCE_CPU_TEXT_H

#include "base/buf.h"
#include "source/lexer.h"

/* A line marker: `# 12 "file" 3`. */
struct cpu_marker {
    size_t first_token; /* the first that it governs */
    int text_line;      /* the line of the text that it numbers */
    int line;
    const char *file; /* with its quotes and escapes */
    size_t file_length;
    bool is_system;
};

struct cpu_text {
    struct tokens tokens; /* without directives, which are copied like white space */
    struct cpu_marker *markers;
    size_t marker_count;
    const char *start;
    const char *copied; /* everything before this is dealt with */
    struct buf out;
};

/* Borrows `source`. */
void cpu_text_open(struct cpu_text *text, const char *source, size_t length);
void cpu_text_release(struct cpu_text *text);

/* Copies what is pending up to the token's start, or up to its end. */
void cpu_text_copy_before(struct cpu_text *text, size_t index);
void cpu_text_copy_through(struct cpu_text *text, size_t index);

/* Goes on copying from the token's start or its end, forwards or backwards, at its own place. */
void cpu_text_resume_at(struct cpu_text *text, size_t index);
void cpu_text_resume_after(struct cpu_text *text, size_t index);

/* Replaces the tokens `first` to `last`, both included. */
void cpu_text_replace(struct cpu_text *text, size_t first, size_t last, const char *replacement);
void cpu_text_insert_before(struct cpu_text *text, size_t index, const char *insertion);

/* Appends the tokens from `first` up to `end` to `out`, on one line. */
void cpu_text_spell(const struct cpu_text *text, size_t first, size_t end, struct buf *out);

bool cpu_text_is_system(const struct cpu_text *text, size_t index);
int cpu_text_line(const struct cpu_text *text, size_t index);
/* The caller frees it. */
char *cpu_text_file(const struct cpu_text *text, size_t index);

#endif
