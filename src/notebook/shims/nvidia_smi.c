/* Answers a script's questions as nvidia-smi would, and otherwise describes the machine. */
#include "notebook/shims/nvidia_smi.h"

#include "base/files.h"
#include "notebook/shims/gpu_query.h"
#include "runtime/common/cpu_identity.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* nvidia-smi's own statuses. */
enum { EXIT_BAD_ARGUMENT = 2, EXIT_UNAVAILABLE = 3, EXIT_NOT_FOUND = 6 };
enum { USUAL_LOOP_SECONDS = 5 };

/* Its texts are borrowed from the command line. */
struct request {
    enum { DESCRIBE, LIST, QUERY, DETAILS, FIELDS } kind;
    struct gpu_query query;
    const char *ids, *file, *format;
    const char *other; /* the first word that is none of ours */
    bool wants_xml;
    double period; /* in seconds; 0 to answer once */
};

int nvidia_smi_describe_fallback(const struct notebook *notebook, const char *missing)
{
    const struct host_compiler *compiler = &notebook->machine.compiler;

    printf(
        "%s\nCells and !nvcc build for the CPU device instead, which runs CUDA on this machine's "
        "%ld CPU core%s and checks it for bugs.\nIt compiles with %s. %%device has the details.\n",
        missing, sysconf(_SC_NPROCESSORS_ONLN), text_plural(sysconf(_SC_NPROCESSORS_ONLN)),
        compiler->path ? compiler->version : "g++, which is not installed yet");
    return EXIT_SUCCESS;
}

static int describe(const struct notebook *notebook)
{
    struct buf description = BUF_INIT;

    if (!notebook->machine.gpus.count)
        return nvidia_smi_describe_fallback(notebook, "There is no GPU here, and no nvidia-smi.");
    machine_describe(&notebook->machine, &description);
    printf("nvidia-smi is not installed. This is what the driver says:\n%s", description.data);
    buf_release(&description);
    return EXIT_SUCCESS;
}

/* As nvidia-smi does, on stdout. */
static int refuse(int status, const char *message)
{
    printf("%s\n", message);
    return status;
}

static bool set_period(struct request *request, const char *value, double unit, struct error *err)
{
    char *rest;

    request->period = (double)strtol(value, &rest, 10) * unit;
    return (!*rest && request->period > 0) ||
           error_set(err, "A loop takes a whole number above 0, not %.100s.", value);
}

static bool apply(struct request *request, const char *name, const char *value, struct error *err)
{
    if (text_starts(name, "--query-")) {
        request->kind = QUERY;
        request->query.is_of_processes = !text_equal(name, "--query-gpu");
        return gpu_query_add_fields(&request->query, value, err);
    }
    if (text_is_among(name, "-l --loop"))
        return set_period(request, value, 1, err);
    if (text_is_among(name, "-lms --loop-ms"))
        return set_period(request, value, 0.001, err);
    if (text_equal(name, "--format"))
        request->format = value;
    else if (text_is_among(name, "-i --id"))
        request->ids = value;
    else if (text_is_among(name, "-f --filename"))
        request->file = value;
    return true;
}

/* option = name [ "=" value | value-word ] */
static bool parse_one(struct request *request, const struct strv *words, size_t *index,
                      struct error *err)
{
    static const char WITH_VALUE[] = "--query-gpu --query-compute-apps --format -i --id -f "
                                     "--filename -l --loop -lms --loop-ms -d --display";
    const char *word = words->items[(*index)++], *next = words->items[*index];
    char *name = xstrndup(word, strcspn(word, "="));
    const char *value = strchr(word, '=') ? strchr(word, '=') + 1 : NULL;
    bool ok = true;

    if (!value && next && next[0] != '-' && text_is_among(name, WITH_VALUE))
        value = words->items[(*index)++];
    if (text_is_among(word, "-L --list-gpus"))
        request->kind = LIST;
    else if (text_is_among(word, "-q --query"))
        request->kind = DETAILS;
    else if (text_equal(word, "--help-query-gpu"))
        request->kind = FIELDS;
    else if (text_is_among(word, "-x --xml-format"))
        request->wants_xml = true;
    else if (!value && text_is_among(name, "-l --loop"))
        request->period = USUAL_LOOP_SECONDS;
    else if (text_is_among(name, WITH_VALUE))
        ok = value ? apply(request, name, value, err) : error_set(err, "%s needs a value.", name);
    else if (!request->other)
        request->other = word;
    free(name);
    return ok;
}

static bool parse(struct request *request, const struct strv *words, struct error *err)
{
    for (size_t index = 0; index < words->count;)
        if (!parse_one(request, words, &index, err))
            return false;
    /* A format shows that a script is asking, which must not take our description for data. */
    if (request->other && (request->kind != DESCRIBE || request->format))
        return error_set(err, "The notebook's stand-in for nvidia-smi does not know %.100s.",
                         request->other);
    if ((request->kind == QUERY) != (request->format != NULL))
        return error_set(err, "--query-gpu=FIELDS and --format=csv go together.");
    return !request->format || gpu_query_set_format(&request->query, request->format, err);
}

static void add_cpu_uuid(struct buf *out)
{
    buf_adds(out, "GPU");
    for (size_t i = 0; JC_CPU_UUID[i]; i++)
        buf_addf(out, "%s%02x", i == 0 || (i >= 4 && i <= 10 && i % 2 == 0) ? "-" : "",
                 JC_CPU_UUID[i]);
}

/* The CPU device has the capability that programs are built for. */
static int cpu_capability(const struct notebook *notebook, struct error *err)
{
    struct flags flags = {0};
    struct strv notes = STRV_INIT;
    struct target target;
    bool ok = settings_target(&notebook->settings, &notebook->machine, "cpu", &target, err) &&
              target_complete_flags(&target, &flags, &notes, err);
    int capability = ok ? arch_newest_target(&target.archs, &flags) : 0;

    strv_release(&notes);
    flags_release(&flags);
    return capability;
}

/* Those that -i names, in its order; or all. Returns how many, or 0 if one does not exist. */
static size_t select_gpus(const struct gpus *gpus, const struct queried_gpu *cpu, const char *ids,
                          struct queried_gpu **chosen)
{
    size_t count = 0, all = gpus->count ? gpus->count : 1;
    struct strv names = STRV_INIT;
    bool ok = true;

    strv_split(&names, ids ? ids : "", ",");
    for (size_t i = 0; ok && i < (ids ? names.count : all); i++) {
        char *rest = "";
        bool is_cpu = ids && !gpus->count && text_equal(names.items[i], cpu->uuid);
        size_t index = ids && !is_cpu ? strtoul(names.items[i], &rest, 10) : is_cpu ? 0 : i;

        ok = !*rest && index < all;
        if (ok && gpus->count)
            *APPEND(*chosen, count) = (struct queried_gpu){
                index, all, gpus->items[index].name, .capability = gpus->items[index].capability,
                .mebibytes = (size_t)(gpus->items[index].gibibytes * 1024)};
        else if (ok)
            *APPEND(*chosen, count) = *cpu;
    }
    strv_release(&names);
    return ok ? count : 0;
}

static void add_details(const struct queried_gpu *gpu, struct buf *out)
{
    static const char LINE[] = "%-42s: ";

    buf_addf(out, "GPU %zu\n", gpu->index);
    buf_addf(out, LINE, "    Product Name");
    buf_addf(out, "%s\n    FB Memory Usage\n", gpu->name);
    buf_addf(out, LINE, "        Total");
    buf_addf(out, "%zu MiB\n", gpu->mebibytes);
    if (!gpu->is_idle)
        return;
    buf_addf(out, LINE, "        Used");
    buf_adds(out, "0 MiB\n");
    buf_addf(out, LINE, "        Free");
    buf_addf(out, "%zu MiB\n", gpu->mebibytes);
}

static void add_answer(const struct request *request, const struct queried_gpu *gpu,
                       struct buf *out)
{
    if (request->kind == QUERY)
        gpu_query_row(&request->query, gpu, out);
    else if (request->kind == DETAILS)
        add_details(gpu, out);
    else
        buf_addf(out, "GPU %zu: %s (UUID: %s)\n", gpu->index, gpu->name,
                 gpu->uuid ? gpu->uuid : "N/A");
}

/* Whether another round is due. */
static bool await_round(struct loop *loop, double period)
{
    double due = loop_now() + period;

    for (double left = period; left > 0 && !loop_interrupted(loop); left = due - loop_now())
        loop_step(loop, left);
    return period > 0 && !loop_interrupted(loop);
}

static void print_rounds(struct loop *loop, const struct request *request,
                         const struct queried_gpu *gpus, size_t count)
{
    struct buf text = BUF_INIT;
    bool is_read;

    if (request->kind == QUERY)
        gpu_query_header(&request->query, &text);
    do {
        for (size_t i = 0; i < count; i++)
            add_answer(request, &gpus[i], &text);
        is_read = file_write_all(STDOUT_FILENO, buf_text(&text), text.length);
        buf_release(&text);
    } while (is_read && await_round(loop, request->period));
}

static int answer(const struct notebook *notebook, const struct request *request)
{
    const struct gpus *real = &notebook->machine.gpus;
    struct buf uuid = BUF_INIT;
    struct queried_gpu *gpus = NULL;
    struct error err;
    int capability = real->count ? 0 : cpu_capability(notebook, &err), status = EXIT_SUCCESS;

    if (!real->count && !capability)
        return refuse(EXIT_BAD_ARGUMENT, err.message);
    add_cpu_uuid(&uuid);

    struct queried_gpu cpu = {0, 1, JC_CPU_NAME, uuid.data, capability, jc_cpu_mebibytes(), true};
    size_t count = select_gpus(real, &cpu, request->ids, &gpus);
    if (!count) {
        error_set(&err, "No device has the id %.100s. nvidia-smi -L lists them.", request->ids);
        status = refuse(EXIT_NOT_FOUND, err.message);
    } else if (request->file && !freopen(request->file, "w", stdout)) {
        error_set_errno(&err, "Cannot write to %.200s", request->file);
        fprintf(stderr, "%s\n", err.message);
        status = EXIT_BAD_ARGUMENT;
    } else {
        print_rounds(notebook->workspace.loop, request, gpus, count);
    }
    free(gpus);
    buf_release(&uuid);
    return status;
}

static int list_fields(void)
{
    struct buf text = BUF_INIT;

    gpu_query_list_fields(&text);
    fputs(text.data, stdout);
    buf_release(&text);
    return EXIT_SUCCESS;
}

int nvidia_smi_shim(struct notebook *notebook, const struct strv *words)
{
    struct request request = {0};
    struct error err;
    int status;

    if (!parse(&request, words, &err))
        status = refuse(EXIT_BAD_ARGUMENT, err.message);
    else if (request.wants_xml)
        status = refuse(EXIT_UNAVAILABLE, "The notebook's stand-in for nvidia-smi writes no XML. "
                                          "Use --query-gpu=FIELDS --format=csv.");
    else if (request.kind == FIELDS)
        status = list_fields();
    else if (!machine_probe(&notebook->machine, &notebook->workspace))
        status = EXIT_FAILURE;
    else
        status = request.kind == DESCRIBE ? describe(notebook) : answer(notebook, &request);
    strv_release(&request.query.fields);
    return status;
}
