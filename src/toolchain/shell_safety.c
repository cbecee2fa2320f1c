/* Which values nvcc's shell would act on. `nvcc --dryrun` shows how each is quoted. */
#include "toolchain/shell_safety.h"

#include <stdlib.h>
#include <string.h>

static const char QUOTED_OPTIONS[] = "D U I L isystem include o odir MF MT keep-dir";

static bool stays_in_quotes(const struct flag *flag, const char *value)
{
    bool is_quoted =
        flag->kind == FLAG_INPUT || (flag->name && text_is_among(flag->name, QUOTED_OPTIONS));

    /* nvcc takes backslashes and quotes out before it quotes, and escapes only a macro's. */
    return is_quoted && !strpbrk(value, flag_is(flag, "D") ? "\\" : "\\\"");
}

static const char *find_active(const struct flag *flag, const char *value)
{
    const char *found = strpbrk(value, stays_in_quotes(flag, value) ? "`\n" : "`\n;&|<>()");

    for (const char *at = value; !found && (at = strchr(at, '$')); at++)
        if (at[1] && strchr("({[", at[1]))
            found = at;
    return found;
}

static bool check_value(const struct flag *flag, const char *value, struct error *err)
{
    const char *found = value ? find_active(flag, value) : NULL;

    return !found ||
           error_set(
               err,
               "nvcc passes its flags through a shell, which would act on the %s%.*s in %.200s. %s",
               *found == '\n' ? "line break" : "", *found != '\n', found, value,
               flag->kind == FLAG_INPUT ? "Rename that file or folder."
                                        : "Leave it out, or use #define in the cell.");
}

bool shell_safety_check(const struct flags *flags, struct error *err)
{
    bool ok = true;

    for (size_t i = 0; ok && i < flags->count; i++) {
        const struct flag *flag = &flags->items[i];
        /* An input's whole path goes there too, with links resolved. */
        char *path = flag->kind == FLAG_INPUT ? realpath(flag->value, NULL) : NULL;

        ok = check_value(flag, flag->value, err) && check_value(flag, path, err);
        free(path);
    }
    return ok;
}
