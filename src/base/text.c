/* Small questions about C strings. */
#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_COMPARED = 63 };

bool text_equal(const char *left, const char *right)
{
    return left && right && strcmp(left, right) == 0;
}

bool text_starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends(const char *text, const char *suffix)
{
    size_t length = strlen(text), suffix_length = strlen(suffix);

    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

const char *text_after(const char *text, const char *prefix)
{
    return text_starts(text, prefix) ? text + strlen(prefix) : NULL;
}

bool text_among(const char *word, size_t length, const char *words)
{
    /* The parsers ask this of every token, so only words with its first byte are looked at. */
    for (const char *at = words; length && *word && (at = strchr(at, *word)); at++) {
        size_t same = 0;

        if (at > words && at[-1] != ' ')
            continue;
        while (same < length && at[same] == word[same] && at[same] && at[same] != ' ')
            same++;
        if (same == length && (!at[same] || at[same] == ' '))
            return true;
    }
    return false;
}

bool text_is_among(const char *word, const char *words)
{
    return text_among(word, strlen(word), words);
}

bool text_is_name_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || (unsigned char)byte >= 0x80;
}

bool text_has_word(const char *text, const char *word)
{
    for (const char *at = text; *word && (at = strstr(at, word)); at++)
        if ((at == text || !text_is_name_byte(at[-1])) && !text_is_name_byte(at[strlen(word)]))
            return true;
    return false;
}

const char *text_line(const char *text, long long line)
{
    for (; line > 1 && *text; line--) {
        text += strcspn(text, "\n");
        text += *text == '\n';
    }
    return text;
}

const char *text_plural(long long count)
{
    return count == 1 ? "" : "s";
}

static size_t smaller(size_t left, size_t right)
{
    return left < right ? left : right;
}

static bool same_letter(char left, char right)
{
    return tolower((unsigned char)left) == tolower((unsigned char)right);
}

/* Edits between two words, ignoring case; swapping two neighbours counts as one. */
static size_t edit_distance(const char *from, const char *to)
{
    size_t rows = strnlen(from, LONGEST_COMPARED), columns = strnlen(to, LONGEST_COMPARED);
    size_t cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1] = {{0}};

    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (!i || !j) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = smaller(smaller(cost[i - 1][j], cost[i][j - 1]) + 1,
                                 cost[i - 1][j - 1] + !same_letter(from[i - 1], to[j - 1]));
            if (i > 1 && j > 1 && same_letter(from[i - 1], to[j - 2]) &&
                same_letter(from[i - 2], to[j - 1]))
                cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

void nearest_offer(struct nearest *nearest, const char *candidate)
{
    size_t distance = edit_distance(nearest->typed, candidate);

    if (!nearest->best || distance < nearest->distance) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}

bool nearest_is_close(const struct nearest *nearest)
{
    return nearest->best && nearest->distance <= 1 + strlen(nearest->typed) / 4;
}

const char *nearest_hint(struct nearest *nearest)
{
    if (!nearest_is_close(nearest))
        return "";
    snprintf(nearest->hint, sizeof nearest->hint, " Did you mean %.100s?", nearest->best);
    return nearest->hint;
}
