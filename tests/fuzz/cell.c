/* A notebook's cells of code: split, composed and remembered, completed and inspected. */
#include "compile/source_scan.h"
#include "fuzz.h"
#include "notebook/notebook.h"
#include "notebook/state/state.h"
#include "source/cell/characters.h"
#include "source/cell/mistakes.h"
#include "source/compose/compose.h"
#include "source/compose/order.h"
#include "source/compose/snippet.h"
#include "source/compose/split.h"
#include "source/compose/unfinished.h"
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

static void remember(const char *text, const char *id, bool is_loose)
{
    struct definitions *remembered = &notebook->definitions;
    struct cursor code = {text, 1};
    struct items cell = split_items(code, cell_name_of(text),
                                    &(struct surroundings){&remembered->current, id, NULL});
    struct lineup lineup = {
        .cell = &cell, .cell_id = id, .role = ROLE_PROGRAM, .is_loose = is_loose};
    struct selection selection = {.lineup = &lineup, .circumstances = ""};
    struct set early = {0};
    struct buf said = BUF_INIT;

    if (!split_has_main(text))
        lineup.role =
            snippet_place(&cell, &remembered->current, &early) ? ROLE_SNIPPET : ROLE_DEFINITIONS;
    order_arrange(&lineup, &remembered->current);
    selection_choose(&selection);
    free(compose(&selection, &(struct additions){.result_helper = ""}));
    unfinished_find(code, &cell, &said);
    for (size_t i = 0; i < cell.count; i++)
        if (definitions_kind_of(&cell.items[i]))
            definitions_add_title(&cell.items[i], &said);
    if (lineup.role != ROLE_PROGRAM)
        definitions_remember(remembered, &lineup);
    buf_release(&said);
    set_release(&early);
    selection_release(&selection);
    order_release(&lineup);
    items_release(&cell);
}

static void ask_for_help(const char *code, size_t cursor)
{
    struct language language = notebook_language(notebook, NULL);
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
        remember(code, ids[i % COUNT_OF(ids)], strlen(code) % 2);
        if (i + 1 == cells.count)
            ask_for_help(code, strlen(code));
        free(code);
    }
    definitions_release(&notebook->definitions);
    strv_release(&cells);
    free(text);
    return 0;
}
