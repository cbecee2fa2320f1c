/* Refuses flags before nvcc sees them, in better words than its own. */
#include "toolchain/flag_check.h"

#include "toolchain/shell_safety.h"

#include <stdlib.h>
#include <string.h>

static bool refuse_unknown_flag(const char *word, const char *name,
                                const struct strv *other_spellings, struct error *err)
{
    struct strv spellings = STRV_INIT;
    struct nearest nearest = {.typed = name};

    strv_extend(&spellings, other_spellings);
    flags_list_spellings(&spellings);
    for (size_t i = 0; i < spellings.count; i++)
        nearest_offer(&nearest, spellings.items[i]);
    if (text_equal(nearest.best, name))
        error_set(err, "%s takes no value.", name);
    else if (text_starts(name, "-W") || text_starts(name, "-f") || text_starts(name, "-march") ||
             text_equal(name, "-pthread"))
        error_set(err,
                  "Unknown option %.100s. For an option of the host compiler, write "
                  "-Xcompiler %.100s",
                  word, word);
    else
        error_set(err, "Unknown option %.100s.%s", word, nearest_hint(&nearest));
    strv_release(&spellings);
    return false;
}

/* A newer nvcc knows options that our table does not. Its help lists them as --long (-short). */
static bool is_in_help(const char *help, const char *name)
{
    char *entry = xasprintf(text_starts(name, "--") ? "\n%s " : " (%s)", name);
    bool found = help && strstr(help, entry);

    free(entry);
    return found;
}

bool flag_check(const struct toolkit *toolkit, const struct flags *flags,
                const struct strv *other_spellings, struct error *err)
{
    bool ok = shell_safety_check(flags, err);

    if (flags_forward_unknown(flags))
        return ok;
    for (size_t i = 0; ok && i < flags->count; i++) {
        const char *word = flags->items[i].value;

        if (flags->items[i].kind != FLAG_UNKNOWN)
            continue;

        char *name = xstrndup(word, strcspn(word, "="));
        ok = is_in_help(toolkit->help, name) ||
             refuse_unknown_flag(word, name, other_spellings, err);
        free(name);
    }
    return ok;
}
