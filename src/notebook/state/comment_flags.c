/* Finds the comments that hold flags, and turns gcc's flags into nvcc's. */
#include "notebook/state/comment_flags.h"

#include "notebook/state/options.h"
#include "source/cell/words.h"
#include "source/cxx/lexer.h"
#include "toolchain/arch.h"
#include "toolchain/shell_safety.h"

#include <stdlib.h>
#include <string.h>

/* They would have the host compiler reject the C++ that nvcc writes for it. */
static const char TOO_STRICT[] = "-Werror -Wpedantic";
static const char FOR_HOST[] = "-pthread -rdynamic -pipe -O -Os -Og -Ofast -g0 -g1 -g2 -g3 -ggdb";

static bool is_for_host(const char *word)
{
    return text_starts(word, "-W") || text_starts(word, "-f") || text_starts(word, "-m");
}

/* C has standards of its own, and nvcc knows neither GNU's dialects nor the drafts' names. */
static bool add_standard(const char *name, struct flags *flags)
{
    static const char *const drafts[][2] = {
        {"98", "03"}, {"0x", "11"}, {"1y", "14"}, {"1z", "17"}, {"2a", "20"}};
    const char *year = strstr(name, "++") ? strstr(name, "++") + 2 : "";

    for (size_t i = 0; i < COUNT_OF(drafts); i++)
        if (text_equal(year, drafts[i][0]))
            year = drafts[i][1];
    if (!text_is_among(year, "03 11 14 17 20"))
        return false;

    char *standard = xasprintf("c++%s", year);
    flags_add(flags, "std", standard);
    free(standard);
    return true;
}

/* Moves `*index` past one flag and its value. False if a cell has no use for it. */
static bool translate(const struct strv *words, size_t *index, struct flags *flags)
{
    const char *word = words->items[*index];
    struct error unused;

    if (text_is_among(word, TOO_STRICT) || text_starts(word, "-Werror=")) {
        ++*index;
        return false;
    }
    if (text_is_among(word, FOR_HOST)) {
        flags_add(flags, "Xcompiler", words->items[(*index)++]);
        return true;
    }
    if (text_after(word, "-std=")) {
        ++*index;
        return add_standard(text_after(word, "-std="), flags);
    }
    if (!flags_parse_one(flags, words, index, &unused))
        return false;
    if (flags->count == 1 && flags->items[0].kind == FLAG_UNKNOWN && is_for_host(word)) {
        const char *for_linker = text_after(word, "-Wl,");

        flags_release(flags);
        flags_add(flags, for_linker ? "Xlinker" : "Xcompiler", for_linker ? for_linker : word);
    }
    for (size_t i = 0; i < flags->count; i++) {
        const struct flag *flag = &flags->items[i];

        if (flag->kind == FLAG_UNKNOWN || !options_flag_suits_cell(flag, &unused))
            return false;
    }
    return true;
}

static void add_line(const char *line, struct flags *flags, struct strv *left_out)
{
    struct strv words = STRV_INIT;
    struct error unused;

    if (!words_split(line, &words, &unused)) {
        strv_release(&words);
        strv_push(left_out, line + strspn(line, " \t"));
    }
    for (size_t index = 0, first = 0; index < words.count; first = index) {
        struct flags one = {0};

        if (translate(&words, &index, &one) && shell_safety_check(&one, &unused))
            flags_extend(flags, &one);
        else
            while (first < index)
                strv_push(left_out, words.items[first++]);
        flags_release(&one);
    }
    strv_release(&words);
}

/* comment = "//%" { blank } ( "cflags" | "ldflags" ) { blank } ":" flags */
static const char *flags_of_comment(const char *comment)
{
    const char *key = text_after(comment, "//%");

    if (!key)
        return NULL;
    key += strspn(key, " \t");

    size_t length = strcspn(key, " \t:\n");
    const char *colon = key + length + strspn(key + length, " \t");
    return *colon == ':' && text_among(key, length, "cflags ldflags CFLAGS LDFLAGS") ? colon + 1
                                                                                     : NULL;
}

/* Between two tokens there are only comments and white space. */
static void read_gap(const char *at, const char *end, bool starts_line, struct flags *flags,
                     struct strv *left_out)
{
    while (at < end) {
        if (text_starts(at, "/*")) {
            const char *closer = strstr(at + 2, "*/");

            at = closer ? closer + 2 : end;
            starts_line = false;
        } else if (text_starts(at, "//")) {
            const char *given = starts_line ? flags_of_comment(at) : NULL;
            char *line = given ? xstrndup(given, strcspn(given, "\n")) : NULL;

            if (line)
                add_line(line, flags, left_out);
            free(line);
            at += strcspn(at, "\n");
        } else {
            starts_line |= *at++ == '\n';
        }
    }
}

static void read_code(const char *code, struct flags *flags, struct strv *left_out)
{
    struct tokens tokens = tokens_read(code, strlen(code));
    const char *at = code;

    for (size_t i = 0; i <= tokens.count; i++) {
        read_gap(at, tokens.items[i].text, i == 0, flags, left_out);
        at = tokens.items[i].text + tokens.items[i].length;
    }
    tokens_release(&tokens);
}

void comment_flags_merge(const char *code, const struct flags *own, struct flags *merged,
                         struct strv *notes)
{
    struct strv left_out = STRV_INIT;
    struct buf list = BUF_INIT;

    if (strstr(code, "//%"))
        read_code(code, merged, &left_out);
    if (arch_is_chosen(own))
        arch_remove(merged);
    flags_extend(merged, own);
    strv_join(&left_out, " ", &list);
    if (left_out.count)
        strv_pushf(notes,
                   "a cell is built as CUDA C++, without this part of its //%%cflags: or "
                   "//%%ldflags: comment: %.500s",
                   list.data);
    buf_release(&list);
    strv_release(&left_out);
}
