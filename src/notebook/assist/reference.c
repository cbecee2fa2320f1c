/* What help knows of CUDA. */
#include "notebook/assist/reference.h"

#include "base/files.h"
#include "base/installed.h"
#include "source/compose/split.h"

#include <stdlib.h>
#include <string.h>

static const char TOOLKIT_HEADERS[] =
    "{cuda_runtime_api,driver_types,cuda_runtime,driver_functions,vector_functions,texture_types,"
    "crt/device_functions}.h";
static const char OWN_HEADERS[] = "{cuda_runtime*,driver_*,vector_functions,jc/*}.h";

static void read_headers(struct header_index *api, const char *folder, const char *pattern)
{
    struct strv paths = STRV_INIT;

    folder_glob(folder, pattern, &paths);
    for (size_t i = 0; i < paths.count; i++) {
        struct buf text = BUF_INIT;

        file_read(paths.items[i], &text);
        header_index_read_header(api, buf_text(&text), text.length);
        buf_release(&text);
    }
    strv_release(&paths);
}

const struct header_index *reference_of(struct notebook *notebook)
{
    if (notebook->api.count || !machine_probe(&notebook->machine, &notebook->workspace))
        return &notebook->api;

    char *own_headers = installed_path("runtime/cpu/include"),
         *notes = installed_path("reference.txt");
    struct buf text = BUF_INIT;

    if (notebook->machine.toolkit.nvcc)
        read_headers(&notebook->api, notebook->machine.toolkit.include_folder, TOOLKIT_HEADERS);
    if (!notebook->api.count)
        read_headers(&notebook->api, own_headers, OWN_HEADERS);
    file_read(notes, &text);
    header_index_read_reference(&notebook->api, buf_text(&text));
    buf_release(&text);
    free(notes);
    free(own_headers);
    return &notebook->api;
}

struct items reference_items_of(const char *code)
{
    struct cursor body = {code, 1};

    steps_skip_to_code(&body);
    return split_items(body, (struct cell_name){""}, &(struct surroundings){0});
}

const char *reference_line_at(const char *code, const char *at)
{
    const char *line = at, *marked = text_after(code, "\xEF\xBB\xBF");

    while (line > code && line[-1] != '\n')
        line--;
    if (line == code && marked)
        line = marked;
    line += strspn(line, " \t");
    return line < at ? line : at;
}

/* Looks for `Type variable`, with any * or & between. */
static char *declared_type(const char *code, const char *variable)
{
    struct tokens tokens = tokens_read(code, strlen(code));
    char *type = NULL;

    for (size_t i = 1; i < tokens.count && !type; i++) {
        size_t before = i - 1;

        if (!token_is(&tokens.items[i], variable) || token_among(&tokens.items[i + 1], ". ->"))
            continue;
        while (before > 0 && token_among(&tokens.items[before], "* & const __restrict__"))
            before--;
        if (tokens.items[before].kind == TOKEN_NAME && !token_is(&tokens.items[before], "return"))
            type = token_text(&tokens.items[before]);
    }
    tokens_release(&tokens);
    return type;
}

char *reference_type_of(struct notebook *notebook, const char *code, const char *variable)
{
    const struct items *known = &notebook->definitions.current;
    const struct header_index *api = reference_of(notebook);
    char *type = declared_type(code, variable);

    for (size_t i = 0; i < known->count && !type; i++)
        if (set_has(&known->items[i].defines, variable))
            type = declared_type(known->items[i].text, variable);
    for (size_t i = 0; i < api->count && !type; i++)
        if (text_equal(api->entries[i].name, variable))
            type = declared_type(api->entries[i].declaration, variable);
    return type;
}

enum python_share reference_python_at(const struct notebook *notebook, const char *code,
                                      const char *at, const char **start)
{
    struct cursor cursor = {code, 1};
    bool is_marked = false, is_cuda = false;

    for (bool more = true; more && !is_marked;) {
        struct step step = steps_next(&cursor);

        more = step.kind != STEP_CODE && step.kind != STEP_END;
        if (step.kind == STEP_CELL_MAGIC) {
            is_marked = text_equal(step.name, "py");
            is_cuda |= !is_marked && !text_is_among(step.name, "time timeit capture");
        }
        step_release(&step);
    }
    *start = cursor.at;
    if (is_cuda || at < cursor.at || (at == cursor.at && at > code && at[-1] != '\n'))
        return PYTHON_NONE;
    return is_marked ? PYTHON_SURELY : python_assist_guess(notebook, cursor.at);
}
