/* Splits a script into commands as a shell would, and changes only those that name the plugin. */
#include "source/cell/plugin_install.h"

#include "base/files.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define KEYWORDS "if then elif else while until do ! { time"
#define OPTIONS_WITH_PACKAGE "-e --editable -r --requirement"
#define OPTIONS_WITH_VALUE                                                                         \
    "-i --index-url --extra-index-url -f --find-links -t --target --prefix --root --cache-dir "    \
    "--trusted-host --proxy --progress-bar --upgrade-strategy --timeout --retries"

static const char SEPARATORS[] = ";|&()\n";

struct word {
    const char *start, *end;
    char *text;
    bool is_dropped;
};

struct command {
    struct word *words;
    size_t count;
};

static const char *past_blanks(const char *at)
{
    while (*at == ' ' || *at == '\t' || text_starts(at, "\\\n"))
        at += *at == '\\' ? 2 : 1;
    return at;
}

/* The & of 2>&1 and &>file belongs to the word. */
static bool ends_word(const char *start, const char *at)
{
    if (*at == '&')
        return at[1] != '>' && !(at > start && strchr("<>", at[-1]));
    return !*at || strchr(SEPARATORS, *at) || past_blanks(at) != at;
}

static const char *end_of_word(const char *start)
{
    const char *at = start;

    for (char quote = '\0'; *at && (quote || !ends_word(start, at)); at++) {
        if (*at == '\\' && quote != '\'' && at[1])
            at++;
        else if (*at == quote)
            quote = '\0';
        else if (!quote && strchr("\"'`", *at))
            quote = *at;
    }
    return at;
}

/* Returns where it ends: at a separator, or at the end of the script. */
static const char *read_command(const char *at, struct command *command)
{
    for (at = past_blanks(at); !ends_word(at, at); at = past_blanks(at)) {
        if (*at == '#')
            return at + strcspn(at, "\n");

        const char *end = end_of_word(at);
        *APPEND(command->words, command->count) =
            (struct word){at, end, xstrndup(at, (size_t)(end - at)), false};
        at = end;
    }
    return at;
}

static bool names_plugin(const char *word)
{
    return strcasestr(word, "nvcc4jupyter") || strcasestr(word, "nvcc_plugin") ||
           strcasestr(word, "nvcc-plugin") || strcasestr(word, "nvcc4colab");
}

static bool is_redirection(const char *word)
{
    word += strspn(word, "0123456789&");
    return *word == '<' || *word == '>';
}

/* The index of the word after "install", or 0 if this is not pip installing. */
static size_t find_packages(const struct command *command)
{
    bool is_pip = false;

    for (size_t i = 0; i < command->count; i++) {
        const char *word = command->words[i].text;

        if (text_is_among(word, "echo printf"))
            return 0;
        if (is_pip && text_equal(word, "install"))
            return i + 1;
        is_pip |= text_starts(path_name(word), "pip");
    }
    return 0;
}

/* Marks the plugin's words, or all if it is the only package. Returns whether any were marked. */
static bool drop_plugin(struct command *command)
{
    bool has_plugin = false, has_more = false;
    size_t first = 0;

    for (size_t i = find_packages(command); i && i < command->count; i++) {
        struct word *word = &command->words[i];

        if (is_redirection(word->text)) {
            i += text_ends(word->text, ">") || text_ends(word->text, "<");
        } else if (text_is_among(word->text, OPTIONS_WITH_VALUE)) {
            i++;
        } else if (names_plugin(word->text)) {
            has_plugin = word->is_dropped = true;
            word[-1].is_dropped |= text_is_among(word[-1].text, OPTIONS_WITH_PACKAGE);
        } else {
            has_more |= word->text[0] != '-';
        }
    }
    if (!has_plugin || has_more)
        return has_plugin;
    while (text_is_among(command->words[first].text, KEYWORDS))
        first++;
    for (size_t i = first; i < command->count; i++)
        command->words[i].is_dropped = true;
    xreplace(&command->words[first].text, "true");
    command->words[first].is_dropped = false;
    return true;
}

static void add_command(const struct command *command, const char *at, const char *end,
                        struct buf *out)
{
    for (size_t i = 0; i < command->count; i++) {
        const struct word *word = &command->words[i];

        if (!word->is_dropped || memchr(at, '\n', (size_t)(word->start - at)))
            buf_add(out, at, (size_t)(word->start - at));
        if (!word->is_dropped)
            buf_adds(out, word->text);
        at = word->end;
    }
    buf_add(out, at, (size_t)(end - at));
}

/* here-document = "<<" [ "-" ] { blank } delimiter, which may be in quotes */
static void note_here_documents(const struct command *command, struct strv *delimiters)
{
    for (size_t i = 0; i < command->count; i++) {
        const char *word = command->words[i].text, *at = word + strcspn(word, "<\"'");

        if (!text_starts(at, "<<") || at[2] == '<')
            continue;
        at += at[2] == '-' ? 3 : 2;
        if (!*at && i + 1 < command->count)
            at = command->words[i + 1].text;
        at += strspn(at, "\"'\\");
        strv_take(delimiters, xstrndup(at, strcspn(at, "\"'<>")));
    }
}

/* A << whose delimiter never comes is a shift, as in $((1 << 20)). */
static const char *past_here_document(const char *start, const char *delimiter)
{
    for (const char *at = start; *at;) {
        const char *rest = text_after(at + strspn(at, "\t"), delimiter);

        at += strcspn(at, "\n");
        if (rest == at)
            return at + (*at == '\n');
        at += *at == '\n';
    }
    return start;
}

char *plugin_install_remove(const char *script)
{
    struct strv delimiters = STRV_INIT;
    struct buf rest = BUF_INIT;
    bool found = false;

    for (const char *at = script; *at;) {
        struct command command = {0};
        const char *end = read_command(at, &command), *next = end + (*end != '\0');

        note_here_documents(&command, &delimiters);
        for (size_t i = 0; *end == '\n' && i < delimiters.count; i++)
            next = past_here_document(next, delimiters.items[i]);
        if (*end == '\n')
            strv_release(&delimiters);
        found |= drop_plugin(&command);
        add_command(&command, at, next, &rest);
        at = next;
        for (size_t i = 0; i < command.count; i++)
            free(command.words[i].text);
        free(command.words);
    }
    strv_release(&delimiters);
    if (!found)
        buf_release(&rest);
    return rest.data;
}
