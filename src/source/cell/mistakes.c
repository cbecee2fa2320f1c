/* Recognises cells that are not the CUDA C++ that their writer meant them to be. */
#include "source/cell/mistakes.h"

#include "base/strv.h"
#include "base/text.h"
#include "source/cell/characters.h"
#include "source/cxx/lexer.h"

#include <stdlib.h>
#include <string.h>

#define CODE_OPENERS                                                                               \
    "#include #define #pragma __global__ __device__ __host__ auto const constexpr double float "   \
    "for "                                                                                         \
    "int namespace printf static struct template typedef using void"
#define COMMON_PROGRAMS                                                                            \
    "nvcc nvidia-smi nvprof ncu nsys compute-sanitizer cuda-memcheck make cmake gcc g++ git apt "  \
    "apt-get sudo wget curl cat echo mkdir rm cp mv lscpu python python3"

/* A // or a directive takes the rest of its line, and here that holds the end of a program. */
static bool swallows_program(const char *line)
{
    const char *comment = strstr(line, "//"), *include = strstr(line, "#include");
    const char *lost = include && (!comment || include < comment) ? include : comment;
    const char *main = strstr(line, "main(") ? strstr(line, "main(") : strstr(line, "main (");

    return lost && main && strchr(lost, ';') && strchr(lost, '}') && strchr(main, '{') &&
           (include || strstr(line, "__global__") || strchr(lost, ';') != strrchr(lost, ';') ||
            main < lost);
}

static bool has_whole_main(const char *code)
{
    struct tokens tokens = tokens_read(code, strlen(code));
    bool whole = false;

    for (size_t i = 0; i < tokens.count && !whole; i++) {
        if (token_is(&tokens.items[i], "main") && token_is(&tokens.items[i + 1], "(")) {
            size_t body = tokens_closer(&tokens, i + 1) + 1;

            whole = body < tokens.count && tokens_closer(&tokens, body) < tokens.count;
            break;
        }
    }
    tokens_release(&tokens);
    return whole;
}

int mistakes_lost_line_breaks(const char *code)
{
    int number = 1, found = 0;

    for (const char *at = code; *at && !found; at += *at == '\n', number++) {
        char *line = xstrndup(at, strcspn(at, "\n"));

        found = swallows_program(line) ? number : 0;
        at += strlen(line);
        free(line);
    }
    return found && !has_whole_main(code) ? found : 0;
}

bool mistakes_is_code_not_options(const char *line)
{
    bool ends_like_code = (text_ends(line, ";") || text_ends(line, "}")) && !strpbrk(line, "$#/");

    if (mistakes_lost_line_breaks(line))
        return false;
    if (ends_like_code && line[0] != '-')
        return true;
    while (line[0] == '-' && !text_starts(line, "-- ") && line[strcspn(line, " \"'")] == ' ')
        line += strcspn(line, " ") + 1;

    size_t length = strcspn(line, " (<\"");
    return text_among(line, length, CODE_OPENERS) && line[length] && strpbrk(line, "#;({");
}

/* `line` stands where a statement could begin. */
static bool explain_command(const char *line, bool is_first, struct buf *out)
{
    int length = (int)strcspn(line, " ");
    const char *rest = line + length + strspn(line + length, " ");

    if (text_starts(line, "%%"))
        buf_addf(out,
                 "%.*s is a cell magic, which has to come before any code. Move it to the top, or "
                 "start a new cell with it.",
                 length, line);
    else if (line[0] == '%' || (line[0] == '!' && !text_ends(line, ";")))
        buf_addf(out,
                 "%.*s is not C++. Magics and ! lines have to come before a cell's code; to run "
                 "one after it, give it a cell of its own.",
                 length, line);
    else if (!strpbrk(line, ";({") && *rest != '=' &&
             (text_starts(line, "./") ||
              (text_among(line, (size_t)length, COMMON_PROGRAMS) && (is_first || *rest))))
        buf_addf(out, "this is a shell command, not C++. Write it as !%.200s%s", line,
                 is_first ? "" : " in a cell of its own");
    else
        return false;
    return true;
}

int mistakes_stray_command(const char *code, struct buf *out)
{
    struct tokens tokens = tokens_read(code, strlen(code));
    int found = 0;

    for (const struct token *token = tokens.items; token->kind != TOKEN_END && !found; token++) {
        bool is_first = token == tokens.items;
        struct buf line = BUF_INIT;

        if (!is_first && (token[-1].line == token->line ||
                          !(token[-1].kind == TOKEN_DIRECTIVE || token_among(token - 1, "; { }"))))
            continue;
        buf_add(&line, token->text, strcspn(token->text, "\n"));
        buf_trim_end(&line);
        found = explain_command(line.data, is_first, out) ? token->line : 0;
        buf_release(&line);
    }
    tokens_release(&tokens);
    return found;
}

static bool is_python_line(const char *line)
{
    size_t first = strcspn(line, " (:");

    if (text_among(line, first, "import print"))
        return true;
    if (text_among(line, first, "def class for while if elif with try") && text_ends(line, ":"))
        return true;
    return (text_starts(line, "from ") && strstr(line, " import ")) || text_starts(line, "plt.") ||
           strstr(line, "= np.") || strstr(line, "= pd.") || strstr(line, "torch.");
}

bool mistakes_is_python(const char *code)
{
    struct strv lines = STRV_INIT;
    int python = 0, cpp = 0;

    strv_split(&lines, code, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        struct buf line = BUF_INIT;

        buf_adds(&line, lines.items[i] + strspn(lines.items[i], " \t"));
        buf_trim_end(&line);
        if (text_ends(line.data, ";") || text_starts(line.data, "#include"))
            cpp++;
        else
            python += is_python_line(line.data);
        buf_release(&line);
    }
    /* PyCUDA and CuPy cells hold C++ in triple quotes, but still open with an import. */
    bool embeds_code = strstr(code, "\"\"\"") || strstr(code, "'''");
    strv_release(&lines);
    return python > (embeds_code ? 0 : cpp);
}

static int find_lookalike(const struct tokens *tokens, struct buf *out)
{
    int line = 0;

    for (const struct token *token = tokens->items; token->kind != TOKEN_END && !line; token++) {
        if (token->kind == TOKEN_DIRECTIVE) {
            struct tokens inner = tokens_of_directive(token);

            line = find_lookalike(&inner, out);
            tokens_release(&inner);
            continue;
        }
        /* "text” never closes, so its second quote is inside the literal. */
        bool is_open = token->kind == TOKEN_STRING && token->text[token->length - 1] != '"';
        if ((token->kind == TOKEN_NAME || is_open || token->text[0] == '\033') &&
            characters_name_lookalike(token->text, token->length, out))
            line = token->line;
    }
    return line;
}

int mistakes_lookalike(const char *code, struct buf *out)
{
    struct tokens tokens = tokens_read(code, strlen(code));
    int line = find_lookalike(&tokens, out);

    tokens_release(&tokens);
    return line;
}
