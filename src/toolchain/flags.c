/* An nvcc command line, parsed. */
#include "toolchain/flags.h"

#include "base/files.h"
#include "toolchain/flag_table.h"

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPTIONS_FILES = 64 };

static const char *long_name_of(const struct known_option *option)
{
    return option->long_name ? option->long_name : option->name;
}

static const struct known_option *look_up(const char *name, size_t length, bool is_long)
{
    for (size_t i = 0; i < flag_table_count; i++) {
        const struct known_option *option = &flag_table[i];

        if (text_among(name, length, is_long ? long_name_of(option) : option->name))
            return option;
    }
    return NULL;
}

static void append(struct flags *flags, enum flag_kind kind, const char *name, const char *value)
{
    *APPEND(flags->items, flags->count) = (struct flag){kind, name, value ? xstrdup(value) : NULL};
}

void flags_add(struct flags *flags, const char *name, const char *value)
{
    const struct known_option *option = look_up(name, strlen(name), false);

    assert(option);
    if (option->rule != REPEATABLE)
        flags_remove(flags, option->name);
    append(flags, FLAG_OPTION, option->name, value);
}

void flags_add_input(struct flags *flags, const char *path)
{
    append(flags, FLAG_INPUT, NULL, path);
}

/* Some one-letter options take their value with nothing between: -O2, -lm, -t4. */
static bool has_attached_value(const char *name)
{
    return strchr("DUILlO", name[0]) || (name[0] == 't' && isdigit((unsigned char)name[1]));
}

void flags_split_text(const char *text, bool keeps_quoting, struct strv *words)
{
    struct buf word = BUF_INIT;
    bool in_quotes = false;

    for (const char *at = text; *at; at++) {
        if (isspace((unsigned char)*at) && !in_quotes) {
            if (word.data)
                strv_take(words, buf_detach(&word));
            continue;
        }
        buf_add(&word, at, keeps_quoting || !strchr("\\\"", *at));
        if (*at == '"')
            in_quotes = !in_quotes;
        else if (*at == '\\' && at[1] && (*++at != '"' || keeps_quoting))
            buf_addc(&word, *at);
    }
    if (word.data)
        strv_take(words, buf_detach(&word));
}

static bool parse_one(struct flags *flags, const struct strv *words, size_t *index,
                      size_t *files_read, struct error *err);

static bool parse_file(struct flags *flags, const char *path, size_t *files_read, struct error *err)
{
    struct buf text = BUF_INIT;
    struct strv words = STRV_INIT;
    bool ok = true;

    if (++*files_read > MOST_OPTIONS_FILES)
        return error_set(err, "Too many options files. Does %.200s name itself?", path);
    if (!file_read(path, &text))
        ok = error_set(err, "Cannot read the options file %.200s: %s", path, strerror(errno));
    flags_split_text(buf_text(&text), false, &words);
    for (size_t index = 0; ok && index < words.count;)
        ok = parse_one(flags, &words, &index, files_read, err);
    strv_release(&words);
    buf_release(&text);
    return ok;
}

static bool parse_files(struct flags *flags, const char *list, size_t *files_read,
                        struct error *err)
{
    struct strv paths = STRV_INIT;
    bool ok = true;

    strv_split(&paths, list, ",");
    for (size_t i = 0; ok && i < paths.count; i++)
        ok = parse_file(flags, paths.items[i], files_read, err);
    strv_release(&paths);
    return ok;
}

/* flag = input | dashes name [ "=" value | value-word ] | "-" letter value */
static bool parse_one(struct flags *flags, const struct strv *words, size_t *index,
                      size_t *files_read, struct error *err)
{
    const char *word = words->items[(*index)++];

    if (word[0] != '-' || !word[1]) {
        flags_add_input(flags, word);
        return true;
    }

    bool is_long = word[1] == '-';
    const char *name = word + 1 + is_long;
    size_t length = strcspn(name, "=");
    const struct known_option *option = look_up(name, length, is_long);
    const char *value = name[length] ? name + length + 1 : NULL;

    if (!option && !is_long && has_attached_value(name)) {
        option = look_up(name, 1, false);
        value = name + 1;
    }
    if (!option || (option->rule == SWITCH && value)) {
        append(flags, FLAG_UNKNOWN, NULL, word);
        return true;
    }
    if (option->rule != SWITCH && !value && *index < words->count)
        value = words->items[(*index)++];
    /* A makefile's -Xcompiler "$(CFLAGS)" often comes to this. */
    if (option->name[0] == 'X' && text_equal(value, ""))
        return true;
    if (option->rule != SWITCH && (!value || !*value))
        return error_set(err, "%s needs a value.", word);
    if (text_equal(option->name, "optf"))
        return parse_files(flags, value, files_read, err);
    flags_add(flags, option->name, value);
    return true;
}

bool flags_parse_one(struct flags *flags, const struct strv *words, size_t *index,
                     struct error *err)
{
    size_t files_read = 0;

    return parse_one(flags, words, index, &files_read, err);
}

bool flags_parse(struct flags *flags, const struct strv *words, struct error *err)
{
    for (size_t index = 0; index < words->count;)
        if (!flags_parse_one(flags, words, &index, err))
            return false;
    return true;
}

void flags_extend(struct flags *flags, const struct flags *more)
{
    for (size_t i = 0; i < more->count; i++) {
        const struct flag *flag = &more->items[i];

        if (flag->kind == FLAG_OPTION)
            flags_add(flags, flag->name, flag->value);
        else
            append(flags, flag->kind, NULL, flag->value);
    }
}

bool flag_is(const struct flag *flag, const char *name)
{
    return text_equal(flag->name, name);
}

void flags_remove(struct flags *flags, const char *name)
{
    size_t kept = 0;

    for (size_t i = 0; i < flags->count; i++) {
        if (flag_is(&flags->items[i], name))
            free(flags->items[i].value);
        else
            flags->items[kept++] = flags->items[i];
    }
    flags->count = kept;
}

const struct flag *flags_find(const struct flags *flags, const char *name)
{
    for (size_t i = flags->count; i-- > 0;)
        if (flag_is(&flags->items[i], name))
            return &flags->items[i];
    return NULL;
}

const char *flags_value(const struct flags *flags, const char *name)
{
    const struct flag *flag = flags_find(flags, name);

    return flag ? flag->value : NULL;
}

bool flags_forward_unknown(const struct flags *flags)
{
    return flags_find(flags, "forward-unknown-opts") ||
           flags_find(flags, "forward-unknown-to-host-compiler");
}

void flags_to_words(const struct flags *flags, struct strv *words)
{
    for (size_t i = 0; i < flags->count; i++) {
        const struct flag *flag = &flags->items[i];

        if (flag->kind != FLAG_OPTION)
            strv_push(words, flag->value);
        else if (!flag->value)
            strv_pushf(words, "-%s", flag->name);
        else
            strv_pushf(words, "-%s=%s", flag->name, flag->value);
    }
}

void flags_list_spellings(struct strv *spellings)
{
    for (size_t i = 0; i < flag_table_count; i++) {
        char *brief = xasprintf("-%s", flag_table[i].name);

        strv_pushf(spellings, "--%s", long_name_of(&flag_table[i]));
        strv_push_unique(spellings, brief);
        free(brief);
    }
}

void flags_release(struct flags *flags)
{
    for (size_t i = 0; i < flags->count; i++)
        free(flags->items[i].value);
    free(flags->items);
    *flags = (struct flags){0};
}

bool flags_debug_device(const struct flags *flags)
{
    return flags_find(flags, "G") && !flags_find(flags, "dopt");
}
