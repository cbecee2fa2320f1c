/* Makes the host compiler's messages be about the user's code, and not about the CPU device's. */
#include "device/cpu/messages.h"

#include "base/files.h"
#include "base/installed.h"
#include "device/cpu/assembly/join.h"
#include "device/cpu/libraries.h"
#include "device/cpu/unsupported.h"
#include "toolchain/library_header.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* One error, warning or note, with the lines that lead up to it and the source quoted under it. */
struct diagnostic {
    char **context;
    size_t context_count;
    const char *line;
    const char *verdict; /* within the line: ": error: ..." */
    char **quoted;
    size_t quoted_count;
};

static const char *verdict_in(const char *line)
{
    static const char *const verdicts[] = {": error: ",
                                           ": fatal error: ",
                                           ": warning: ",
                                           ": note: ",
                                           ": internal compiler error: ",
                                           ": sorry, unimplemented: "};
    const char *first = NULL;

    for (size_t i = 0; line[0] != ' ' && i < COUNT_OF(verdicts); i++) {
        const char *found = strstr(line, verdicts[i]);

        if (found && (!first || found < first))
            first = found;
    }
    return first;
}

/* quoted = { " " | digit | "+" } "|" source */
static bool is_quoted_source(const char *line)
{
    return line[strspn(line, " 0123456789+.")] == '|';
}

/* Reads the diagnostic that starts at `*next`. Its `line` is NULL if only other lines are left. */
static struct diagnostic read_diagnostic(const struct strv *lines, size_t *next)
{
    struct diagnostic diagnostic = {.context = &lines->items[*next]};

    for (; *next < lines->count && !diagnostic.line; ++*next) {
        diagnostic.verdict = verdict_in(lines->items[*next]);
        if (diagnostic.verdict)
            diagnostic.line = lines->items[*next];
        else
            diagnostic.context_count++;
    }
    diagnostic.quoted = &lines->items[*next];
    for (; *next < lines->count && is_quoted_source(lines->items[*next]); ++*next)
        diagnostic.quoted_count++;
    return diagnostic;
}

static bool is_error(const struct diagnostic *diagnostic)
{
    return !text_starts(diagnostic->verdict, ": warning") &&
           !text_starts(diagnostic->verdict, ": note");
}

static bool is_in_library(const char *place)
{
    return library_header_is_at(place) || place[0] == '<';
}

/* The innermost "FILE:LINE" of the user's that the context names, or NULL. The caller frees it. */
static char *place_in_context(const struct diagnostic *diagnostic)
{
    for (size_t i = 0; i < diagnostic->context_count; i++) {
        const char *line = diagnostic->context[i], *place = line + strspn(line, " ");
        const char *required = strstr(line, ":   required ");

        if (required && !is_in_library(line))
            return xstrndup(line, (size_t)(required - line));
        place = text_after(place, text_starts(place, "In") ? "In file included from " : "from ");
        if (place && *place && !is_in_library(place))
            return xstrndup(place, strlen(place) - 1);
    }
    return NULL;
}

static bool comes_through(const struct diagnostic *diagnostic, const char *text)
{
    for (size_t i = 0; i < diagnostic->context_count; i++)
        if (strstr(diagnostic->context[i], text))
            return true;
    return strstr(diagnostic->line, text) != NULL;
}

static char *refusal_of_header(const struct diagnostic *diagnostic)
{
    const char *header = text_after(diagnostic->verdict, ": fatal error: ");

    /* The older Thrust's package brings these with it, where they are found and then do not
     * compile. */
    if (comes_through(diagnostic, "/usr/include/cub/"))
        return libraries_explain_header("cub/");
    if (comes_through(diagnostic, "/usr/include/cuda/") && !comes_through(diagnostic, "thrust"))
        return libraries_explain_header("cuda/");
    if (!header || !strstr(header, ": No such file"))
        return NULL;

    char *name = xstrndup(header, strcspn(header, ":"));
    char *refusal = unsupported_header(name);
    if (!refusal)
        refusal = libraries_explain_header(name);
    free(name);
    return refusal;
}

/* The name that the error says is unknown, or NULL. The caller frees it. */
static char *unknown_name(const char *verdict)
{
    static const char *const wordings[] = {
        "' was not declared",      "' does not name a type",
        "' has not been declared", "' is not a member of",
        "' in namespace",          "' undeclared",
        "unknown type name '",     "there are no arguments to '",
    };
    const char *name = strchr(verdict, '\'');

    if (name && text_starts(name, "'::"))
        name += strlen("::");
    for (size_t i = 0; name && i < COUNT_OF(wordings); i++)
        if (strstr(verdict, wordings[i]))
            return xstrndup(name + 1, strcspn(name + 1, "'"));
    return NULL;
}

static bool is_typing_slip(const char *name, const char *verdict)
{
    const char *suggestion = strstr(verdict, "did you mean '");

    return suggestion &&
           strncasecmp(suggestion + strlen("did you mean '"), name, strlen(name)) == 0;
}

static char *refusal_of(const struct diagnostic *diagnostic, const char *source)
{
    char *name = unknown_name(diagnostic->verdict), *refusal = NULL;

    if (!name)
        return refusal_of_header(diagnostic);
    if (!is_typing_slip(name, diagnostic->verdict))
        refusal = unsupported_name(name, source);
    free(name);
    return refusal;
}

static bool add_refusal(const struct strv *lines, const char *source, struct buf *out)
{
    char *refusal = NULL, *way_in = NULL;

    for (size_t next = 0; next < lines->count && !refusal;) {
        struct diagnostic diagnostic = read_diagnostic(lines, &next);
        char *place = place_in_context(&diagnostic);

        /* g++ says how it came into a header only with the first message there. */
        if (place)
            xreplace(&way_in, place);
        free(place);
        refusal = diagnostic.line && is_error(&diagnostic) ? refusal_of(&diagnostic, source) : NULL;
        if (refusal && way_in && is_in_library(diagnostic.line))
            buf_adds(out, way_in);
        else if (refusal)
            buf_add(out, diagnostic.line, (size_t)(diagnostic.verdict - diagnostic.line));
    }

    bool found = refusal != NULL;
    if (found)
        buf_addf(out, ": error: %s\n", refusal);
    free(refusal);
    free(way_in);
    return found;
}

static bool is_noise(const char *line, const char *runtime)
{
    return strstr(line, runtime) || strstr(line, "jc_cpu::") ||
           strstr(line, "In lambda function") || strstr(line, "<command-line>") ||
           text_starts(line, "compilation terminated");
}

/* Thrust's templates go dozens of calls deep, and each of their names fills a screen. */
static bool is_step_in_library(const char *line)
{
    const char *includer = text_after(line, "In file included from ");
    bool is_step = strstr(line, ":   required ") || strstr(line, ": In instantiation of ") ||
                   strstr(line, ": In substitution of ") || strstr(line, ":   in 'constexpr' ") ||
                   strstr(line, ":   [ skipping ");

    return includer ? library_header_is_at(includer) : is_step && library_header_is_at(line);
}

static void add_context(const struct diagnostic *diagnostic, const char *runtime, struct buf *out)
{
    bool in_noise = false;

    for (size_t i = 0; i < diagnostic->context_count; i++) {
        const char *line = diagnostic->context[i];

        /* An indented line continues the one before it. */
        in_noise =
            is_noise(line, runtime) || is_step_in_library(line) || (in_noise && line[0] == ' ');
        if (!in_noise)
            buf_addf(out, "%s\n", line);
    }
}

static void add_diagnostic(const struct diagnostic *diagnostic, const char *runtime,
                           struct buf *out)
{
    if (!text_starts(diagnostic->line, runtime)) {
        add_context(diagnostic, runtime, out);
        buf_addf(out, "%s\n", diagnostic->line);
        for (size_t i = 0; i < diagnostic->quoted_count; i++)
            buf_addf(out, "%s\n", diagnostic->quoted[i]);
        return;
    }

    char *place = place_in_context(diagnostic);
    buf_addf(out, "%s%s\n", place ? place : "cuda_runtime.h", diagnostic->verdict);
    free(place);
}

static bool is_worth_showing(const struct diagnostic *diagnostic, const char *runtime,
                             bool after_shown)
{
    if (text_starts(diagnostic->verdict, ": note"))
        return after_shown && !is_noise(diagnostic->line, runtime);
    return is_error(diagnostic) || !text_starts(diagnostic->line, runtime);
}

/* A kernel's parameter has the type Parameter<T>, which to the user is just T. */
static void unwrap_parameter_types(struct buf *text)
{
    static const char WRAPPER[] = "jc_cpu::Parameter<";

    for (const char *start; (start = strstr(buf_text(text), WRAPPER));) {
        const char *type = start + strlen(WRAPPER), *end = type;

        for (int depth = 1; *end && (depth += (*end == '<') - (*end == '>')) > 0;)
            end++;

        char *wrapped = xstrndup(start, (size_t)(end - start) + (*end != '\0'));
        char *plain = xstrndup(type, (size_t)(end - type));
        char *explained = xasprintf("'%s' {aka '%s'}", plain, plain),
             *quoted = xasprintf("'%s'", plain);
        buf_replace(text, wrapped, plain);
        buf_replace(text, explained, quoted);
        free(wrapped);
        free(plain);
        free(explained);
        free(quoted);
    }
}

/* Only the first messages are ever shown, so thousands more need not be searched. */
static bool is_repeat(const struct buf *messages, const char *line)
{
    enum { MOST_SEARCHED = 65536 };
    size_t length = messages->length < MOST_SEARCHED ? messages->length : MOST_SEARCHED;

    return memmem(buf_text(messages), length, line, strlen(line)) != NULL;
}

void messages_from_compiler(const char *output, const char *source, struct buf *messages)
{
    char *runtime = installed_path("runtime/");
    struct buf text = BUF_INIT;
    struct strv lines = STRV_INIT;
    bool showing = false;

    buf_adds(&text, output);
    unwrap_parameter_types(&text);
    buf_replace(&text, CPU_DEVICE_MAIN, "main");
    buf_replace(&text, "function 'void jc_launch_configure(dim3, dim3, size_t, cudaStream_t)'",
                "<<<grid, block, shared bytes, stream>>>");
    strv_split(&lines, buf_text(&text), "\n");
    if (add_refusal(&lines, source, messages))
        strv_release(&lines);
    for (size_t next = 0; next < lines.count;) {
        struct diagnostic diagnostic = read_diagnostic(&lines, &next);

        if (!diagnostic.line) {
            add_context(&diagnostic, runtime, messages);
            break;
        }

        bool is_note = text_starts(diagnostic.verdict, ": note");
        /* Both passes warn about the code that they share. */
        bool shows = is_worth_showing(&diagnostic, runtime, showing) &&
                     (is_note || !is_repeat(messages, diagnostic.line));
        if (shows)
            add_diagnostic(&diagnostic, runtime, messages);
        /* The notes after a candidate of ours explain that candidate. */
        showing = shows;
    }
    strv_release(&lines);
    buf_release(&text);
    free(runtime);
}

/* The symbol in "... undefined reference to 'symbol'", or NULL. The caller frees it. */
static char *undefined_symbol(const char *line)
{
    const char *symbol = strstr(line, "undefined reference to ");
    struct buf name = BUF_INIT;

    if (!symbol)
        return NULL;
    symbol += strlen("undefined reference to ");
    symbol += *symbol != '\0';
    buf_add(&name, symbol, strcspn(symbol, "'"));
    buf_replace(&name, " [clone " JOIN_DEVICE_SUFFIX "]", "");
    buf_replace(&name, JOIN_DEVICE_SUFFIX, "");
    return buf_detach(&name);
}

/* Linkers put "FILE:LINE" first where they know it, with the compiler's folder before FILE. */
static void add_linker_place(const char *line, const char *folder, struct buf *out)
{
    const char *colon = strchr(line, ':');
    char *current = getcwd(NULL, 0);

    if (colon && isdigit((unsigned char)colon[1]) && !text_starts(line, folder)) {
        const char *below = current ? path_below(line, current) : NULL;
        const char *file = below ? below : line;

        buf_addf(out, "%.*s: ", (int)(colon + 1 + strspn(colon + 1, "0123456789") - file), file);
    }
    free(current);
}

static void add_undefined(const char *line, const char *symbol, const char *folder,
                          struct buf *messages)
{
    char *refusal = unsupported_name(symbol, NULL);
    char *text = refusal ? xasprintf("error: %s\n", refusal)
                         : xasprintf("error: undefined reference to '%s'\n", symbol);

    if (!strstr(buf_text(messages), text)) {
        add_linker_place(line, folder, messages);
        buf_adds(messages, text);
    }
    free(text);
    free(refusal);
}

/* What is said of a device symbol is said of its host twin as well. */
static bool is_linker_noise(const char *line, const char *line_before)
{
    if (strstr(line, "previous definition"))
        return strstr(line_before, JOIN_DEVICE_SUFFIX) != NULL;
    return strstr(line, "ld returned") || strstr(line, ": in function") ||
           (strstr(line, "multiple definition") && strstr(line, JOIN_DEVICE_SUFFIX));
}

static const char *without_linker_name(const char *line)
{
    const char *rest = strstr(line, ": "), *name = strstr(line, "/ld");

    return rest && name && name < rest && line[0] == '/' ? rest + 2 : line;
}

/* An object is FOLDER/NUMBER-SOURCE.o, or SOURCE.device.o; the user knows only the source. */
static void name_objects_by_source(const char *prefix, struct buf *messages)
{
    for (const char *start; (start = strstr(buf_text(messages), prefix));) {
        const char *name = start + strlen(prefix), *source = name + strspn(name, "0123456789");
        const char *end = *source == '-' ? strstr(source, ".o:") : NULL;
        char *object = xstrndup(start, (size_t)((end ? end + strlen(".o") : name) - start));
        char *known = xstrndup(source + (end != NULL), end ? (size_t)(end - source - 1) : 0);

        if (text_ends(known, ".device"))
            *strrchr(known, '.') = '\0';
        buf_replace(messages, object, known);
        free(known);
        free(object);
    }
}

void messages_from_linker(const char *output, const char *folder, struct buf *messages)
{
    struct strv lines = STRV_INIT;
    char *prefix = xasprintf("%s/", folder);

    strv_split(&lines, output, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        char *symbol = undefined_symbol(line);

        if (symbol)
            add_undefined(line, symbol, folder, messages);
        else if (!is_linker_noise(line, i ? lines.items[i - 1] : ""))
            buf_addf(messages, "%s\n", without_linker_name(line));
        free(symbol);
    }
    name_objects_by_source(prefix, messages);
    free(prefix);
    strv_release(&lines);
}
