/* Runs a kernel whose result is known, and keeps what is said meanwhile in case it fails. */
#include "cli/trial.h"

#include "base/strv.h"
#include "cache/file_facts.h"

#include <string.h>

static const char PROGRAM[] = "#include <stdio.h>\n"
                              "__global__ void twice(int *n) { *n *= 2; }\n"
                              "int main() {\n"
                              "    int n = 21, *on_device;\n"
                              "    cudaMalloc(&on_device, sizeof n);\n"
                              "    cudaMemcpy(on_device, &n, sizeof n, cudaMemcpyHostToDevice);\n"
                              "    twice<<<1, 1>>>(on_device);\n"
                              "    cudaMemcpy(&n, on_device, sizeof n, cudaMemcpyDeviceToHost);\n"
                              "    cudaFree(on_device);\n"
                              "    printf(\"twice 21 is %d\\n\", n);\n"
                              "}\n";
static const char RIGHT_ANSWER[] = "twice 21 is 42";

struct transcript {
    struct output output;
    struct buf text;
};

static void keep_stream(struct output *output, enum stream stream, const char *bytes, size_t length)
{
    (void)stream;
    buf_add(&((struct transcript *)output)->text, bytes, length);
}

static void keep_display(struct output *output, json_t *data, bool is_result)
{
    (void)is_result;
    buf_addf(&((struct transcript *)output)->text, "%s\n", json_get_text(data, "text/plain", ""));
    json_decref(data);
}

static bool is_never_congested(struct output *output)
{
    (void)output;
    return false;
}

static void add_indented(const char *text, struct buf *report)
{
    struct strv lines = STRV_INIT;

    strv_split(&lines, text, "\n");
    for (size_t i = 0; i < lines.count; i++)
        buf_addf(report, "           %s\n", lines.items[i]);
    strv_release(&lines);
}

bool trial_run(struct notebook *notebook, struct buf *report)
{
    struct transcript transcript = {.output = {.stream = keep_stream,
                                               .display = keep_display,
                                               .congested = is_never_congested}};
    struct outcome outcome = {0};
    struct buf source = BUF_INIT;

    /* A program from the cache would say nothing about the tools as they are now. */
    buf_addf(&source, "%s// %.6f\n", PROGRAM, file_facts_now());
    notebook_run_text(notebook, "trial.cu", &source, "--timeout 60", &transcript.output, &outcome);

    bool ok = !outcome.failure && strstr(buf_text(&transcript.text), RIGHT_ANSWER);
    if (ok) {
        buf_adds(report, "Trial:     a small program was built, and its kernel ran\n");
    } else {
        buf_addf(report, "Problem:   A small program %s:\n",
                 !outcome.failure                     ? "gave a wrong result"
                 : outcome.failure == FAILURE_COMPILE ? "did not build"
                                                      : "did not run");
        if (outcome.failure)
            outcome_show(&outcome, &transcript.text);
        add_indented(buf_text(&transcript.text), report);
    }
    buf_release(&source);
    buf_release(&transcript.text);
    outcome_release(&outcome);
    return ok;
}
