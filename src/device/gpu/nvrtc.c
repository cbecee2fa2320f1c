/* Decides whether NVRTC would build what nvcc would, and asks helpers/nvrtc.c. */
#include "device/gpu/nvrtc.h"

#include "base/files.h"
#include "base/installed.h"
#include "base/set.h"
#include "cache/reuse.h"
#include "cache/store.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* They stand empty, so code that needs more of them than jc_nvrtc.h has does not build. */
static const char EMPTY_HEADERS[] =
    "assert.h ctype.h float.h limits.h math.h stdint.h stdio.h stdlib.h string.h time.h stddef.h "
    "cassert cfloat climits cmath cstddef cstdint cstdio cstdlib cuda.h cuda_runtime.h "
    "device_launch_parameters.h iostream vector";
static const char TOOLKIT_HEADERS[] = "cuda_fp16.h cuda_bf16.h mma.h cooperative_groups.h";
static const char SAME_FLAGS[] =
    "D U std use_fast_math ftz fmad prec-div prec-sqrt maxrregcount lineinfo";
static const char HOST_FLAGS[] = "O g l L";

static bool knows_headers(const struct set *includes)
{
    SET_FOREACH(includes, include)
        if (include[0] != '<' || !(text_is_among(include + 1, EMPTY_HEADERS) ||
                                   text_is_among(include + 1, TOOLKIT_HEADERS)))
            return false;
    return true;
}

/* The image holds no PTX, so it must be for this very GPU. */
static bool add_options(const struct target *target, const struct flags *flags, struct strv *words)
{
    for (const struct flag *flag = flags->items; flag < flags->items + flags->count; flag++) {
        const char *value = flag->value ? flag->value : "";

        if (flag->kind != FLAG_OPTION || strpbrk(value, ",\"'\\ "))
            return false;
        if (flag_is(flag, "arch") && text_starts(value, "sm_") &&
            (!target->archs.gpu || arch_number(value) == target->archs.gpu))
            strv_pushf(words, "-arch=%s", value);
        else if (text_is_among(flag->name, SAME_FLAGS))
            strv_pushf(words, "-%s%s%s", flag->name, *value && flag->name[1] ? "=" : "", value);
        else if (!text_is_among(flag->name, HOST_FLAGS))
            return false;
    }
    strv_pushf(words, "-I%s", target->machine->toolkit.include_folder);
    strv_pushf(words, "-I%s/cccl", target->machine->toolkit.include_folder);
    strv_push(words, "-diag-suppress=177,550");
    return true;
}

static json_t *new_request(const struct kernels_build *build, const struct strv *options)
{
    char *path = installed_path("runtime/include/jc_nvrtc.h");
    struct buf source = BUF_INIT;
    struct strv headers = STRV_INIT;

    file_read(path, &source);
    buf_adds(&source, build->source);
    strv_split(&headers, EMPTY_HEADERS, " ");

    json_t *request =
        json_pack("{sosososo}", "source", json_text(source.data), "options", json_texts(options),
                  "empty_headers", json_texts(&headers), "kernels", json_texts(build->kernels));
    strv_release(&headers);
    buf_release(&source);
    free(path);
    return request;
}

static void on_output(void *context, enum stream stream, const char *bytes, size_t length)
{
    if (stream == STREAM_OUT)
        buf_add(&((struct nvrtc *)context)->answer, bytes, length);
}

static void start(struct nvrtc *nvrtc, struct loop *loop, const char *library)
{
    struct strv argv = STRV_INIT, env = STRV_INIT;
    struct error unused;

    if (nvrtc->job && !job_finished(nvrtc->job) && text_equal(nvrtc->library, library))
        return;

    char *folder = path_parent(library);
    nvrtc_release(nvrtc);
    nvrtc->library = xstrdup(library);
    strv_take(&argv, installed_path("nvrtc"));
    strv_push(&argv, library);
    /* It loads its built-ins by name. Its own cache would have it start the driver. */
    strv_pushf(&env, "LD_LIBRARY_PATH=%s", folder);
    strv_push(&env, "CUDA_CACHE_DISABLE=1");
    nvrtc->job = job_start(loop,
                           &(struct job_spec){&argv, &env, "/", JOB_INPUT_PIPE,
                                              .on_output = on_output, .context = nvrtc},
                           &unused);
    strv_release(&env);
    strv_release(&argv);
    free(folder);
}

/* Returns the new answer, or NULL. */
static json_t *ask(struct kernels_build *build, json_t *request)
{
    struct nvrtc *nvrtc = build->nvrtc;
    struct loop *loop = build->workspace->loop;
    char *output = path_join(build->workspace->scratch, "kernels.cubin");
    struct buf line = BUF_INIT;

    json_object_set_new(request, "output", json_text(output));
    json_add_line(&line, request);
    job_send_input(nvrtc->job, line.data, line.length);
    while (!text_ends(buf_text(&nvrtc->answer), "\n") && !job_finished(nvrtc->job) &&
           !loop_interrupted(loop))
        loop_step(loop, -1);

    json_t *answer = json_loads(buf_text(&nvrtc->answer), 0, NULL);
    buf_release(&nvrtc->answer);
    if (!answer)
        nvrtc_release(nvrtc);
    if (!json_get_bool(answer, "built", false) || !file_read(output, &build->image)) {
        json_decref(answer);
        answer = NULL;
    }
    unlink(output);
    buf_release(&line);
    free(output);
    return answer;
}

static json_t *recall_or_ask(const struct toolkit *toolkit, struct kernels_build *build,
                             json_t *request)
{
    struct buf key = BUF_INIT;

    buf_addf(&key, "%s\n%s\n", build->nvrtc->library, toolkit->release);
    json_add_line(&key, request);

    json_t *answer = store_get(build->workspace->cache, &key, &build->image);
    if (!answer && (answer = ask(build, request)))
        store_put(build->workspace->cache, &key, json_deep_copy(answer), &build->image);
    buf_release(&key);
    return answer;
}

bool nvrtc_build(const struct target *target, struct kernels_build *build)
{
    const struct toolkit *toolkit = &target->machine->toolkit;
    char *pattern = xasprintf("libnvrtc.so.%d*", toolkit->version / 1000);
    char *library = toolkit->nvcc ? toolkit_find_library(toolkit, pattern) : NULL;
    struct strv options = STRV_INIT;
    json_t *request = NULL, *answer = NULL;

    if (library && !reuse_is_off() && knows_headers(build->includes) &&
        add_options(target, build->flags, &options)) {
        start(build->nvrtc, build->workspace->loop, library);
        request = new_request(build, &options);
        answer = build->nvrtc->job ? recall_or_ask(toolkit, build, request) : NULL;
    }
    build->symbols = json_incref(json_object_get(answer, "symbols"));
    build->has_warnings = json_get_bool(answer, "has_warnings", false);
    json_decref(answer);
    json_decref(request);
    strv_release(&options);
    free(library);
    free(pattern);
    return build->symbols;
}

void nvrtc_release(struct nvrtc *nvrtc)
{
    job_abandon(nvrtc->job);
    buf_release(&nvrtc->answer);
    free(nvrtc->library);
    *nvrtc = (struct nvrtc){0};
}
