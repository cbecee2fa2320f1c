/* Carries files to the stage and back. */
#include "helpers/launch/stage.h"

#include "base/files.h"
#include "base/installed.h"
#include "base/text.h"
#include "events/ranks.h"
#include "helpers/launch/mail.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { REMOVAL_TRIES = 30, REMOVAL_MICROSECONDS = 100000 };

char *stage_file(const struct stage *stage, const char *name)
{
    return path_join(stage->path, name);
}

static bool carry_to(struct stage *stage, const char *original, const char *name)
{
    char *copy = stage_file(stage, name), *folder = path_parent(copy);
    bool ok = folder_create(folder, 0700) &&
              (link(original, copy) == 0 || (file_copy(original, copy) && chmod(copy, 0700) == 0));

    strv_push(&stage->originals, original);
    strv_take(&stage->copies, copy);
    free(folder);
    return ok;
}

static bool carry_helper(struct stage *stage, const char *name)
{
    char *original = installed_path(name);
    bool ok = carry_to(stage, original, name);

    free(original);
    return ok;
}

/* Appends the copy's path. */
static bool carry(struct stage *stage, const char *original, struct buf *word)
{
    char *name = xasprintf("%zu/%s", stage->copies.count, path_name(original));
    bool ok = carry_to(stage, original, name);

    buf_adds(word, stage->copies.items[stage->copies.count - 1]);
    free(name);
    return ok;
}

/* A path of ours, alone or after an = sign, is a file to carry, or else a place for results. */
static bool add_word(struct stage *stage, const struct errand *errand, enum record_kind kind,
                     const char *given, struct buf *order)
{
    const char *path = *given != '/' && strchr(given, '=') ? strchr(given, '=') + 1 : given;
    bool is_ours = text_equal(path, errand->scratch) || path_below(path, errand->scratch) ||
                   path_below(path, errand->cache);
    struct buf word = BUF_INIT;
    bool ok = true;

    buf_add(&word, given, is_ours ? (size_t)(path - given) : strlen(given));
    if (is_ours && file_exists(path) && !file_is_folder(path)) {
        ok = carry(stage, path, &word);
    } else if (is_ours) {
        free(stage->results_home);
        stage->results_home = file_is_folder(path) ? xstrdup(path) : path_parent(path);
        buf_addf(&word, MAIL_RESULTS_MARK "%s", path + strlen(stage->results_home));
    }
    mail_add(order, kind, buf_text(&word), word.length);
    buf_release(&word);
    return ok;
}

static bool write_order(struct stage *stage, const struct errand *errand)
{
    struct buf order = BUF_INIT, program = BUF_INIT;
    char *path = stage_file(stage, MAIL_ORDER);
    bool ok = carry(stage, errand->argv.items[0], &program);

    if (errand->only_first_rank)
        mail_add(&order, RECORD_ONLY_FIRST, "", 0);
    for (size_t i = 0; ok && i < errand->env.count; i++)
        ok = add_word(stage, errand, RECORD_VARIABLE, errand->env.items[i], &order);
    for (size_t i = 0; ok && i < errand->tool.count; i++)
        ok = add_word(stage, errand, RECORD_TOOL_WORD, errand->tool.items[i], &order);
    mail_add(&order, RECORD_ARGUMENT, program.data, program.length);
    for (size_t i = 1; i < errand->argv.count; i++)
        mail_add(&order, RECORD_ARGUMENT, errand->argv.items[i], strlen(errand->argv.items[i]));
    ok = ok && mail_create(path) && mail_send(path, &(off_t){0}, &order);
    buf_release(&program);
    buf_release(&order);
    free(path);
    return ok;
}

static bool furnish(struct stage *stage, const struct errand *errand)
{
    char *ranks = stage_file(stage, MAIL_RANKS), *input = stage_file(stage, MAIL_INPUT);
    bool ok = mkdir(ranks, 0700) == 0 && mail_create(input) && carry_helper(stage, "rank") &&
              carry_helper(stage, "reaper") && write_order(stage, errand);

    free(input);
    free(ranks);
    return ok;
}

bool stage_open(struct stage *stage, const struct errand *errand, struct error *err)
{
    char *here = getcwd(NULL, 0);

    *stage = (struct stage){.path = path_join(here ? here : ".", ".jupyter-cuda-XXXXXX")};
    free(here);
    if (!mkdtemp(stage->path))
        xreplace(&stage->path, NULL);
    return (stage->path && furnish(stage, errand)) ||
           error_set_errno(err, "A launcher's nodes get the program through the notebook's folder, "
                                "and it cannot be written there");
}

void stage_add_command(const struct stage *stage, struct strv *argv)
{
    strv_take(argv, stage_file(stage, "rank"));
    strv_push(argv, stage->path);
}

/* The node may know the notebook's folder by another path, so only the rest is compared. */
void stage_restore_paths(const struct stage *stage, json_t *value)
{
    size_t folder_length = (size_t)(path_name(stage->path) - stage->path);
    const char *key;
    json_t *member;

    for (size_t i = 0; json_is_string(value) && i < stage->copies.count; i++)
        if (text_ends(json_string_value(value), stage->copies.items[i] + folder_length))
            json_string_set_nocheck(value, stage->originals.items[i]);
    for (size_t i = 0; i < json_array_size(value); i++)
        stage_restore_paths(stage, json_array_get(value, i));
    json_object_foreach(value, key, member)
        stage_restore_paths(stage, member);
}

static void fetch(const struct stage *stage, const char *from, const char *to)
{
    struct buf contents = BUF_INIT;

    file_read(from, &contents);
    for (size_t i = 0; i < stage->copies.count && strlen(buf_text(&contents)) == contents.length;
         i++)
        buf_replace(&contents, stage->copies.items[i], stage->originals.items[i]);
    file_write(to, buf_text(&contents), contents.length);
    buf_release(&contents);
}

void stage_fetch_results(const struct stage *stage, size_t rank)
{
    char *pattern = xasprintf(MAIL_RANKS "/%zu/" MAIL_RESULTS "/*", rank);
    struct strv files = STRV_INIT;

    if (stage->results_home)
        folder_glob(stage->path, pattern, &files);
    for (size_t i = 0; i < files.count; i++) {
        char *plain = path_join(stage->results_home, path_name(files.items[i]));
        char *home = ranks_path_of_file(plain, rank);

        fetch(stage, files.items[i], home);
        free(home);
        free(plain);
    }
    strv_release(&files);
    free(pattern);
}

/* A file server keeps a file until the last process that has it open is gone. */
void stage_close(struct stage *stage)
{
    for (int try = 0; stage->path && try < REMOVAL_TRIES && file_exists(stage->path); try++) {
        if (try)
            usleep(REMOVAL_MICROSECONDS);
        folder_remove(stage->path);
    }
    free(stage->path);
    free(stage->results_home);
    strv_release(&stage->originals);
    strv_release(&stage->copies);
}
