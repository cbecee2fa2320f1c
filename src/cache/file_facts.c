/* Records the state of files, and checks it later. */
#include "cache/file_facts.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static const char MISSING[] = "", FOLDER[] = "folder", HASHED[] = "#", CURRENT_FOLDER[] = "";

/* FAT keeps times to two seconds. */
static const double COARSEST_STAMP = 2;

enum { LARGEST_HASHED = 8 << 20 };

double file_facts_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static char *stamp_of(const struct stat *status)
{
    return xasprintf("%llx %llx.%lx %llx.%lx", (long long)status->st_size,
                     (long long)status->st_mtim.tv_sec, status->st_mtim.tv_nsec,
                     (long long)status->st_ctim.tv_sec, status->st_ctim.tv_nsec);
}

static char *state_of(const char *path, bool by_contents, double *changed)
{
    struct stat status;
    struct buf contents = BUF_INIT;
    char *state;

    *changed = 0;
    if (stat(path, &status) != 0)
        return xstrdup(MISSING);
    if (by_contents && S_ISDIR(status.st_mode))
        return xstrdup(FOLDER);
    if (by_contents && S_ISREG(status.st_mode) && status.st_size <= LARGEST_HASHED &&
        file_read(path, &contents) && stat(path, &status) == 0)
        state = xasprintf("%s%.40s", HASHED, hash_of(buf_text(&contents), contents.length).hex);
    else
        state = stamp_of(&status);
    *changed = (double)status.st_ctim.tv_sec +
               (status.st_ctim.tv_nsec ? (double)status.st_ctim.tv_nsec / 1e9 : COARSEST_STAMP);
    /* A pipe or a device gives something else each time. */
    if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
        *changed = file_facts_now();
    buf_release(&contents);
    return state;
}

static bool add(json_t *facts, const char *path, bool by_contents, double start)
{
    if (json_object_get(facts, path))
        return true;

    double changed;
    char *state = state_of(path, by_contents, &changed);
    bool ok = json_object_set_new(facts, path, json_string(state)) == 0 && changed < start;

    free(state);
    return ok;
}

bool file_facts_add_stamp(json_t *facts, const char *path, double start)
{
    return add(facts, path, false, start);
}

bool file_facts_add_contents(json_t *facts, const char *path, double start)
{
    return add(facts, path, true, start);
}

bool file_facts_add_candidate(json_t *facts, const char *folder, const char *name, double start)
{
    char *path = xasprintf("%s/%s", folder, name);
    bool ok = true, is_there = true;

    for (char *end = path + strlen(folder); ok && is_there && end;) {
        end = strchr(end + 1, '/');
        if (end)
            *end = '\0';
        ok = add(facts, path, true, start);
        is_there = text_equal(json_get_text(facts, path, MISSING), FOLDER);
        if (end)
            *end = '/';
    }
    free(path);
    return ok;
}

bool file_facts_add_current_folder(json_t *facts)
{
    char *here = getcwd(NULL, 0);
    bool ok = here && json_object_set_new(facts, CURRENT_FOLDER, json_string(here)) == 0;

    free(here);
    return ok;
}

static bool holds(const char *path, const char *recorded)
{
    bool by_contents = text_starts(recorded, HASHED) || text_equal(recorded, FOLDER);
    double unused;
    char *state =
        text_equal(path, CURRENT_FOLDER) ? getcwd(NULL, 0) : state_of(path, by_contents, &unused);
    bool same = text_equal(state, recorded);

    free(state);
    return same;
}

bool file_facts_hold(json_t *facts)
{
    const char *path;
    json_t *state;

    json_object_foreach(facts, path, state)
        if (!json_is_string(state) || !holds(path, json_string_value(state)))
            return false;
    return true;
}

void file_facts_describe(const char *path, struct buf *key)
{
    double unused;
    char *state = path ? state_of(path, false, &unused) : NULL;

    if (state)
        buf_addf(key, "%s %s\n", path, state);
    free(state);
}
