/* Takes a notebook back to how it started, for the length of a test. */
#include "notebook/state/circumstances.h"

#include "base/files.h"
#include "process/job.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Sets, or else removes, each of the `entries` that the `others` lack. Returns how many. */
static size_t apply_difference(const struct strv *entries, const struct strv *others, bool sets)
{
    size_t count = 0;

    for (size_t i = 0; i < entries->count; i++) {
        const char *entry = entries->items[i], *equals = strchr(entry, '=');

        if (!equals || strv_contains(others, entry))
            continue;

        char *name = xstrndup(entry, (size_t)(equals - entry));
        count += (sets ? setenv(name, equals + 1, 1) : unsetenv(name)) == 0;
        free(name);
    }
    return count;
}

static void adopt_environment(struct notebook *notebook, const struct strv *wanted)
{
    struct strv present = STRV_INIT;

    job_merge_environment(NULL, &present);

    size_t changes = apply_difference(&present, wanted, false);
    changes += apply_difference(wanted, &present, true);
    /* It may be PATH, CXX or CUDA_VISIBLE_DEVICES. */
    if (changes)
        machine_release(&notebook->machine);
    strv_release(&present);
}

bool circumstances_set_aside(struct notebook *notebook, struct circumstances *own,
                             struct error *err)
{
    *own = (struct circumstances){.settings = notebook->settings,
                                  .folder = open(".", O_PATH | O_DIRECTORY | O_CLOEXEC)};
    job_merge_environment(NULL, &own->environment);
    notebook->settings = (struct settings){0};
    adopt_environment(notebook, &notebook->start_environment);
    return chdir(notebook->start_folder) == 0 ||
           error_set_errno(err, "A test runs in the folder where the kernel started, %.1500s",
                           notebook->start_folder);
}

void circumstances_restore(struct notebook *notebook, struct circumstances *own)
{
    settings_release(&notebook->settings);
    notebook->settings = own->settings;
    adopt_environment(notebook, &own->environment);
    strv_release(&own->environment);
    /* A folder that can no longer be entered is of no use to later cells either. */
    if (own->folder >= 0 && fchdir(own->folder) != 0)
        setenv("PWD", notebook->start_folder, 1);
    file_close(&own->folder);
}
