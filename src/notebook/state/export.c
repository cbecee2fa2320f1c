/* The last program as one file for plain nvcc. */
#include "notebook/state/export.h"

#include "base/files.h"
#include "base/set.h"
#include "compile/compat.h"
#include "source/cell/cell_name.h"
#include "source/cell/words.h"
#include "source/cxx/includes.h"

#include <stdlib.h>
#include <string.h>

struct exporter {
    const struct flags *flags;
    struct set written; /* the files that are already in */
    struct buf *out;
};

static bool is_header_link(const struct flag *flag)
{
    return (flag_is(flag, "I") || flag_is(flag, "Xcompiler")) && strstr(flag->value, "/headers-");
}

/* One use of each is the mode's. The user may have given the same flag too. */
static bool is_of_mode(const struct flag *flag, const struct flags *mode_flags, bool *found)
{
    for (size_t i = 0; i < mode_flags->count; i++) {
        const struct flag *added = &mode_flags->items[i];

        if (!found[i] && flag_is(flag, added->name) &&
            (!added->value || text_equal(flag->value, added->value))) {
            found[i] = true;
            return true;
        }
    }
    return false;
}

/* The links to folders of headers go with the build's folder, so their targets are kept. */
void export_record(struct last_program *program, const char *source,
                   const struct compilation *compilation, const struct flags *mode_flags)
{
    const struct flags *flags = &compilation->spec.flags;
    bool *found = xcalloc(mode_flags->count, sizeof *found);

    export_release(program);
    program->source = xstrdup(source ? source : "");
    program->needs_compatibility = compilation->used_compatibility;
    for (size_t i = source ? 1 : 0; i < flags->count; i++) {
        struct flag *flag = &flags->items[i];
        char *folder = is_header_link(flag) ? realpath(strchr(flag->value, '/'), NULL) : NULL;

        if (folder)
            flags_add(&program->flags, "I", folder);
        else if (!flag_is(flag, "diag-suppress") && !is_of_mode(flag, mode_flags, found) &&
                 !(flag_is(flag, "include") && text_ends(flag->value, "/jc_compat.h")))
            flags_extend(&program->flags, &(struct flags){flag, 1});
        free(folder);
    }
    free(found);
}

static void add_text(struct exporter *exporter, const char *text, const char *folder);

static void add_file(struct exporter *exporter, const char *path)
{
    struct buf text = BUF_INIT;
    char *folder = path_parent(path);

    if (set_add(&exporter->written, path) && file_read(path, &text)) {
        buf_addf(exporter->out, "// %s\n", path_name(path));
        add_text(exporter, buf_text(&text), folder);
        buf_addc(exporter->out, '\n');
    }
    free(folder);
    buf_release(&text);
}

static bool is_dropped(const struct token *directive)
{
    char *text = token_text(directive);
    bool is_ours =
        text_starts(text, "#line ") && (cell_name_find(text) || strstr(text, "notebook)"));
    bool is_once = text_has_word(text, "pragma") && text_has_word(text, "once");

    free(text);
    return is_ours || is_once;
}

/* The user's own header. notebook.h stays outside, and the build command names its folder. */
static char *find_header(const struct exporter *exporter, const struct token *token,
                         const char *folder)
{
    bool quoted;
    char *name = includes_target(token, &quoted);
    char *path = name ? source_scan_find_header(exporter->flags, folder, name) : NULL;

    if (path && !quoted && !flags_find(exporter->flags, "I"))
        xreplace(&path, NULL);
    free(name);
    return path;
}

static void add_text(struct exporter *exporter, const char *text, const char *folder)
{
    struct tokens tokens = tokens_read(text, strlen(text));

    for (const struct token *token = tokens.items; token->kind != TOKEN_END; token++) {
        char *header = find_header(exporter, token, folder);
        bool is_guard =
            token->kind == TOKEN_DIRECTIVE && text_starts(token->text, "#if __has_include(\"");

        if (header || is_guard || (token->kind == TOKEN_DIRECTIVE && is_dropped(token))) {
            buf_add(exporter->out, text, (size_t)(token->text - text));
            text = token->text + token->length + (token->text[token->length] == '\n');
        }
        if (is_guard)
            buf_adds(exporter->out, "#if 1\n");
        if (header)
            add_file(exporter, header);
        free(header);
    }
    buf_adds(exporter->out, text);
    tokens_release(&tokens);
}

static void add_command(const struct last_program *program, const char *file_name, struct buf *out)
{
    struct strv words = STRV_INIT;

    strv_push_all(&words, "nvcc", file_name, NULL);
    for (size_t i = 0; i < program->flags.count; i++) {
        struct flag *flag = &program->flags.items[i];

        if (!build_is_source(flag) && !flag_is(flag, "I"))
            flags_to_words(&(struct flags){flag, 1}, &words);
    }
    buf_adds(out, "// Build with: ");
    words_join(out, &words);
    buf_adds(out, "\n\n");
    strv_release(&words);
}

void export_write(const struct last_program *program, const char *file_name, struct buf *out)
{
    struct exporter exporter = {.flags = &program->flags, .out = out};

    add_command(program, file_name, out);
    for (size_t i = 0; i < program->flags.count; i++) {
        const struct flag *flag = &program->flags.items[i];
        size_t name = flag_is(flag, "D") ? strcspn(flag->value, "=") : 0;

        if (name)
            buf_addf(out, "#ifndef %.*s\n#define %.*s %s\n#endif\n", (int)name, flag->value,
                     (int)name, flag->value, flag->value[name] ? flag->value + name + 1 : "1");
    }
    if (program->needs_compatibility) {
        char *header = compat_header();

        add_file(&exporter, header);
        free(header);
    }
    add_text(&exporter, program->source, ".");
    for (size_t i = 0; i < program->flags.count; i++)
        if (build_is_source(&program->flags.items[i]))
            add_file(&exporter, program->flags.items[i].value);
    set_release(&exporter.written);
}

void export_release(struct last_program *program)
{
    free(program->source);
    flags_release(&program->flags);
    *program = (struct last_program){0};
}
