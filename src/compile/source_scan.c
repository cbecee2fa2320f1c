/* Reads sources roughly, without preprocessing them. */
#include "compile/source_scan.h"

#include "base/files.h"
#include "base/installed.h"
#include "compile/compat.h"
#include "compile/spec.h"
#include "source/cxx/includes.h"

#include <stdlib.h>
#include <string.h>

enum { HEADER_LIMIT = 200 };

static const struct {
    const char *headers;
    const char *option;
    const char *value;
} needs[] = {
    {"cublas.h cublas_v2.h cublasXt.h", "l", "cublas"},
    {"cublasLt.h", "l", "cublasLt"},
    {"curand.h", "l", "curand"},
    {"cufft.h cufftXt.h", "l", "cufft"},
    {"cufftw.h", "l", "cufftw"},
    {"cusparse.h cusparse_v2.h", "l", "cusparse"},
    {"cusolverDn.h cusolverSp.h cusolverRf.h", "l", "cusolver"},
    {"cusolverDn.h cusolverSp.h", "l", "cublas"},
    {"cusolverSp.h", "l", "cusparse"},
    {"cudnn.h", "l", "cudnn"},
    {"nccl.h", "l", "nccl"},
    {"nvrtc.h", "l", "nvrtc"},
    {"omp.h", "Xcompiler", "-fopenmp"},
};

static const char *const signs_of_device[] = {"<<<",        "cudaMalloc", "cudaMem",
                                              "cudaLaunch", "thrust",     "cublas"};

static void add_once(struct flags *flags, const char *option, const char *value)
{
    for (size_t i = 0; i < flags->count; i++)
        if (flag_is(&flags->items[i], option) && text_equal(flags->items[i].value, value))
            return;
    flags_add(flags, option, value);
}

/* After the user's own folders, so that a notebook.h of theirs wins. */
static void add_notebook_header(struct flags *flags)
{
    char *folder = installed_path("runtime/notebook");

    add_once(flags, "isystem", folder);
    free(folder);
}

static bool is_openmp_pragma(const struct token *directive)
{
    struct tokens inner = tokens_of_directive(directive);
    bool is_openmp =
        inner.count >= 2 && token_is(&inner.items[0], "pragma") && token_is(&inner.items[1], "omp");

    tokens_release(&inner);
    return is_openmp;
}

/* Half of all beginners' programs include cuda.h, and almost none of them use it. */
static bool is_driver_call(const struct token *token)
{
    return token->kind == TOKEN_NAME && token->length > 3 && text_starts(token->text, "cu") &&
           token->text[2] >= 'A' && token->text[2] <= 'Z' && token_is(token + 1, "(");
}

static bool is_driver_family(const struct token *token)
{
    static const char *const families[] = {
        "Init",  "Driver", "Device", "Ctx",     "Mem",     "Module",    "Launch", "Stream",
        "Event", "Func",   "Get",    "Library", "Pointer", "Occupancy", "Tensor", "Link"};

    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (token->length >= 2 + strlen(families[i]) && text_starts(token->text + 2, families[i]))
            return true;
    return false;
}

bool source_scan_add_libraries(const char *text, size_t length, struct flags *flags)
{
    struct tokens tokens = tokens_read(text, length);
    bool includes_mpi = false;

    for (const struct token *token = tokens.items; token->kind != TOKEN_END; token++) {
        bool is_quoted;
        char *header = includes_target(token, &is_quoted);

        for (size_t i = 0; header && i < COUNT_OF(needs); i++)
            if (text_is_among(header, needs[i].headers))
                add_once(flags, needs[i].option, needs[i].value);
        includes_mpi |= text_equal(header, "mpi.h");
        if (text_equal(header, "notebook.h"))
            add_notebook_header(flags);
        if (token->kind == TOKEN_DIRECTIVE && is_openmp_pragma(token))
            add_once(flags, "Xcompiler", "-fopenmp");
        if (is_driver_call(token) && is_driver_family(token))
            add_once(flags, "l", "cuda");
        free(header);
    }
    tokens_release(&tokens);
    return includes_mpi;
}

/* Releases the `folders`, which come before those of -I. */
static char *find_in(struct strv *folders, const struct flags *flags, const char *name)
{
    char *found = NULL;

    for (size_t i = 0; i < flags->count; i++)
        if (flag_is(&flags->items[i], "I"))
            strv_split(folders, flags->items[i].value, ",");
    for (size_t i = 0; i < folders->count && !found; i++) {
        char *path = path_join(folders->items[i], name);

        found = file_is_folder(path) ? NULL : realpath(path, NULL);
        free(path);
    }
    strv_release(folders);
    return found;
}

char *source_scan_find_header(const struct flags *flags, const char *folder, const char *name)
{
    struct strv folders = STRV_INIT;

    strv_push_all(&folders, folder, ".", NULL);
    for (size_t i = 0; i < flags->count; i++)
        if (flag_is(&flags->items[i], "Xcompiler") && text_starts(flags->items[i].value, "-iquote"))
            strv_push(&folders, flags->items[i].value + strlen("-iquote"));
    return find_in(&folders, flags, name);
}

char *source_scan_find_angled(const struct flags *flags, const char *name)
{
    struct strv folders = STRV_INIT;
    char *found = find_in(&folders, flags, name);
    char *folder =
        found ? xstrndup(found, strlen(found) - (text_ends(found, name) ? strlen(name) : 0)) : NULL;
    char *runtime = folder ? path_join(folder, "cuda_runtime.h") : NULL;

    /* Many a command names the toolkit's own folder. */
    if (runtime && file_exists(runtime))
        xreplace(&found, NULL);
    free(runtime);
    free(folder);
    return found;
}

static void note_words(struct source_scan *scan, const char *text)
{
    scan->has_kernels |= text_has_word(text, "__global__");
    scan->chooses_device |= text_has_word(text, "cudaSetDevice") ||
                            text_has_word(text, "findCudaDevice") ||
                            text_has_word(text, "gpuDeviceInit");
    for (size_t i = 0; i < COUNT_OF(signs_of_device); i++)
        scan->mentions_device |= strstr(text, signs_of_device[i]) != NULL;
    compat_list_calls(text, &scan->changed_calls);
}

static void add_own_headers(const struct flags *flags, const char *path, const struct buf *text,
                            struct strv *files)
{
    struct strv quoted = STRV_INIT;
    char *folder = path_parent(path);

    includes_list_quoted(buf_text(text), text->length, &quoted);
    for (size_t i = 0; i < quoted.count; i++) {
        char *header = source_scan_find_header(flags, folder, quoted.items[i]);

        if (header)
            strv_push_unique(files, header);
        free(header);
    }
    free(folder);
    strv_release(&quoted);
}

void source_scan_run(struct source_scan *scan, struct flags *flags)
{
    struct strv files = STRV_INIT;

    for (size_t i = 0; i < flags->count; i++)
        if (build_is_source(&flags->items[i]))
            strv_push_unique(&files, flags->items[i].value);
    for (size_t i = 0; i < files.count && i < HEADER_LIMIT; i++) {
        struct buf text = BUF_INIT;

        file_read(files.items[i], &text);
        scan->includes_mpi |= source_scan_add_libraries(buf_text(&text), text.length, flags);
        note_words(scan, buf_text(&text));
        add_own_headers(flags, files.items[i], &text, &files);
        buf_release(&text);
    }
    strv_release(&files);
}

void source_scan_release(struct source_scan *scan)
{
    strv_release(&scan->changed_calls);
}
