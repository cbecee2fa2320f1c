/* Takes over the folder, environment and cell numbers of the Python notebook that we serve. */
#include "notebook/state/python_host.h"

#include <stdlib.h>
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

int python_host_follow(struct notebook *notebook, const struct execution *execution)
{
    const json_t *host = json_object_get(execution->metadata, "host");
    const char *folder = json_get_text(host, "folder", NULL);

    follow_environment(notebook, json_object_get(host, "environment"));
    if (folder && chdir(folder) == 0)
        setenv("PWD", folder, 1);
    return (int)json_get_integer(host, "count", execution->count);
}

const char *python_host_event_file(const struct execution *execution)
{
    return json_get_text(json_object_get(execution->metadata, "host"), "events", NULL);
}
