/* The magics for files, the current folder and the environment. */
#include "notebook/magics/files.h"

#include "base/files.h"
#include "source/cell/characters.h"
#include "source/cell/file_kind.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void files_note_content(struct cell *cell)
{
    if (!cell->notebook->told_of_content)
        cell_note(cell, "there is no /content here, so it stands for the notebook's folder, %s.",
                  cell->notebook->start_folder);
    cell->notebook->told_of_content = true;
}

char *files_path_of(struct cell *cell, const struct strv *words, size_t first)
{
    struct buf path = BUF_INIT;

    strv_join(&(struct strv){words->items + first, words->count - first}, " ", &path);

    const char *rest = text_after(buf_text(&path), "/content");
    if (!rest || (*rest && *rest != '/') || file_exists("/content"))
        return buf_detach(&path);

    char *redirected = xasprintf("%s%s", cell->notebook->start_folder, rest);
    files_note_content(cell);
    buf_release(&path);
    return redirected;
}

bool files_save(struct cell *cell, const char *path, const char *body, bool append)
{
    char *clean = file_kind_is_code(path) ? characters_plain_spaces_in_code(body) : xstrdup(body);
    struct buf text = BUF_INIT;
    bool ok = !append || !file_exists(path) || file_read(path, &text);

    buf_addf(&text, "%s%s", clean, *clean && !text_ends(clean, "\n") ? "\n" : "");
    ok = (ok && file_write(path, text.data, text.length)) ||
         cell_usage_error(cell, "Cannot write %s: %s.", path, strerror(errno));
    buf_release(&text);
    free(clean);
    return ok;
}

bool magic_writefile(struct cell *cell, const struct magic_call *call)
{
    struct strv name = STRV_INIT;
    bool append = false;

    for (size_t i = 0; i < call->words.count; i++) {
        if (text_equal(call->words.items[i], "-a") || text_equal(call->words.items[i], "--append"))
            append = true;
        else
            strv_push(&name, call->words.items[i]);
    }
    if (!name.count || name.items[0][0] == '-') {
        strv_release(&name);
        return cell_usage_error(cell, "Name the file to write: %s [-a] FILE", call->magic->name);
    }

    char *path = files_path_of(cell, &name, 0);
    const char *verb = !file_exists(path) ? "Writing" : append ? "Appending to" : "Overwriting";
    bool ok = files_save(cell, path, call->body.at, append);

    if (ok)
        cell_say(cell, "%s %s", verb, path);
    free(path);
    strv_release(&name);
    return ok;
}

static bool say_folder(struct cell *cell)
{
    char *here = getcwd(NULL, 0);

    if (!here)
        return cell_usage_error(cell,
                                "The current folder no longer exists. Choose another with %%cd.");
    cell_say(cell, "%s", here);
    free(here);
    return true;
}

bool magic_pwd(struct cell *cell, const struct magic_call *call)
{
    (void)call;
    return say_folder(cell);
}

bool magic_cd(struct cell *cell, const struct magic_call *call)
{
    bool quiet = call->words.count && text_equal(call->words.items[0], "-q");
    char *path = call->words.count > quiet ? files_path_of(cell, &call->words, quiet) : NULL;
    const char *folder = !path ? getenv("HOME") : text_equal(path, "-") ? getenv("OLDPWD") : path;
    char *before = getcwd(NULL, 0);
    bool ok = folder ? chdir(folder) == 0 || cell_usage_error(cell, "Cannot change to %s: %s.",
                                                              folder, strerror(errno))
                     : cell_usage_error(cell, "Name the folder to change to: %%cd FOLDER");
    char *after = ok ? getcwd(NULL, 0) : NULL;

    if (after && before)
        setenv("OLDPWD", before, 1);
    if (after)
        setenv("PWD", after, 1);
    free(after);
    free(before);
    free(path);
    return ok && (quiet || say_folder(cell));
}

/* A notebook is saved and shared with its output, so a listing hides what looks like a secret. */
static void list_environment(struct cell *cell)
{
    struct strv lines = STRV_INIT;
    struct buf text = BUF_INIT;

    for (char **entry = environ; *entry; entry++) {
        char *name = xstrndup(*entry, strcspn(*entry, "="));
        bool is_secret = strcasestr(name, "key") || strcasestr(name, "token") ||
                         strcasestr(name, "secret") || strcasestr(name, "passw");

        strv_pushf(&lines, "%s%s", name, is_secret ? "=<hidden>" : *entry + strlen(name));
        free(name);
    }
    strv_sort(&lines);
    strv_join(&lines, "\n", &text);
    cell_say(cell, "%s", buf_text(&text));
    buf_release(&text);
    strv_release(&lines);
}

/* env = [ name [ ( "=" | blank ) value ] ] */
bool magic_env(struct cell *cell, const struct magic_call *call)
{
    struct buf line = BUF_INIT;
    bool ok = true;

    strv_join(&call->words, " ", &line);

    const char *text = buf_text(&line), *value = text + strcspn(text, "= ");
    char *name = xstrndup(text, (size_t)(value - text));

    if (!*text) {
        list_environment(cell);
    } else if (!*value && getenv(name)) {
        cell_say(cell, "%s", getenv(name));
    } else if (!*value) {
        ok = cell_usage_error(cell, "The environment has no %.100s.", name);
    } else {
        value += strspn(value, " ");
        value += *value == '=';
        value += strspn(value, " ");
        ok = setenv(name, value, 1) == 0 || cell_usage_error(cell, "Write it as %%env NAME=value");
        if (ok)
            cell_say(cell, "env: %s=%s", name, value);
        /* It may be PATH or CUDA_VISIBLE_DEVICES. */
        machine_release(&cell->notebook->machine);
    }
    free(name);
    buf_release(&line);
    return ok;
}
