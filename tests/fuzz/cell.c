/* A notebook's cells of code: split, composed and remembered, completed and inspected. */
#include "compile/source_scan.h"
#include "fuzz.h"
#include "notebook/notebook.h"
#include "notebook/state/state.h"
#include "source/cell/characters.h"
#include "source/cell/mistakes.h"
#include "source/compose/compose.h"
#include "source/compose/snippet.h"
#include "source/cxx/includes.h"

static struct loop *loop;
static struct notebook *notebook;

static void close_notebook(void)
{
    notebook_free(notebook);
    loop_free(loop);
}

static void look_for_mistakes(const char *code)
{
    struct buf text = BUF_INIT;
    struct flags flags = {0};
    struct strv quoted = STRV_INIT;

    mistakes_lost_line_breaks(code);
    mistakes_is_python(code);
    mistakes_lookalike(code, &text);
    includes_list_quoted(code, strlen(code), &quoted);
    source_scan_add_libraries(code, strlen(code), &flags);
    strv_release(&quoted);
    flags_release(&flags);
    buf_release(&text);
}

static void remember(const char *code, const char *id)
{
    struct definitions *remembered = &notebook->definitions;
    struct items cell =
        items_split((struct cursor){code, 1}, cell_name_of(code), &remembered->current.all);
    struct items body = {0};
    struct composition composition = {.cell = &cell, .body = &body, .result_helper = ""};
    const struct item **known = definitions_visible(remembered, id, &composition.known_count);
    struct buf titles = BUF_INIT;

    composition.known = known;
    composition.is_definitions =
        !items_has_main(code) && !snippet_separate(&cell, &remembered->current.all, &body);
    compose(&composition);
    for (size_t i = 0; i < cell.count; i++)
        if (definitions_kind_of(&cell.items[i]))
            definitions_add_title(&cell.items[i], &titles);
    composition_release(&composition);
    definitions_remember(remembered, id, &cell);
    buf_release(&titles);
    items_release(&body);
    free(known);
}

static void ask_for_help(const char *code, size_t cursor)
{
    struct language language = notebook_language(notebook);
    struct completions found = {.start = cursor, .end = cursor};
    struct buf text = BUF_INIT;

    language.complete(notebook, code, cursor, &found);
    assert(found.start <= found.end && found.end <= strlen(code));
    language.inspect(notebook, code, cursor, &text);
    buf_release(&text);
    strv_release(&found.matches);
    strv_release(&found.types);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const ids[] = {"a", "b", NULL};
    char *text = fuzz_text(data, size);
    struct strv cells = STRV_INIT;
    struct error err;

    if (!notebook) {
        setenv("JUPYTER_CUDA_NVCC", "none", 1);
        notebook = notebook_new(loop = loop_new(), &err);
        atexit(close_notebook);
    }
    strv_split(&cells, text, FUZZ_SEPARATOR);
    for (size_t i = 0; i < cells.count; i++) {
        char *code = characters_plain_spaces_in_code(cells.items[i]);

        look_for_mistakes(code);
        remember(code, ids[i % COUNT_OF(ids)]);
        if (i + 1 == cells.count)
            ask_for_help(code, strlen(code));
        free(code);
    }
    definitions_release(&notebook->definitions);
    strv_release(&cells);
    free(text);
    return 0;
}
