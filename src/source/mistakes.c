/* Recognises cells that are not the CUDA C++ that their writer meant them to be. */
#include "source/mistakes.h"

#include "base/strv.h"
#include "base/text.h"
#include "source/characters.h"
#include "source/lexer.h"

#include <stdlib.h>
#include <string.h>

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
        if ((token->kind == TOKEN_NAME || is_open) &&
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
