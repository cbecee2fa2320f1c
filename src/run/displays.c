/* Shows a program's pictures, each either new or in place of an earlier one. */
#include "run/displays.h"

#include "base/installed.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MOST_DISPLAYS = 500, MOST_BYTES = 100 << 20 };

void displays_add_environment(const struct output *output, struct strv *env)
{
    char *draw = installed_path("draw");

    strv_pushf(env, "JUPYTER_CUDA_DRAW=%s", draw);
    strv_pushf(env, "JUPYTER_CUDA_PICTURES=%s", output->update ? "events" : "files");
    free(draw);
}

/* An endless loop of pictures would take the browser down. */
static bool has_room(struct displays *displays, struct output *output, json_t *data)
{
    const char *type;
    json_t *content;

    if (!displays->is_full && (displays->count == MOST_DISPLAYS || displays->bytes > MOST_BYTES)) {
        output_note(output,
                    "only this program's first %zu pictures are shown. Give them an .id, and each "
                    "replaces the last.",
                    displays->count);
        displays->is_full = true;
    }
    displays->count++;
    json_object_foreach(data, type, content)
        displays->bytes += json_string_length(content);
    return !displays->is_full;
}

static char *id_of(struct displays *displays, const char *kind, const char *name)
{
    struct timespec now;

    if (!displays->prefix) {
        clock_gettime(CLOCK_REALTIME, &now);
        displays->prefix = xasprintf("%x-%llx-%lx", getpid(), (long long)now.tv_sec, now.tv_nsec);
    }
    return xasprintf("%s-%s-%s", displays->prefix, kind, name);
}

/* Anything else would make the saved notebook invalid. */
static bool is_bundle(json_t *data)
{
    const char *type;
    json_t *content;

    json_object_foreach(data, type, content)
        if (!strchr(type, '/') || (!json_is_string(content) && !text_ends(type, "json")))
            return false;
    return json_object_size(data) > 0;
}

/* Takes over `data`. `names` holds those of the displays of this `kind` that were shown. */
static void show(struct displays *displays, struct output *output, json_t *data, const char *kind,
                 struct strv *names, const char *name)
{
    if (!name || !output->update) {
        output->display(output, data, false);
        return;
    }

    char *id = id_of(displays, kind, name);
    output->update(output, data, id, !strv_contains(names, name));
    strv_push_unique(names, name);
    free(id);
}

void displays_show(struct displays *displays, struct output *output, const json_t *event)
{
    json_t *data = json_object_get(event, "data"), *caption = json_object_get(event, "caption");
    const char *name = json_get_text(event, "id", NULL);
    bool is_first = !name || !strv_contains(&displays->names, name);

    if (!is_bundle(data) || (is_first && !has_room(displays, output, data)))
        return;
    /* A frame without a caption clears that of the last. */
    if (is_bundle(caption) || (name && strv_contains(&displays->captioned, name)))
        show(displays, output,
             is_bundle(caption) ? json_incref(caption) : json_pack("{ss}", "text/plain", ""),
             "caption", &displays->captioned, name);
    show(displays, output, json_incref(data), "picture", &displays->names, name);
}

void displays_release(struct displays *displays)
{
    strv_release(&displays->names);
    strv_release(&displays->captioned);
    free(displays->prefix);
}
