/* An nvcc command line, parsed. Knows nvcc's options by name, and leaves their meaning to others.
 */
#ifndef TOOLCHAIN_FLAGS_H
#define TOOLCHAIN_FLAGS_H

#include "base/error.h"
#include "base/strv.h"
#include "base/text.h"

enum flag_kind {
    FLAG_OPTION,
    FLAG_INPUT,   /* a file to compile or link; `value` is its name */
    FLAG_UNKNOWN, /* starts with a dash, but is in no table; `value` is the word */
};

struct flag {
    enum flag_kind kind;
    /* For an option, nvcc's short name without the dash however it was spelt: "D", "Xcompiler". */
    const char *name;
    char *value; /* NULL for an option that takes none; a list such as a,b is left whole */
};

/* A zeroed value is valid and empty. */
struct flags {
    struct flag *items;
    size_t count;
};

/*
 * Splits at white space outside double quotes. nvcc keeps the quotes and backslashes of its
 * environment variables, and drops those of an options file.
 */
void flags_split_text(const char *text, bool keeps_quoting, struct strv *words);

/*
 * Parses the flag that starts at `words->items[*index]` and moves `*index` past it. An
 * --options-file is read at once, and its flags take its place.
 */
bool flags_parse_one(struct flags *flags, const struct strv *words, size_t *index,
                     struct error *err);
bool flags_parse(struct flags *flags, const struct strv *words, struct error *err);

/* `name` must be a known short name. */
void flags_add(struct flags *flags, const char *name, const char *value);
void flags_add_input(struct flags *flags, const char *path);
void flags_extend(struct flags *flags, const struct flags *more);
void flags_remove(struct flags *flags, const char *name);

bool flag_is(const struct flag *flag, const char *name);
/* The last option of that name, or NULL. */
const struct flag *flags_find(const struct flags *flags, const char *name);
/* Its value, or NULL. */
const char *flags_value(const struct flags *flags, const char *name);

/* Whether they ask for each FLAG_UNKNOWN to go to the host compiler. */
bool flags_forward_unknown(const struct flags *flags);

/* Appends the words that give nvcc these flags. */
void flags_to_words(const struct flags *flags, struct strv *words);

/* Appends every spelling of every option, with its dashes. */
void flags_list_spellings(struct strv *spellings);

void flags_release(struct flags *flags);

/* Whether device code is to be unoptimised, for a debugger. */
bool flags_debug_device(const struct flags *flags);

#endif
