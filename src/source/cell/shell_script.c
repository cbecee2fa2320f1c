/* What a shell line of an old notebook is up to. */
#include "source/cell/shell_script.h"

#include "base/files.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define PACKAGE_TOOLS "apt apt-get aptitude apt-fast dpkg yum dnf zypper rpm"
#define PACKAGE_CHANGES                                                                            \
    "install reinstall remove purge autoremove autopurge erase upgrade --purge --remove "          \
    "--install -i -r -P -e -U"
#define COMMAND_PREFIXES "sudo env xargs yes time nohup sh bash eval then do"

static const char WORD_SEPARATORS[] = " \t\"'`()$\\";

/* The word that names the program, past sudo, xargs, their options and any assignments. */
static size_t find_program(const struct strv *words)
{
    size_t at = 0;

    while (at + 1 < words->count &&
           (text_is_among(words->items[at], COMMAND_PREFIXES) || words->items[at][0] == '-' ||
            strchr(words->items[at], '=') || strspn(words->items[at], "0123456789{}") > 0))
        at++;
    return at;
}

/* Up to the first separator outside quotes. */
static size_t command_length(const char *text)
{
    size_t length = strcspn(text, ";|&\n\"'");

    for (const char *close; text[length] == '"' || text[length] == '\'';) {
        close = strchr(text + length + 1, text[length]);
        length = close ? (size_t)(close - text) + 1 : length + 1;
        length += strcspn(text + length, ";|&\n\"'");
    }
    return length;
}

void shell_script_list_programs(const char *script, struct strv *programs)
{
    for (const char *at = script; *at; at += *at != '\0') {
        char *command = xstrndup(at, command_length(at));
        struct strv words = STRV_INIT;

        strv_split(&words, command, WORD_SEPARATORS);
        if (words.count)
            strv_push(programs, words.items[find_program(&words)]);
        /* A here-document holds text, and where that ends is not worked out. */
        at += strstr(command, "<<") ? strlen(at) : strlen(command);
        strv_release(&words);
        free(command);
    }
}

static bool names_cuda_package(const char *word)
{
    static const char *const starts[] = {
        "cuda",       "nvidia",    "libnvidia",   "libcuda",     "libcublas",
        "libcufft",   "libcurand", "libcusolver", "libcusparse", "xserver-xorg-video-nvidia",
        "kmod-nvidia"};
    const char *name = path_name(word + strspn(word, "*^."));

    name += strspn(name, "*^.");
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (strncasecmp(name, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

static bool any_word(const struct strv *words, size_t from, bool (*holds)(const char *word))
{
    for (size_t i = from; i < words->count; i++)
        if (holds(words->items[i]))
            return true;
    return false;
}

static bool changes_packages(const char *word)
{
    return text_is_among(word, PACKAGE_CHANGES);
}

/* The toolkit's own folder or a glob of it, rather than some file inside. */
static bool is_toolkit_folder(const char *word)
{
    const char *rest = text_after(word, "/usr/local/cuda");
    const char *slash = rest ? strchr(rest, '/') : NULL;

    return rest && (!slash || !slash[1] || text_equal(slash, "/*"));
}

/* `line_words` are the whole line's, since a pipe may bring the names from an earlier command. */
static bool endangers(const struct strv *words, const struct strv *line_words, bool is_fed)
{
    size_t at = find_program(words);
    const char *program = path_name(words->items[at]);

    if (text_is_among(program, PACKAGE_TOOLS))
        return any_word(words, at, changes_packages) &&
               any_word(is_fed ? line_words : words, 0, names_cuda_package);
    if (text_is_among(program, "rm unlink mv"))
        return any_word(words, at, is_toolkit_folder);
    if (text_equal(program, "ln"))
        return is_toolkit_folder(words->items[words->count - 1]);
    return text_is_among(program, "cuda-uninstaller nvidia-uninstall ubuntu-drivers") ||
           (names_cuda_package(program) &&
            (text_ends(program, ".run") || text_ends(program, "-run")));
}

bool shell_script_endanger_cuda(const char *line)
{
    struct strv commands = STRV_INIT, line_words = STRV_INIT;
    bool found = false;

    strv_split(&commands, line, ";|&");
    strv_split(&line_words, line, " \t\"'`()$\\;|&");
    for (size_t i = 0; i < commands.count && !found; i++) {
        struct strv words = STRV_INIT;
        const char *command = commands.items[i];

        strv_split(&words, command, WORD_SEPARATORS);
        found = words.count && endangers(&words, &line_words,
                                         strv_contains(&words, "xargs") || strpbrk(command, "`$"));
        strv_release(&words);
    }
    strv_release(&line_words);
    strv_release(&commands);
    return found;
}

static bool starts_content_path(const char *script, const char *at)
{
    const char *rest = text_after(at, "/content");
    bool follows_option = at - script >= 2 && at[-2] == '-' && strchr("ILo", at[-1]);

    return rest && strchr("/ \t\n\"';|&):", *rest) &&
           (at == script || strchr(" \t\n\"'=(<>:;|&,", at[-1]) || follows_option);
}

char *shell_script_redirect_content(const char *script, const char *variable)
{
    struct buf result = BUF_INIT;
    bool found = false;
    char quote = '\0';

    for (const char *at = script; *at;) {
        if (starts_content_path(script, at)) {
            buf_addf(&result,
                     quote == '"' ? "${%s}"
                     : quote      ? "'\"${%s}\"'"
                                  : "\"${%s}\"",
                     variable);
            at += strlen("/content");
            found = true;
            continue;
        }
        size_t length = *at == '\\' && at[1] && quote != '\'' ? 2 : 1;
        if (!quote && *at == '#' && (at == script || strchr(" \t\n", at[-1])))
            length = strcspn(at, "\n");
        else if (*at == quote)
            quote = '\0';
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
        buf_add(&result, at, length);
        at += length;
    }
    if (!found)
        buf_release(&result);
    return result.data;
}
