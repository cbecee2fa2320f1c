/* What a source includes, and the libraries that follow from it. */
#include "source/cxx/includes.h"

#include "base/installed.h"
#include "base/set.h"

#include <stdlib.h>
#include <string.h>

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

char *includes_target(const struct token *token, bool *quoted)
{
    if (token->kind != TOKEN_DIRECTIVE)
        return NULL;

    struct tokens inner = tokens_of_directive(token);
    char *target = NULL;

    if (inner.count >= 2 && token_is(&inner.items[0], "include") &&
        strchr("\"<", inner.items[1].text[0])) {
        const char *name = inner.items[1].text + 1, *limit = token->text + token->length;

        *quoted = name[-1] == '"';
        const char *end = memchr(name, *quoted ? '"' : '>', (size_t)(limit - name));
        target = end ? xstrndup(name, (size_t)(end - name)) : NULL;
    }
    tokens_release(&inner);
    return target;
}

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

void includes_scan(const char *text, size_t length, struct flags *flags, struct strv *quoted)
{
    struct tokens tokens = tokens_read(text, length);
    struct set listed = {0};

    for (size_t i = 0; i < quoted->count; i++)
        set_add(&listed, quoted->items[i]);
    for (const struct token *token = tokens.items; token->kind != TOKEN_END; token++) {
        bool is_quoted = false;
        char *header = includes_target(token, &is_quoted);

        for (size_t i = 0; header && i < COUNT_OF(needs); i++)
            if (text_is_among(header, needs[i].headers))
                add_once(flags, needs[i].option, needs[i].value);
        if (text_equal(header, "notebook.h"))
            add_notebook_header(flags);
        if (header && is_quoted && set_add(&listed, header))
            strv_push(quoted, header);
        if (token->kind == TOKEN_DIRECTIVE && is_openmp_pragma(token))
            add_once(flags, "Xcompiler", "-fopenmp");
        if (is_driver_call(token) && is_driver_family(token))
            add_once(flags, "l", "cuda");
        free(header);
    }
    set_release(&listed);
    tokens_release(&tokens);
}
