/* Writes the watcher's list of functions from the symbols of the toolkit's runtime library. */
#include "device/gpu/watcher.h"

#include "base/files.h"
#include "compile/runtime_library.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The runtime's functions that return no status. The watcher wraps the last two by hand. */
static const char WITHOUT_STATUS[] = "cudaCreateChannelDesc cudaGetErrorName cudaGetErrorString";
/* What the code that nvcc generates calls for a launch. */
static const char GENERATED_CALLS[] =
    "__cudaLaunchKernel __cudaGetKernel __cudaPopCallConfiguration";
static const char WRAPPED_BY_HAND[] = "cudaGetErrorName cudaGetErrorString __cudaRegisterFunction";

/* A symbol's forms add suffixes to the function's name: _v2, _ptsz, _ptds. */
static size_t name_length(const char *symbol)
{
    size_t underscores = strspn(symbol, "_");

    return underscores + strcspn(symbol + underscores, "_");
}

static bool returns_status(const char *symbol)
{
    size_t length = name_length(symbol);

    if (text_starts(symbol, "cuda"))
        return !text_among(symbol, length, WITHOUT_STATUS);
    return text_among(symbol, length, GENERATED_CALLS);
}

/* An archive opens with its index: a header, a big-endian count, as many offsets, then names. */
static void read_archive_index(const struct buf *archive, struct strv *symbols)
{
    enum { COUNT_AT = 8 + 60, WORD = 4 };
    const unsigned char *bytes = (const unsigned char *)archive->data;
    size_t count = 0;

    if (archive->length < COUNT_AT + WORD || !text_starts(archive->data, "!<arch>\n/ "))
        return;
    for (int i = 0; i < WORD; i++)
        count = count << 8 | bytes[COUNT_AT + i];
    for (size_t at = COUNT_AT + WORD * (count + 1); count-- && at < archive->length;) {
        if (returns_status(archive->data + at))
            strv_push(symbols, archive->data + at);
        at += strlen(archive->data + at) + 1;
    }
}

static bool write_wrappers(const char *path, const struct strv *symbols)
{
    struct buf source = BUF_INIT;

    buf_adds(&source, "#include \"gpu/watch.h\"\n");
    for (size_t i = 0; i < symbols->count; i++) {
        const char *symbol = symbols->items[i];

        buf_addf(&source, "JC_WATCH(%s, \"%.*s\", %d)\n", symbol, (int)name_length(symbol), symbol,
                 text_ends(symbol, "_ptsz") || text_ends(symbol, "_ptds"));
    }

    bool ok = file_write(path, source.data, source.length);
    buf_release(&source);
    return ok;
}

/* Without a compiler, only the flags are added. */
static enum tool_result add_watcher(const struct workspace *workspace,
                                    const struct toolkit *toolkit,
                                    const struct host_compiler *compiler, const struct strv *flags,
                                    struct strv *link, struct buf *messages)
{
    char *library = toolkit_find_library(toolkit, "libcudart_static.a");
    char *wrappers = path_join(workspace->scratch, "wrappers.c");
    char *object = NULL;
    struct buf archive = BUF_INIT;
    struct strv symbols = STRV_INIT;
    enum tool_result result = TOOL_FAILED;

    if (library && file_read(library, &archive))
        read_archive_index(&archive, &symbols);
    if (!symbols.count)
        buf_addf(messages,
                 "error: the toolkit in %s has no usable libcudart_static.a. Install its "
                 "runtime package too.\n",
                 toolkit->root);
    else if (!compiler)
        result = TOOL_OK;
    else if (!write_wrappers(wrappers, &symbols))
        buf_addf(messages, "error: cannot write a temporary file: %s\n", strerror(errno));
    else
        result = runtime_library(workspace, compiler,
                                 &(struct runtime_recipe){RUNTIME_GPU_WATCHER, flags, wrappers},
                                 &object, messages);
    if (object)
        strv_take(link, object);
    strv_split(&symbols, WRAPPED_BY_HAND, " ");
    for (size_t i = 0; i < symbols.count; i++)
        strv_pushf(link, "-Wl,--wrap=%s", symbols.items[i]);
    strv_release(&symbols);
    buf_release(&archive);
    free(wrappers);
    free(library);
    return result;
}

enum tool_result watcher_link(const struct workspace *workspace, const struct toolkit *toolkit,
                              const struct host_compiler *compiler, struct strv *link,
                              struct buf *messages)
{
    /* A shared library has a CUDA runtime of its own, and must not call into the program's. */
    struct strv flags = {(char *[]){"-fvisibility=hidden", NULL}, 1};

    return add_watcher(workspace, toolkit, compiler, &flags, link, messages);
}

enum tool_result watcher_link_live(const struct workspace *workspace, const struct toolkit *toolkit,
                                   const struct host_compiler *compiler, struct strv *link,
                                   struct buf *messages)
{
    strv_push(link, "-Wl,--wrap=__cudaRegisterVar,--wrap=__cudaRegisterManagedVar");
    return add_watcher(workspace, toolkit, compiler, NULL, link, messages);
}
