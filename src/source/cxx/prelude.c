/* Takes a source's prelude off, and reads what the preprocessor made of it. */
#include "source/cxx/prelude.h"

#include "base/json.h"
#include "base/text.h"
#include "source/cxx/includes.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char PREDEFINED[] = "predefined", UNDEFINED[] = "undefined";

static bool is_line_directive(const struct token *token)
{
    return token->kind == TOKEN_DIRECTIVE && text_starts(token->text, "#line ");
}

bool prelude_split(const char *source, const struct strv *own_headers, struct buf *prelude,
                   struct buf *rest)
{
    struct tokens tokens = tokens_read(source, strlen(source));
    const char *copied = source;

    for (const struct token *token = tokens.items;; token++) {
        if (is_line_directive(token))
            continue;

        bool quoted;
        char *header = includes_target(token, &quoted);
        bool belongs = header && !strv_contains(own_headers, header) &&
                       !memchr(token->text, '\n', token->length);

        free(header);
        if (!belongs)
            break;
        buf_addf(prelude, "%.*s\n", (int)token->length, token->text);
        buf_add(rest, copied, (size_t)(token->text - copied));
        copied = token->text + token->length;
    }
    buf_adds(rest, copied);
    /* No list of macros has this one's value. */
    buf_adds(prelude, "__COUNTER__\n");
    tokens_release(&tokens);
    return !strstr(source, "__INCLUDE_LEVEL__") && !strstr(source, "__BASE_FILE__") &&
           !strstr(source, "pop_macro");
}

/* marker = "# " line " " quoted-file [" 1" | " 2"] [" 3" [" 4"]], where 3 marks a system header */
static const char *origin_after(const char *marker)
{
    if (strstr(marker, "\"<built-in>\"") || strstr(marker, "\"<command-line>\""))
        return PREDEFINED;
    return text_ends(marker, " 3 4") ? " 3 4" : text_ends(marker, " 3") ? " 3" : "";
}

static char *macro_name(const char *after_directive)
{
    return xstrndup(after_directive, strcspn(after_directive, " ("));
}

/* Returns whether the line is one that only -dD prints. */
static bool note_origin(const char *line, const char *origin, json_t *origins)
{
    const char *defined = text_after(line, "#define "), *undefined = text_after(line, "#undef ");

    if (!defined && !undefined)
        return false;

    char *name = macro_name(defined ? defined : undefined);
    const char *before = json_get_text(origins, name, NULL);

    if (defined)
        json_object_set_new_nocheck(origins, name, json_string(origin));
    else if (text_equal(before, PREDEFINED))
        json_object_set_new_nocheck(origins, name, json_string(UNDEFINED));
    free(name);
    return true;
}

/* -dD misses what pop_macro restores, so it gives only the origins, and -dM the macros. */
static void read_trace(const char *traced, struct buf *text, json_t *origins, struct buf *macros)
{
    const char *origin = "";
    struct buf line = BUF_INIT;

    for (const char *at = traced; *at; at += *at == '\n') {
        size_t length = strcspn(at, "\n");

        buf_truncate(&line, 0);
        buf_add(&line, at, length);
        at += length;
        if (text_starts(buf_text(&line), "# "))
            origin = origin_after(line.data);
        if (!note_origin(buf_text(&line), origin, origins))
            buf_adds(text, buf_text(&line));
        else if (text_starts(line.data, "#undef ") && origin != PREDEFINED &&
                 text_equal(json_get_text(origins, line.data + strlen("#undef "), ""), UNDEFINED))
            buf_addf(macros, "%s\n", line.data);
        buf_addc(text, '\n');
    }
    buf_release(&line);
}

/* One that pops another through _Pragma would find nothing pushed, so its uses are made to show. */
static void add_definition(const char *line, struct buf *macros)
{
    const char *body = strchr(line + strlen("#define "), ' ');

    if (body && strstr(body, "pop_macro"))
        buf_addf(macros, "%.*s " PRELUDE_POP_MARK "\n", (int)(body - line), line);
    else
        buf_addf(macros, "%s\n", line);
}

/* What a system header's macro expands to is spared warnings, so each keeps its kind of origin. */
static void restore_macros(const char *defined, const json_t *origins, struct buf *macros)
{
    struct strv lines = STRV_INIT;
    const char *previous = NULL;

    strv_split(&lines, defined, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *definition = text_after(lines.items[i], "#define ");
        char *name = definition ? macro_name(definition) : NULL;
        const char *origin = name ? json_get_text(origins, name, PREDEFINED) : PREDEFINED;

        free(name);
        if (text_equal(origin, PREDEFINED))
            continue;
        if (!text_equal(origin, previous))
            buf_addf(macros, "# 1 \"prelude\"%s\n", text_equal(origin, UNDEFINED) ? "" : origin);
        add_definition(lines.items[i], macros);
        previous = origin;
    }
    strv_release(&lines);
}

/* Such a line would pass for a directive. */
static bool has_hash_in_raw_string(const char *text)
{
    for (const char *at = text; (at = strstr(at, "R\"")); at++) {
        size_t delimiter = strcspn(at + 2, "(\"\n ");

        if (at[2 + delimiter] != '(')
            continue;

        char *closer = xasprintf(")%.*s\"", (int)delimiter, at + 2);
        const char *end = strstr(at, closer);
        free(closer);
        if (!end || memmem(at, (size_t)(end - at), "\n#", 2))
            return true;
    }
    return false;
}

bool prelude_digest(const char *traced, const char *defined, struct buf *text, struct buf *macros)
{
    if (has_hash_in_raw_string(traced))
        return false;
    json_t *origins = json_object();

    read_trace(traced, text, origins, macros);
    restore_macros(defined, origins, macros);
    json_decref(origins);

    buf_trim_end(text);
    const char *last_line = strrchr(buf_text(text), '\n');
    if (!last_line || !isdigit((unsigned char)last_line[1]))
        return false;
    for (long count = strtol(last_line + 1, NULL, 10); count > 0; count--)
        buf_adds(macros, "#if __COUNTER__\n#endif\n");
    buf_truncate(text, (size_t)(last_line + 1 - text->data));
    return true;
}

/* Counts the pragmas before `end` that are named `verb` and have the same operand. */
static size_t count_pragmas(const char *text, const char *end, const char *verb,
                            const char *operand)
{
    size_t count = 0, length = strcspn(operand, ")\n") + 1;

    for (const char *at = text; (at = strstr(at, verb)) && at < end; at++)
        count += strncmp(at + strlen(verb), operand, length) == 0;
    return count;
}

bool prelude_is_popped_by(const char *header)
{
    static const char POP[] = "pop_macro";

    for (const char *at = header; (at = strstr(at, POP)); at++) {
        const char *operand = at + strlen(POP);

        if (count_pragmas(header, at, "push_macro", operand) <=
            count_pragmas(header, at, POP, operand))
            return true;
    }
    return false;
}
