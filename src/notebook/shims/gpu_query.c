/* The fields of nvidia-smi's queries, and their values in its CSV. */
#include "notebook/shims/gpu_query.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum answer { UNKNOWN, TIME, INDEX, COUNT, NAME, UUID, CAPABILITY, TOTAL, FREE, ZERO, MODE };

struct field {
    const char *name;
    const char *aliases; /* space-separated */
    const char *unit;    /* or NULL */
    enum answer answer;
};

static const struct field gpu_fields[] = {
    {"timestamp", "", NULL, TIME},
    {"index", "", NULL, INDEX},
    {"count", "", NULL, COUNT},
    {"name", "gpu_name", NULL, NAME},
    {"uuid", "gpu_uuid", NULL, UUID},
    {"compute_cap", "", NULL, CAPABILITY},
    {"compute_mode", "", NULL, MODE},
    {"memory.total", "", "MiB", TOTAL},
    {"memory.free", "", "MiB", FREE},
    {"memory.used", "", "MiB", ZERO},
    {"memory.reserved", "", "MiB", ZERO},
    {"utilization.gpu", "", "%", ZERO},
    {"utilization.memory", "", "%", ZERO},
    {"utilization.encoder", "", "%", UNKNOWN},
    {"utilization.decoder", "", "%", UNKNOWN},
    {"utilization.jpeg", "", "%", UNKNOWN},
    {"utilization.ofa", "", "%", UNKNOWN},
    {"driver_version", "", NULL, UNKNOWN},
    {"vbios_version", "", NULL, UNKNOWN},
    {"serial", "gpu_serial", NULL, UNKNOWN},
    {"pci.bus_id", "gpu_bus_id", NULL, UNKNOWN},
    {"pstate", "", NULL, UNKNOWN},
    {"persistence_mode", "", NULL, UNKNOWN},
    {"display_mode", "", NULL, UNKNOWN},
    {"display_active", "", NULL, UNKNOWN},
    {"temperature.gpu", "", NULL, UNKNOWN},
    {"temperature.gpu.tlimit", "", NULL, UNKNOWN},
    {"temperature.memory", "", NULL, UNKNOWN},
    {"fan.speed", "", "%", UNKNOWN},
    {"power.management", "", NULL, UNKNOWN},
    {"power.draw", "", "W", UNKNOWN},
    {"power.draw.average", "", "W", UNKNOWN},
    {"power.draw.instant", "", "W", UNKNOWN},
    {"power.limit", "", "W", UNKNOWN},
    {"power.default_limit", "", "W", UNKNOWN},
    {"power.min_limit", "", "W", UNKNOWN},
    {"power.max_limit", "", "W", UNKNOWN},
    {"enforced.power.limit", "", "W", UNKNOWN},
    {"clocks.current.graphics", "clocks.gr", "MHz", UNKNOWN},
    {"clocks.current.sm", "clocks.sm", "MHz", UNKNOWN},
    {"clocks.current.memory", "clocks.mem", "MHz", UNKNOWN},
    {"clocks.current.video", "clocks.video", "MHz", UNKNOWN},
    {"clocks.max.graphics", "clocks.max.gr", "MHz", UNKNOWN},
    {"clocks.max.sm", "", "MHz", UNKNOWN},
    {"clocks.max.memory", "clocks.max.mem", "MHz", UNKNOWN},
    {"clocks.applications.graphics", "clocks.applications.gr", "MHz", UNKNOWN},
    {"clocks.applications.memory", "clocks.applications.mem", "MHz", UNKNOWN},
    {NULL, NULL, NULL, UNKNOWN},
};

static const struct field process_fields[] = {
    {"timestamp", "", NULL, UNKNOWN},
    {"gpu_name", "", NULL, UNKNOWN},
    {"gpu_bus_id", "", NULL, UNKNOWN},
    {"gpu_serial", "", NULL, UNKNOWN},
    {"gpu_uuid", "", NULL, UNKNOWN},
    {"pid", "", NULL, UNKNOWN},
    {"process_name", "name", NULL, UNKNOWN},
    {"used_gpu_memory", "used_memory", "MiB", UNKNOWN},
    {NULL, NULL, NULL, UNKNOWN},
};

/* Any field that starts with one of these and a dot is taken to exist, with no value. */
static const char FAMILIES[] =
    "pci pcie ecc mig inforom encoder accounting driver_model gom retired_pages remapped_rows gsp "
    "fabric clocks_throttle_reasons clocks_event_reasons";

static const struct field *fields_of(const struct gpu_query *query)
{
    return query->is_of_processes ? process_fields : gpu_fields;
}

/* Its name is NULL if there is no such field. */
static struct field look_up(const struct gpu_query *query, const char *name)
{
    const struct field *field = fields_of(query);
    size_t family = strcspn(name, ".");

    while (field->name && !text_equal(field->name, name) && !text_is_among(name, field->aliases))
        field++;
    if (!field->name && !query->is_of_processes && name[family] &&
        text_among(name, family, FAMILIES))
        return (struct field){name, "", NULL, UNKNOWN};
    return *field;
}

bool gpu_query_add_fields(struct gpu_query *query, const char *list, struct error *err)
{
    strv_split(&query->fields, list, ", ");
    for (size_t i = 0; i < query->fields.count; i++) {
        struct nearest nearest = {.typed = query->fields.items[i]};

        if (look_up(query, nearest.typed).name)
            continue;
        for (const struct field *field = fields_of(query); field->name; field++)
            nearest_offer(&nearest, field->name);
        return error_set(err, "Field \"%.100s\" is not a valid field.%s", nearest.typed,
                         nearest_hint(&nearest));
    }
    return query->fields.count || error_set(err, "A query needs at least one field.");
}

bool gpu_query_set_format(struct gpu_query *query, const char *list, struct error *err)
{
    struct strv words = STRV_INIT;

    strv_split(&words, list, ", ");
    query->no_header = strv_contains(&words, "noheader");
    query->no_units = strv_contains(&words, "nounits");

    bool ok = strv_contains(&words, "csv");
    for (size_t i = 0; i < words.count; i++)
        ok &= text_is_among(words.items[i], "csv noheader nounits");
    strv_release(&words);
    return ok ||
           error_set(err, "--format takes csv, and with it noheader or nounits, not %.100s.", list);
}

/* The units stay here even with nounits. */
void gpu_query_header(const struct gpu_query *query, struct buf *out)
{
    if (query->no_header)
        return;
    for (size_t i = 0; i < query->fields.count; i++) {
        struct field field = look_up(query, query->fields.items[i]);

        buf_addf(out, "%s%s", i ? ", " : "", field.name);
        if (field.unit)
            buf_addf(out, " [%s]", field.unit);
    }
    buf_addc(out, '\n');
}

static char *timestamp(void)
{
    struct timespec now;
    struct tm local;
    char text[32];

    clock_gettime(CLOCK_REALTIME, &now);
    strftime(text, sizeof text, "%Y/%m/%d %H:%M:%S", localtime_r(&now.tv_sec, &local));
    return xasprintf("%s.%03ld", text, now.tv_nsec / 1000000);
}

/* To be freed; NULL if it is not known. */
static char *value_of(enum answer answer, const struct queried_gpu *gpu)
{
    switch (answer) {
    case TIME:
        return timestamp();
    case INDEX:
        return xasprintf("%zu", gpu->index);
    case COUNT:
        return xasprintf("%zu", gpu->count);
    case NAME:
        return xstrdup(gpu->name);
    case UUID:
        return gpu->uuid ? xstrdup(gpu->uuid) : NULL;
    case CAPABILITY:
        return xasprintf("%d.%d", gpu->capability / 10, gpu->capability % 10);
    case TOTAL:
        return xasprintf("%zu", gpu->mebibytes);
    case FREE:
        return gpu->is_idle ? xasprintf("%zu", gpu->mebibytes) : NULL;
    case ZERO:
        return gpu->is_idle ? xstrdup("0") : NULL;
    case MODE:
        return gpu->is_idle ? xstrdup("Default") : NULL;
    default:
        return NULL;
    }
}

void gpu_query_row(const struct gpu_query *query, const struct queried_gpu *gpu, struct buf *out)
{
    if (query->is_of_processes)
        return;
    for (size_t i = 0; i < query->fields.count; i++) {
        struct field field = look_up(query, query->fields.items[i]);
        char *value = value_of(field.answer, gpu);

        buf_addf(out, "%s%s", i ? ", " : "", value ? value : "[N/A]");
        if (value && field.unit && !query->no_units)
            buf_addf(out, " %s", field.unit);
        free(value);
    }
    buf_addc(out, '\n');
}

void gpu_query_list_fields(struct buf *out)
{
    for (const struct field *field = gpu_fields; field->name; field++)
        buf_addf(out, "\"%s\"\n", field->name);
}
