/* Takes over Python's changes, and tells it of ours. */
#include "notebook/state/python_host.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void follow_environment(struct notebook *notebook, json_t *changes)
{
    const char *name;
    json_t *value;

    json_object_foreach(changes, name, value) {
        if (json_is_string(value))
            setenv(name, json_string_value(value), 1);
        else
            unsetenv(name);
    }
    /* It may be PATH or CUDA_VISIBLE_DEVICES. */
    if (json_object_size(changes))
        machine_release(&notebook->machine);
}

void python_host_follow(struct notebook *notebook, const json_t *host)
{
    const char *folder = json_get_text(host, "folder", NULL);

    follow_environment(notebook, json_object_get(host, "environment"));
    if (folder && chdir(folder) == 0)
        setenv("PWD", folder, 1);
}

json_t *python_host_describe(void)
{
    json_t *environment = json_object();

    for (char **entry = environ; *entry; entry++) {
        char *name = xstrndup(*entry, strcspn(*entry, "="));

        /* Jansson refuses what is not UTF-8. */
        json_object_set_new(environment, name, json_string(getenv(name)));
        free(name);
    }
    return json_pack("{siso}", "process", (int)getpid(), "environment", environment);
}
