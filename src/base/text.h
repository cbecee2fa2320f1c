/* Small questions about C strings. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>

/* False if either is NULL. */
bool text_equal(const char *left, const char *right);
bool text_starts(const char *text, const char *prefix);
bool text_ends(const char *text, const char *suffix);
/* What follows `prefix`, or NULL if `text` starts otherwise. */
const char *text_after(const char *text, const char *prefix);
/* Whether the `length` bytes at `word` are one of the space-separated `words`. */
bool text_among(const char *word, size_t length, const char *words);
/* The same, for a whole string. */
bool text_is_among(const char *word, const char *words);
/* A letter, digit or underscore, or a byte of a non-ASCII character. */
bool text_is_name_byte(char byte);
/* Whether `word` occurs with no name byte on either side. */
bool text_has_word(const char *text, const char *word);
/* The start of that line, counted from 1; or the end of the text, if it has fewer. */
const char *text_line(const char *text, long long line);
/* "" for one, "s" for any other count. */
const char *text_plural(long long count);

/* Finds the valid spelling closest to what was typed: set `typed`, then offer each candidate. */
struct nearest {
    const char *typed;
    const char *best; /* NULL while no candidate was offered */
    size_t distance;
    char hint[128];
};

void nearest_offer(struct nearest *nearest, const char *candidate);
/* Whether the best candidate is close enough to be a typing slip. */
bool nearest_is_close(const struct nearest *nearest);
/* " Did you mean BEST?" if it is close, or else "". It lasts as long as `nearest`. */
const char *nearest_hint(struct nearest *nearest);

#endif
