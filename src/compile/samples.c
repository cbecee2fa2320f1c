/* Supplies them only after a failure, so that a real one, or a program's own fallback, wins. */
#include "compile/samples.h"

#include "base/files.h"
#include "base/installed.h"

#include <stdlib.h>
#include <string.h>

static const char FOLDER[] = "runtime/samples";
static const char *const headers[] = {"helper_cuda.h", "helper_functions.h", "helper_string.h",
                                      "helper_timer.h"};

bool samples_is_flag(const struct flag *flag)
{
    char *folder = installed_path(FOLDER);
    bool is_ours = flag_is(flag, "isystem") && text_equal(flag->value, folder);

    free(folder);
    return is_ours;
}

static bool is_supplied(const struct flags *flags)
{
    for (size_t i = 0; i < flags->count; i++)
        if (samples_is_flag(&flags->items[i]))
            return true;
    return false;
}

/* As g++ and clang word it. */
static bool is_missed(const char *messages, const char *header)
{
    char *by_gcc = xasprintf("error: %s: No such file", header);
    char *by_clang = xasprintf("error: '%s' file not found", header);
    bool missed = strstr(messages, by_gcc) || strstr(messages, by_clang);

    free(by_clang);
    free(by_gcc);
    return missed;
}

bool samples_supply(const char *messages, struct flags *flags, struct strv *notes)
{
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        if (!is_missed(messages, headers[i]) || is_supplied(flags))
            continue;

        char *folder = installed_path(FOLDER);
        flags_add(flags, "isystem", folder);
        free(folder);
        strv_pushf(notes,
                   "%s belongs to NVIDIA's samples and was not found, so the notebook's own small "
                   "version is used. For the real one, name its folder with -I.",
                   headers[i]);
        return true;
    }
    return false;
}

void samples_offer_last(struct strv *argv)
{
    char *folder = installed_path(FOLDER);

    strv_push_all(argv, "-isystem", folder, NULL);
    free(folder);
}

char *samples_find_header(const struct flags *flags, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        if (!text_equal(name, headers[i]) || !is_supplied(flags))
            continue;

        char *folder = installed_path(FOLDER), *path = path_join(folder, name);
        free(folder);
        return path;
    }
    return NULL;
}
