/* Reads a cell from the top. Knows how magics are written, but not which exist. */
#include "source/cell/steps.h"

#include "base/buf.h"
#include "base/text.h"
#include "source/cell/characters.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char BLANKS[] = " \t\f\v";
static const char DIRECTIVES[] =
    "include include_next define undef if ifdef ifndef elif else endif "
    "pragma error warning line";

/* Returns the line without the blanks around it, to be freed. */
static char *take_line(struct cursor *cursor)
{
    size_t length = strcspn(cursor->at, "\n");
    char *raw = xstrndup(cursor->at, length), *plain = characters_plain_spaces(raw);
    struct buf line = BUF_INIT;

    buf_adds(&line, plain + strspn(plain, BLANKS));
    buf_trim_end(&line);
    cursor->at += length + (cursor->at[length] == '\n');
    cursor->line++;
    free(plain);
    free(raw);
    return buf_detach(&line);
}

static char *take_continued_line(struct cursor *cursor)
{
    struct buf whole = BUF_INIT;

    for (bool more = true; more;) {
        char *line = take_line(cursor);

        more = text_ends(line, "\\") && *cursor->at;
        buf_addf(&whole, "%.*s%s", (int)(strlen(line) - more), line, more ? " " : "");
        free(line);
    }
    return buf_detach(&whole);
}

static size_t name_length(const char *text)
{
    size_t length = 0;

    while (text_is_name_byte(text[length]))
        length++;
    return length;
}

/* As IPython does, `cd dir` and `pip install x` go without their %; `cd = 1;` is code. */
static bool is_bare_magic(const char *line)
{
    size_t length = name_length(line);
    const char *rest = line + length + strspn(line + length, BLANKS);

    if (!text_among(line, length, "cd pip pip3 ls pwd") || strpbrk(line, ";{"))
        return false;
    return !*rest ||
           (rest > line + length && !strchr("=(<+*,[", *rest) && !text_starts(rest, "- "));
}

static bool is_question(const char *line)
{
    const char *topic = line + strspn(line, "?");
    const char *end = topic + strspn(topic, "%");

    while (text_is_name_byte(*end) || *end == '.' || *end == ':')
        end++;
    return !end[strspn(end, "?")] && (topic > line || *end == '?');
}

static enum step_kind kind_of(const char *line)
{
    if (is_question(line))
        return STEP_HELP;
    if (text_starts(line, "%%"))
        return STEP_CELL_MAGIC;
    if (line[0] == '%' || is_bare_magic(line))
        return STEP_LINE_MAGIC;
    /* `!done;` could only be code, but no program starts so. */
    return line[0] == '!' ? STEP_SHELL : STEP_CODE;
}

static bool is_directive(const char *line)
{
    const char *name = line + 1 + strspn(line + 1, BLANKS);

    return text_among(name, name_length(name), DIRECTIVES);
}

/* "# define the kernel" is a remark before a magic; "# define N 4" and "#define N 4" are code. */
static bool is_surely_directive(const char *line)
{
    return is_directive(line) && (!strchr(BLANKS, line[1]) || strpbrk(line, "<\""));
}

/* Returns false if code follows the comment's end on the same line. */
static bool skip_block_comment(struct cursor *cursor, char **line)
{
    const char *end = strstr(*line + 2, "*/");

    while (!end && *cursor->at) {
        free(*line);
        *line = take_line(cursor);
        end = strstr(*line, "*/");
    }
    return end && !end[2];
}

/* Moves to the next line that does something. `code` is where code would start, if that is code. */
static enum step_kind skip_remarks(struct cursor *cursor, struct cursor *code)
{
    bool directive_seen = false;

    for (*code = *cursor; *cursor->at;) {
        struct cursor start = *cursor;
        char *line = take_line(cursor);
        bool is_remark = !line[0] || text_starts(line, "//");
        enum step_kind kind = kind_of(line);

        if (line[0] == '#' && !is_surely_directive(line)) {
            is_remark = true;
            directive_seen |= is_directive(line);
            if (!directive_seen)
                *code = *cursor;
        } else if (text_starts(line, "/*")) {
            is_remark = skip_block_comment(cursor, &line);
        }
        free(line);
        if (!is_remark) {
            *cursor = start;
            return kind;
        }
    }
    /* A cell of comments is code too: a whole program may be hiding behind one. */
    return code->at[strspn(code->at, " \t\n")] ? STEP_CODE : STEP_END;
}

/* magic = { "%" } { blank } name { blank } arguments */
static void read_magic(const char *line, struct step *step)
{
    line += strspn(line, "%");
    line += strspn(line, BLANKS);

    size_t length = strcspn(line, BLANKS);
    step->name = xstrndup(line, length);
    for (char *at = step->name; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    step->arguments = xstrdup(line + length + strspn(line + length, BLANKS));
}

struct step steps_next(struct cursor *cursor)
{
    struct cursor code;
    struct step step = {.kind = skip_remarks(cursor, &code)};

    if (step.kind == STEP_CODE)
        *cursor = code;
    step.line = cursor->line;
    if (step.kind == STEP_CODE || step.kind == STEP_END)
        return step;

    char *line = take_continued_line(cursor);
    if (step.kind == STEP_SHELL) {
        step.arguments = xstrdup(line + strspn(line, "! \t"));
    } else if (step.kind == STEP_HELP) {
        const char *topic = line + strspn(line, "?");

        step.arguments = xstrndup(topic, strcspn(topic, "?"));
    } else {
        read_magic(line, &step);
    }
    free(line);
    return step;
}

void steps_skip_to_code(struct cursor *cursor)
{
    for (bool more = true; more;) {
        struct step step = steps_next(cursor);

        more = step.kind != STEP_CODE && step.kind != STEP_END;
        step_release(&step);
    }
}

void step_release(struct step *step)
{
    free(step->name);
    free(step->arguments);
    *step = (struct step){0};
}
