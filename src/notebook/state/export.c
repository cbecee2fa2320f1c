/* The last program as one file for plain nvcc. */
#include "notebook/state/export.h"

#include "base/files.h"
#include "compile/samples.h"
#include "notebook/state/inliner.h"
#include "source/cell/words.h"
#include "source/compose/split.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_header_link(const struct flag *flag)
{
    return (flag_is(flag, "I") || flag_is(flag, "Xcompiler")) && strstr(flag->value, "/headers-");
}

/* One use of each is ours. The user may have given the same flag too. */
static bool is_ours(const struct flag *flag, const struct flags *own_flags, bool *found)
{
    for (size_t i = 0; i < own_flags->count; i++) {
        const struct flag *added = &own_flags->items[i];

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
                   const struct compilation *compilation, const struct flags *own_flags)
{
    const struct flags *flags = &compilation->spec.flags;
    bool *found = xcalloc(own_flags->count, sizeof *found);

    export_release(program);
    program->source = xstrdup(source ? source : "");
    program->folder = getcwd(NULL, 0);
    clock_gettime(CLOCK_REALTIME, &program->when);
    for (size_t i = source ? 1 : 0; i < flags->count; i++) {
        struct flag *flag = &flags->items[i];
        char *folder = is_header_link(flag) ? realpath(strchr(flag->value, '/'), NULL) : NULL;

        if (folder)
            flags_add(&program->flags, "I", folder);
        else if (!is_ours(flag, own_flags, found))
            flags_extend(&program->flags, &(struct flags){flag, 1});
        free(folder);
    }
    free(found);
}

/* So that the file builds without its command too, as far as that can be. */
static void add_macros(const struct flags *flags, struct buf *out)
{
    for (size_t i = 0; i < flags->count; i++) {
        const struct flag *flag = &flags->items[i];
        struct strv macros = STRV_INIT;

        if ((flag_is(flag, "D") || flag_is(flag, "U")) && !strpbrk(flag->value, "\\\"("))
            strv_split(&macros, flag->value, ",");
        else if (flag_is(flag, "D") && !strpbrk(flag->value, "\\,"))
            strv_push(&macros, flag->value);
        for (size_t j = 0; j < macros.count; j++) {
            const char *macro = macros.items[j];
            int name = (int)strcspn(macro, "=("), head = (int)strcspn(macro, "=");

            if (flag_is(flag, "U"))
                buf_addf(out, "#undef %s\n", macro);
            else
                buf_addf(out, "#ifndef %.*s\n#define %.*s %s\n#endif\n", name, macro, head, macro,
                         macro[head] ? macro + head + 1 : "1");
        }
        strv_release(&macros);
    }
}

static void add_preincludes(struct inliner *inliner, struct flags *remaining, struct buf *out)
{
    for (size_t i = 0; i < inliner->flags->count; i++) {
        struct flag *flag = &inliner->flags->items[i];
        char *path = flag_is(flag, "include")
                         ? source_scan_find_header(inliner->flags, ".", flag->value)
                         : NULL;

        if (path)
            inliner_add_file(inliner, path, out);
        else if (!build_is_source(flag) && !samples_is_flag(flag))
            flags_extend(remaining, &(struct flags){flag, 1});
        free(path);
    }
}

/* What a source keeps to itself, and all that it defines. Its headers are no part of that. */
struct claims {
    struct set hidden, defined;
};

/* Returns whether the source would mean something else behind those that made the claims. */
static bool add_claims(const char *source, struct claims *claims)
{
    struct items items =
        split_items((struct cursor){source, 1}, cell_name_of(source), &(struct surroundings){0});
    struct claims more = {0};
    bool clashes = false;

    for (const struct item *item = items.items; item && item < items.items + items.count; item++) {
        bool defines = item->kind > ITEM_USING && !item->is_declaration && !item->owner;

        clashes |= set_overlaps(&item->names.uses, &claims->hidden) ||
                   set_overlaps(&item->names.locals, &claims->hidden) ||
                   (defines && set_overlaps(&item->defines, &claims->defined));
        if (defines)
            set_add_all(&more.defined, &item->defines);
        if (defines && (item->kind == ITEM_MACRO || item->kind == ITEM_CONSTANT ||
                        strstr(item->scope, "namespace {") || text_has_word(item->text, "static")))
            set_add_all(&more.hidden, &item->defines);
    }
    if (!clashes) {
        set_add_all(&claims->hidden, &more.hidden);
        set_add_all(&claims->defined, &more.defined);
    }
    set_release(&more.hidden);
    set_release(&more.defined);
    items_release(&items);
    return clashes;
}

/* Whether it includes again a header that has no guard, and so would define all of that twice. */
static bool repeats_header(const struct inliner *inliner, const struct inliner *alone)
{
    for (size_t i = 0; i < alone->files.count; i++)
        if (strv_contains(&inliner->files, alone->files.items[i]) &&
            !set_has(&inliner->settled, alone->files.items[i]))
            return true;
    return false;
}

/* One that is C, or would mean something else in the same file, stays a file of its own. */
static bool add_source(struct inliner *inliner, const char *name, struct claims *claims,
                       struct exported *exported)
{
    struct inliner alone = {.flags = inliner->flags};
    struct buf text = BUF_INIT, whole = BUF_INIT;
    char *path = realpath(name, NULL);

    file_read(name, &text);
    inliner_add_file(&alone, path ? path : name, &whole);
    strv_extend(&exported->inputs, &alone.files);

    bool fits = path && !text_ends(name, ".c") && !repeats_header(inliner, &alone) &&
                !add_claims(buf_text(&text), claims);
    if (fits)
        inliner_add_file(inliner, path, &exported->text);
    free(path);
    buf_release(&whole);
    buf_release(&text);
    inliner_release(&alone);
    return fits;
}

static void add_command(const char *file_name, const struct flags *flags, struct buf *out)
{
    struct strv words = STRV_INIT;

    strv_push_all(&words, "nvcc", file_name, NULL);
    if (!text_ends(file_name, ".cu") && !flags_find(flags, "x"))
        strv_push_all(&words, "-x", "cu", NULL);
    flags_to_words(flags, &words);
    words_join(out, &words);
    strv_release(&words);
}

static void find_changed(const struct last_program *program, struct exported *exported)
{
    for (size_t i = 0; i < exported->inputs.count; i++) {
        struct stat status;

        if (stat(exported->inputs.items[i], &status) == 0 &&
            (status.st_mtim.tv_sec != program->when.tv_sec
                 ? status.st_mtim.tv_sec > program->when.tv_sec
                 : status.st_mtim.tv_nsec > program->when.tv_nsec))
            strv_push_unique(&exported->changed, exported->inputs.items[i]);
    }
}

static bool write_here(const struct last_program *program, const char *file_name,
                       struct exported *exported)
{
    struct inliner inliner = {.flags = &program->flags};
    struct claims claims = {0};
    struct flags remaining = {0};
    bool has_more_sources = false;

    add_macros(&program->flags, &exported->text);
    add_preincludes(&inliner, &remaining, &exported->text);
    inliner_add_text(&inliner, program->source, ".", &exported->text);
    add_claims(program->source, &claims);
    for (size_t i = 0; i < program->flags.count; i++) {
        struct flag *flag = &program->flags.items[i];

        if (build_is_source(flag) && !add_source(&inliner, flag->value, &claims, exported)) {
            flags_extend(&remaining, &(struct flags){flag, 1});
            has_more_sources = true;
        }
    }
    if (!has_more_sources)
        flags_remove(&remaining, "I");
    add_command(file_name, &remaining, &exported->command);
    strv_extend(&exported->inputs, &inliner.files);
    strv_extend(&exported->missing, &inliner.missing);
    find_changed(program, exported);

    bool is_whole = !inliner_is_full(&inliner);
    flags_release(&remaining);
    set_release(&claims.hidden);
    set_release(&claims.defined);
    inliner_release(&inliner);
    return is_whole;
}

/* The flags' paths are relative to where it was built. */
bool export_write(const struct last_program *program, const char *file_name,
                  struct exported *exported, struct error *err)
{
    int here = open(".", O_PATH | O_CLOEXEC);
    bool ok = (program->folder && chdir(program->folder) == 0) ||
              error_set(err, "The folder in which the program was built no longer exists.");

    ok = ok && (write_here(program, file_name, exported) ||
                error_set(err, "The program's own headers come to more than 32 MB."));
    if (fchdir(here) != 0)
        ok = error_set(err, "Cannot return to the notebook's folder: %s.", strerror(errno));
    file_close(&here);
    return ok;
}

void exported_release(struct exported *exported)
{
    buf_release(&exported->text);
    buf_release(&exported->command);
    strv_release(&exported->inputs);
    strv_release(&exported->changed);
    strv_release(&exported->missing);
}

void export_release(struct last_program *program)
{
    free(program->source);
    free(program->live_variable);
    free(program->folder);
    flags_release(&program->flags);
    *program = (struct last_program){0};
}
