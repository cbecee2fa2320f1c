/* Compilers' messages, made fit to show under a cell. */
#include "report/failure/diagnostics.h"

#include "base/files.h"
#include "base/text.h"
#include "report/failure/porting_advice.h"
#include "source/cell/cell_name.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MESSAGE_LIMIT = 100, LONGEST_LINE = 2000, LONGEST_QUOTE = 200 };

static const char INCLUDED_FROM[] = "In file included from ";

#define REMOVED_FIELD(field, attribute)                                                            \
    {                                                                                              \
        field, "cudaDeviceProp",                                                                   \
            "CUDA 13 removed cudaDeviceProp::" field                                               \
            ". Use cudaDeviceGetAttribute(&value, " attribute ", device)."                         \
    }
#define TEXTURE_ADVICE                                                                             \
    "CUDA 12 removed texture and surface references. Use cudaCreateTextureObject or "              \
    "cudaCreateSurfaceObject, and pass the object to the kernel."
#define WARP_ADVICE(name)                                                                          \
    {                                                                                              \
        name, NULL, name " is gone from sm_70 on. Use " name "_sync, with a mask of lanes first."  \
    }
#define LAUNCH_ADVICE                                                                              \
    "CUDA removed cudaConfigureCall and cudaLaunch. Use <<< >>> or cudaLaunchKernel."

static const struct {
    const char *name;    /* a whole word of an error's line */
    const char *context; /* also in that line, unless NULL */
    const char *advice;
} known_errors[] = {
    REMOVED_FIELD("clockRate", "cudaDevAttrClockRate"),
    REMOVED_FIELD("memoryClockRate", "cudaDevAttrMemoryClockRate"),
    REMOVED_FIELD("kernelExecTimeoutEnabled", "cudaDevAttrKernelExecTimeout"),
    REMOVED_FIELD("computeMode", "cudaDevAttrComputeMode"),
    REMOVED_FIELD("deviceOverlap", "cudaDevAttrAsyncEngineCount"),
    REMOVED_FIELD("maxTexture1DLinear", "cudaDevAttrMaxTexture1DLinearWidth"),
    REMOVED_FIELD("singleToDoublePrecisionPerfRatio",
                  "cudaDevAttrSingleToDoublePrecisionPerfRatio"),
    {"cooperativeMultiDeviceLaunch", NULL,
     "CUDA 13 removed multi-device launches. Use cudaLaunchCooperativeKernel on each device."},
    {"cudaLaunchCooperativeKernelMultiDevice", NULL,
     "CUDA 13 removed multi-device launches. Use cudaLaunchCooperativeKernel on each device."},
    {"cudaSetDoubleForDevice", NULL, "CUDA 13 removed cudaSetDoubleForDevice. Delete the call."},
    {"cudaSetDoubleForHost", NULL, "CUDA 13 removed cudaSetDoubleForHost. Delete the call."},
    {"cudaStreamGetCaptureInfo", NULL,
     "In CUDA 13, cudaStreamGetCaptureInfo takes edge data before the count. Pass nullptr."},
    {"cudaStreamUpdateCaptureDependencies", NULL,
     "In CUDA 13, cudaStreamUpdateCaptureDependencies takes edge data before the count. Pass "
     "nullptr."},
    {"cuCtxCreate", NULL, "In CUDA 13 the call is cuCtxCreate(&context, NULL, flags, device)."},
    {"texture", "template", TEXTURE_ADVICE},
    {"texture", "does not name a type", TEXTURE_ADVICE},
    {"cudaBindTexture", NULL, TEXTURE_ADVICE},
    {"cudaBindTexture2D", NULL, TEXTURE_ADVICE},
    {"cudaBindTextureToArray", NULL, TEXTURE_ADVICE},
    {"cudaBindSurfaceToArray", NULL, TEXTURE_ADVICE},
    {"cudaUnbindTexture", NULL, TEXTURE_ADVICE},
    {"cudaConfigureCall", NULL, LAUNCH_ADVICE},
    {"cudaLaunch", NULL, LAUNCH_ADVICE},
    WARP_ADVICE("__shfl"),
    WARP_ADVICE("__shfl_up"),
    WARP_ADVICE("__shfl_down"),
    WARP_ADVICE("__shfl_xor"),
    WARP_ADVICE("__ballot"),
    WARP_ADVICE("__any"),
    WARP_ADVICE("__all"),
    {"nvToolsExt", NULL, "CUDA 12.9 removed nvToolsExt.h. Include <nvtx3/nvToolsExt.h>."},
    {"content", ": /content/",
     "There is no such file under /content, which is Colab's folder. Quoted includes are searched "
     "for in the notebook's folder, so leave /content/ out of the name."},
    {"conio", NULL,
     "conio.h exists only on Windows. Delete the include, and any getch() that kept a window "
     "open."},
    {"nb_options", "designator",
     "Name a picture's options in this order: title, x_label, y_label, log_x, log_y, min, max, "
     "id."},
    {"nb_bench_options", "designator",
     "Name nb_bench's options in this order: flops, bytes, flush, fp64, stream."},
    {"initializers", "out-of-order",
     "Name the members in the order of their struct. In notebook.h, that is flops, bytes, flush, "
     "fp64, "
     "stream; rtol, atol; and title, x_label, y_label, log_x, log_y, min, max, id."},
    {"nb_check_options", "designator", "Name nb_check's options in this order: rtol, atol."},
};

static bool is_chatter(const char *line)
{
    return strstr(line, " detected in the compilation of ") ||
           text_starts(line, "Remark: The warnings can be suppressed") ||
           text_starts(line, "collect2: error: ld returned") ||
           text_equal(line, "compilation terminated.") ||
           text_equal(line, "Compilation terminated.") || !line[strspn(line, " \t")];
}

/* nvcc's own front end writes FILE(LINE). */
static void add_with_usual_places(struct buf *out, const char *line)
{
    const char *end = line[0] == ' ' ? NULL : strstr(line, "): ");
    const char *digits = end;

    while (digits && digits > line && isdigit((unsigned char)digits[-1]))
        digits--;
    if (digits != end && digits > line + 1 && digits[-1] == '(') {
        buf_addf(out, "%.*s:%.*s", (int)(digits - 1 - line), line, (int)(end - digits), digits);
        line = end + 1;
    }
    buf_addf(out, "%.*s%s\n", LONGEST_LINE, line, strlen(line) > LONGEST_LINE ? "..." : "");
}

/* The linker puts the folder of the compilation before a cell's name. */
static void drop_folder_before_cell(struct buf *line)
{
    const char *name = cell_name_find(line->data), *start = name;

    if (!name || name == line->data || name[-1] != '/')
        return;
    for (const char *at = line->data; at < name; at++)
        if (*at == '/' && (at == line->data || text_starts(at - 1, ":/") ||
                           (at - line->data >= 2 && text_starts(at - 2, ": /"))))
            start = at;

    char *folder = xstrndup(start, (size_t)(name - start));
    if (*folder)
        buf_replace(line, folder, "");
    free(folder);
}

/* Newer versions of ld write FILE:LINE:(.text+0x2e): where older ones wrote FILE:LINE: */
static void drop_offset_after_line(struct buf *line)
{
    const char *start = strstr(line->data, ":(."), *end = start ? strstr(start, "): ") : NULL;

    if (!end || start == line->data || !isdigit((unsigned char)start[-1]))
        return;

    char *offset = xstrndup(start, (size_t)(end + 1 - start));
    buf_replace(line, offset, "");
    free(offset);
}

/* g++ puts this hint after the last include, which in a snippet is none of the user's lines. */
static void drop_place_of_hint(struct buf *line)
{
    const char *note = strstr(line->data, ": note: ");

    if (!note || cell_name_find(line->data) != line->data ||
        !strstr(note, "' is defined in header '"))
        return;

    char *place = xstrndup(line->data, (size_t)(note + strlen(": ") - line->data));
    buf_replace(line, place, "");
    free(place);
}

static void drop_temporary_paths(struct buf *line, const char *scratch)
{
    for (const char *start; (start = strstr(line->data, scratch));) {
        char *path = xstrndup(start, strcspn(start, " :,\"'`()\n"));
        const char *name = path_name(path);
        bool is_generated = text_starts(name, "tmpxft_") || text_ends(name, ".o");

        buf_replace(line, path, is_generated ? "(compiled code)" : name);
        free(path);
    }
}

static bool is_error(const char *line)
{
    return line[0] != ' ' &&
           (strcasestr(line, "error") || strstr(line, "fatal") ||
            strstr(line, "undefined reference") || strstr(line, "multiple definition") ||
            strstr(line, "cannot find")) &&
           !strstr(line, ": warning") && !strstr(line, ": note") && !strstr(line, ": In ");
}

/* The line of the cell at whose place the message opens, with its length; or NULL. */
static const char *find_typed_line(const char *message, const struct diagnostics_rules *rules,
                                   int *length)
{
    if (!rules->text_of_cell || cell_name_find(message) != message ||
        message[CELL_NAME_LENGTH] != ':')
        return NULL;

    char *name = xstrndup(message, CELL_NAME_LENGTH);
    const char *text = rules->text_of_cell(rules->context, name);
    long line = strtol(message + CELL_NAME_LENGTH + 1, NULL, 10);

    free(name);
    text = text && line > 0 ? text_line(text, line) : NULL;
    *length = text ? (int)strcspn(text, "\n") : 0;
    return text;
}

/* Whether the two lines are the same, apart from blanks and a comment at the end. */
static bool read_alike(const char *typed, const char *quoted)
{
    for (;; typed++, quoted++) {
        typed += strspn(typed, " \t");
        quoted += strspn(quoted, " \t");
        if (*quoted == '\n' || *typed != *quoted || !*typed)
            return *quoted == '\n' && (!*typed || *typed == '\n' || text_starts(typed, "//"));
    }
}

/* g++ quotes nothing from a cell, which is no file, and nvcc quotes what it was given. */
static void quote_cell(struct buf *message, const struct diagnostics_rules *rules)
{
    int length;
    const char *typed = find_typed_line(buf_text(message), rules, &length);
    const char *caret = strstr(buf_text(message), " ^\n"), *quoted = caret;

    if (!typed || (!caret && strstr(buf_text(message), "\n ")))
        return;
    for (int breaks = 0; caret && quoted > message->data && (breaks += quoted[-1] == '\n') < 2;)
        quoted--;
    if (caret && (quoted == message->data || read_alike(typed, quoted)))
        return;

    char *rest = xstrdup(caret ? caret + strlen(" ^\n") : "");
    buf_truncate(message, caret ? (size_t)(quoted - message->data) : message->length);
    if (length && length <= LONGEST_QUOTE)
        buf_addf(message, "  %.*s\n", length, typed);
    buf_adds(message, rest);
    free(rest);
}

/* nvcc gives no place for what is missing at the end. */
static void place_end_of_source(struct buf *line, const struct diagnostics_rules *rules)
{
    const char *text = rules->only_cell && rules->text_of_cell
                           ? rules->text_of_cell(rules->context, rules->only_cell)
                           : NULL;
    int number = 1, last = 1;

    if (!text || !text_starts(line->data, "At end of source"))
        return;
    for (; *text; text++) {
        number += *text == '\n';
        last = isspace((unsigned char)*text) ? last : number;
    }

    char *place = xasprintf("%s:%d", rules->only_cell, last);
    buf_replace(line, "At end of source", place);
    free(place);
}

/* The main around a snippet is none of the user's. */
static bool names_added_main(const char *line, const struct diagnostics_rules *rules)
{
    const char *text = rules->only_cell && rules->text_of_cell
                           ? rules->text_of_cell(rules->context, rules->only_cell)
                           : NULL;

    return cell_name_find(line) && text &&
           (strstr(line, ": In function 'int main(") || strstr(line, ": in function `main'")) &&
           !text_has_word(text, "main");
}

static bool is_wanted(const char *message, const struct diagnostics_rules *rules,
                      const struct strv *earlier)
{
    bool in_other_cell = rules->only_cell && cell_name_find(message) == message &&
                         !strstr(message, rules->only_cell);
    char *first_line = xstrndup(message, strcspn(message, "\n"));
    bool wanted = (!in_other_cell || is_error(first_line)) && !strv_contains(earlier, message);

    free(first_line);
    return wanted;
}

struct sifter {
    struct strv kept;
    bool dropped_last; /* of those that are no note on another */
};

/* A note goes with the message that it is about, and so do the includes that lead to it. */
static void sift(const char *message, const struct diagnostics_rules *rules, struct sifter *sifter)
{
    struct strv *kept = &sifter->kept;
    const char *note = strstr(message, ": note: ");
    bool is_note = note && note < message + strcspn(message, "\n");
    bool wanted = is_wanted(message, rules, kept) && !(is_note && sifter->dropped_last);

    if (!is_note && !text_starts(message, INCLUDED_FROM))
        sifter->dropped_last = !wanted;
    if (wanted)
        strv_push(kept, message);
    else if (kept->count && text_starts(kept->items[kept->count - 1], INCLUDED_FROM))
        xreplace(&kept->items[--kept->count], NULL);
}

void diagnostics_tidy(const char *messages, const struct diagnostics_rules *rules, struct buf *out)
{
    struct strv lines = STRV_INIT;
    struct sifter sifter = {0};
    struct buf message = BUF_INIT;

    strv_split(&lines, messages, "\n");
    for (size_t i = 0; i < lines.count && sifter.kept.count <= MESSAGE_LIMIT; i++) {
        struct buf line = BUF_INIT;

        if (!is_chatter(lines.items[i]) && !names_added_main(lines.items[i], rules)) {
            add_with_usual_places(&line, lines.items[i]);
            place_end_of_source(&line, rules);
            drop_folder_before_cell(&line);
            drop_offset_after_line(&line);
            drop_place_of_hint(&line);
            drop_temporary_paths(&line, rules->scratch);
            buf_adds(&message, line.data);
        }
        buf_release(&line);
        /* A message goes on while lines are indented. Host and device passes both give it. */
        if (i + 1 < lines.count && lines.items[i + 1][0] == ' ')
            continue;
        quote_cell(&message, rules);
        if (message.length)
            sift(message.data, rules, &sifter);
        buf_truncate(&message, 0);
    }
    strv_join(&sifter.kept, "", out);
    if (sifter.kept.count > MESSAGE_LIMIT)
        buf_adds(out, "The rest of the messages are left out.\n");
    buf_release(&message);
    strv_release(&sifter.kept);
    strv_release(&lines);
}

char *diagnostics_find_error(const char *messages, const char *word)
{
    for (const char *at = messages; *at; at += *at == '\n') {
        char *line = xstrndup(at, strcspn(at, "\n"));

        if (is_error(line) && (!word || text_has_word(line, word)))
            return line;
        at += strlen(line);
        free(line);
    }
    return NULL;
}

bool diagnostics_say_undefined(const char *messages, const char *name)
{
    char *by_nvcc = xasprintf("identifier \"%s\" is undefined", name);
    char *by_gcc = xasprintf("'%s' was not declared", name);
    bool said = strstr(messages, by_nvcc) || strstr(messages, by_gcc);

    free(by_gcc);
    free(by_nvcc);
    return said;
}

void diagnostics_advise(const char *messages, struct buf *out)
{
    /* Each tool has its own way to say so, and not all of them call it an error. */
    if (strstr(messages, "No space left on device"))
        buf_adds(out, "Make room in the temporary folder, or start Jupyter with TMPDIR set to a "
                      "larger one.\n");
    porting_advice_add(messages, out);
    for (size_t i = 0; i < COUNT_OF(known_errors); i++) {
        char *line = diagnostics_find_error(messages, known_errors[i].name);

        if (line && (!known_errors[i].context || strstr(line, known_errors[i].context)) &&
            !strstr(buf_text(out), known_errors[i].advice))
            buf_addf(out, "%s\n", known_errors[i].advice);
        free(line);
    }
}
