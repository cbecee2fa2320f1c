/* gdb knows neither the cells' macros, nor which copy of a device variable is the real one. */
#include "debug/expressions.h"

#include "base/text.h"
#include "source/cxx/lexer.h"
#include "source/cxx/outline.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_EXPRESSION = 4096 };

static void define_macros(struct debuggee *debuggee)
{
    json_t *macros = json_object(), *each;
    const char *name;

    json_object_foreach(debuggee->run.cells, name, each)
        outline_add_macros(json_get_text(each, "text", ""), macros);
    json_object_foreach(macros, name, each)
        if (json_is_string(each))
            gdb_ask_about(debuggee->gdb, "-interpreter-exec console", "macro define %s",
                          json_string_value(each));
    json_decref(macros);
    debuggee->knows_macros = true;
}

/* Its address, or 0. */
static uint64_t find_device_variable(const struct debuggee *debuggee, const char *name)
{
    const struct jc_debug_page *page = debuggee->page;

    for (unsigned i = 0; !debuggee->run.control->device_memory && i < page->allocation_count &&
                         i < JC_DEBUG_ALLOCATIONS;
         i++)
        if (strncmp(page->allocations[i].name, name, sizeof page->allocations[i].name) == 0)
            return page->allocations[i].start;
    return 0;
}

/* path = name { ( "." | "->" ) name }. Returns its last token. */
static const struct token *translate_path(struct values *values, const struct token *first,
                                          const struct set *locals, struct buf *out)
{
    const struct token *last = first;
    char *name = token_text(first);
    uint64_t address = set_has(locals, name) ? 0 : find_device_variable(values->debuggee, name);

    while (!address && token_among(last + 1, ". ->") && last[2].kind == TOKEN_NAME)
        last += 2;

    char *path = xstrndup(first->text, (size_t)(last->text + last->length - first->text));
    if (address)
        buf_addf(out, "(*(typeof(&%s))%#llx)", name, (unsigned long long)address);
    else
        values_add_reachable(values, path, out);
    free(path);
    free(name);
    return last;
}

/* The caller frees it. */
static char *expand_macros(struct debuggee *debuggee, const char *typed)
{
    struct buf line = BUF_INIT;

    if (!debuggee->knows_macros)
        define_macros(debuggee);
    buf_adds(&line, typed);
    buf_replace(&line, "\n", " ");
    buf_replace(&line, "\r", " ");
    gdb_ask_about(debuggee->gdb, "-interpreter-exec console", "macro expand %s", buf_text(&line));
    buf_release(&line);

    const char *expanded = text_after(gdb_console(debuggee->gdb), "expands to: ");
    return xstrdup(expanded ? expanded : typed);
}

/* On the host, cuda-gdb takes the name of a variable on the GPU for a copy that nothing uses. */
static bool is_readable(const struct debuggee *debuggee, const struct token *token,
                        const struct set *locals, struct error *err)
{
    if (!debuggee->run.control->device_memory || debuggee->stop.is_on_device)
        return true;

    struct strv on_device = STRV_INIT;
    char *name = token_text(token);
    const char *cell;
    json_t *each;

    json_object_foreach(debuggee->run.cells, cell, each)
        outline_list_on_device(json_get_text(each, "text", ""), &on_device);

    bool ok =
        set_has(locals, name) || !strv_contains(&on_device, name) ||
        error_set(err, "%s lies on the GPU, and can be read only at a stop in a kernel.", name);
    strv_release(&on_device);
    free(name);
    return ok;
}

static bool translate(struct values *values, const char *typed, const struct set *locals,
                      struct buf *out, struct error *err)
{
    struct tokens tokens = tokens_read(typed, strlen(typed));
    bool ok = true;

    while (tokens.count && token_is(&tokens.items[tokens.count - 1], ";"))
        tokens.count--;
    for (const struct token *token = tokens.items; ok && token < tokens.items + tokens.count;
         token++) {
        if (token->kind == TOKEN_NAME &&
            !(token > tokens.items && token_among(token - 1, ". -> ::"))) {
            ok = is_readable(values->debuggee, token, locals, err);
            token = translate_path(values, token, locals, out);
        } else {
            buf_add(out, token->text, token->length);
        }
        buf_adds(out, token_touches_next(token) ? "" : " ");
    }
    tokens_release(&tokens);
    return ok;
}

/* nvcc keeps a variable in several registers, and cuda-gdb knows of one. */
static bool may_be_ignored(const struct debuggee *debuggee, const char *typed,
                           const struct set *locals)
{
    struct tokens tokens = tokens_read(typed, strlen(typed));
    bool assigns = false;

    for (const struct token *token = tokens.items; token + 1 < tokens.items + tokens.count;
         token++) {
        char *name = token_text(token);

        assigns |= set_has(locals, name) && token_among(token + 1, "= += -= *= /= ++ --") &&
                   !(token > tokens.items && token_among(token - 1, "* . ->"));
        free(name);
    }
    tokens_release(&tokens);
    return assigns && debuggee->run.control->device_memory && debuggee->stop.is_on_device;
}

bool expressions_evaluate(struct values *values, const char *typed, const struct set *locals,
                          struct buf *result, struct error *err)
{
    struct gdb *gdb = values->debuggee->gdb;
    struct buf translated = BUF_INIT;

    if (strnlen(typed, LONGEST_EXPRESSION + 1) > LONGEST_EXPRESSION)
        return error_set(err, "An expression may have at most %d bytes.", LONGEST_EXPRESSION);

    char *expanded = expand_macros(values->debuggee, typed);
    bool ok = translate(values, expanded, locals, &translated, err);

    if (ok && translated.length && !values_evaluate(values, translated.data, result))
        ok = error_set(err, "%s",
                       strstr(gdb_error(gdb), "may-call-functions")
                           ? "Functions cannot be called while the program is stopped."
                           : gdb_error(gdb));
    if (ok && may_be_ignored(values->debuggee, expanded, locals))
        buf_adds(result, " (a GPU may go on with an older copy of a local)");
    free(expanded);
    buf_release(&translated);
    return ok;
}
