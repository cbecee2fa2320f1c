/* Reads a request, and makes the process look as a new one would under it. */
#include "live/request.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct request {
    char *text;
    size_t length;
};

static struct request latest, previous;
/* Of the latest that had any. */
static struct request surroundings;

static const char *next_in(const struct request *request, const char *key, const char *value)
{
    size_t length = strlen(key);

    for (const char *at = value ? value + strlen(value) + 1 : request->text;
         at && at < request->text + request->length; at += strlen(at) + 1)
        if (strncmp(at, key, length) == 0 && at[length] == '=')
            return at + length + 1;
    return NULL;
}

const char *jc_request_next(const char *key, const char *value)
{
    return next_in(&latest, key, value);
}

const char *jc_request_text(const char *key)
{
    const char *value = jc_request_next(key, NULL);

    return value ? value : "";
}

long jc_request_number(const char *key)
{
    return strtol(jc_request_text(key), NULL, 10);
}

static bool has(const struct request *request, const char *key, const char *wanted)
{
    const char *value = NULL;

    while ((value = next_in(request, key, value)) && strcmp(value, wanted) != 0)
        continue;
    return value != NULL;
}

/* Only what the notebook has changed, so that a cell's own setenv() and chdir() last. */
static void follow_surroundings(void)
{
    for (const char *entry = NULL; (entry = next_in(&surroundings, "env", entry));) {
        char *name = has(&latest, "env", entry) ? NULL : strndup(entry, strcspn(entry, "="));

        if (name)
            unsetenv(name);
        free(name);
    }
    JC_REQUEST_FOREACH("env", entry) {
        char *name = has(&surroundings, "env", entry) ? NULL : strndup(entry, strcspn(entry, "="));

        if (name && entry[strlen(name)])
            setenv(name, entry + strlen(name) + 1, 1);
        free(name);
    }
    if (!has(&surroundings, "folder", jc_request_text("folder")) &&
        chdir(jc_request_text("folder")) != 0)
        perror(jc_request_text("folder"));
    free(surroundings.text);
    surroundings.text = malloc(latest.length + 1);
    surroundings.length = surroundings.text ? latest.length : 0;
    if (surroundings.text)
        memcpy(surroundings.text, latest.text, latest.length + 1);
}

/* Each cell has a stdin of its own, since an end of file cannot be taken back. */
static void take_input(const char *path)
{
    int input = open(path, O_RDONLY | O_NONBLOCK);

    if (input > STDIN_FILENO) {
        dup2(input, STDIN_FILENO);
        close(input);
    }
    fcntl(STDIN_FILENO, F_SETFL, 0);
    __fpurge(stdin);
    clearerr(stdin);
}

bool jc_request_read(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    char *text = file >= 0 && fstat(file, &status) == 0 ? calloc(status.st_size + 1, 1) : NULL;
    bool ok = text && read(file, text, status.st_size) == status.st_size;

    if (file >= 0)
        close(file);
    if (!ok) {
        free(text);
        return false;
    }
    /* Another thread may still be looking at the one before. */
    free(previous.text);
    previous = latest;
    latest = (struct request){text, (size_t)status.st_size};
    follow_surroundings();
    take_input(jc_request_text("input"));
    return true;
}

/* Where the name's mangled form next ends in the symbol, from `at` on; or NULL. */
static const char *find_mangled(const char *stamp, const char *at)
{
    char part[256];
    int length = (int)strcspn(stamp, " ");

    snprintf(part, sizeof part, "%d%.*s", length, length, stamp);
    at = strstr(at, part);
    return at ? at + strlen(part) : NULL;
}

static bool is_plain_name(const char *stamp, const char *symbol)
{
    return strcspn(stamp, " ") == strlen(symbol) && strncmp(stamp, symbol, strlen(symbol)) == 0;
}

bool jc_request_stamp_is_within(const char *stamp, const char *symbol)
{
    return strncmp(symbol, "_Z", 2) == 0 ? find_mangled(stamp, symbol) != NULL
                                         : is_plain_name(stamp, symbol);
}

bool jc_request_stamp_names(const char *stamp, const char *symbol)
{
    if (strncmp(symbol, "_Z", 2) != 0)
        return is_plain_name(stamp, symbol);
    for (const char *end = symbol; (end = find_mangled(stamp, end));)
        if (!*end || strchr("EIB", *end))
            return true;
    return false;
}
