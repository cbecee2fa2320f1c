/* Reads a function's head. Leaves what its types mean to the compiler. */
#include "source/callable/callable.h"

#include "base/text.h"
#include "source/cxx/declaration.h"

#include <stdint.h>
#include <stdlib.h>

/* The tokens [start, end) on one line, without the one at `skipped`. */
static void spell(const struct syntax *syntax, size_t start, size_t end, size_t skipped,
                  struct buf *out)
{
    for (size_t at = start; at < end; at++) {
        const struct token *token = syntax_at(syntax, at);

        if (at == skipped || token->kind == TOKEN_DIRECTIVE || token_is(token, "__grid_constant__"))
            continue;
        buf_add(out, token->text, token->length);
        buf_adds(out, token_touches_next(token) ? "" : " ");
    }
    buf_trim_end(out);
}

static json_t *spelled(const struct syntax *syntax, size_t start, size_t end, size_t skipped)
{
    struct buf text = BUF_INIT;

    spell(syntax, start, end, skipped, &text);

    json_t *value = json_text(buf_text(&text));
    buf_release(&text);
    return value;
}

static json_t *name_of(const struct syntax *syntax, const struct parameter *parameter)
{
    return spelled(syntax, parameter->name, parameter->name + parameter->is_named, SIZE_MAX);
}

static json_t *read_parameters(const struct syntax *syntax, size_t open, struct buf *list)
{
    size_t close = syntax->closers[open];
    json_t *parameters = json_array();

    if (close == open + 2 && syntax_is(syntax, open + 1, "void"))
        return parameters;
    for (size_t at = open + 1; at < close;) {
        struct parameter parameter = declaration_parameter(syntax, at, close);
        size_t equals = syntax_find(syntax, at, parameter.end, "=");
        json_t *found =
            json_pack("{soso}", "name", name_of(syntax, &parameter), "type",
                      spelled(syntax, at, equals, parameter.is_named ? parameter.name : SIZE_MAX));

        if (equals < parameter.end)
            json_object_set_new(found, "default",
                                spelled(syntax, equals + 1, parameter.end, SIZE_MAX));
        json_array_append_new(parameters, found);
        buf_adds(list, list->length ? ", " : "");
        spell(syntax, at, equals, SIZE_MAX, list);
        at = parameter.end + 1;
    }
    return parameters;
}

static json_t *read_template(const struct syntax *syntax, size_t open)
{
    size_t close = syntax_skip_angles(syntax, open) - 1;
    json_t *parameters = json_array();

    for (size_t at = open + 1; at < close;) {
        struct parameter parameter = declaration_parameter(syntax, at, close);

        json_array_append_new(
            parameters, json_pack("{sosbsb}", "name", name_of(syntax, &parameter), "is_type",
                                  syntax_is(syntax, at, "typename class"), "has_default",
                                  syntax_find(syntax, at, parameter.end, "=") < parameter.end));
        at = parameter.end + 1;
    }
    return parameters;
}

static void describe(struct callable *callable, const struct syntax *syntax,
                     const struct declaration *found)
{
    const struct item *item = callable->item;
    struct buf list = BUF_INIT;

    callable->name = xasprintf("%s%s", item->qualifier, set_next(&item->defines, NULL));
    callable->is_device_only = item->kind != ITEM_KERNEL &&
                               syntax_has(syntax, 0, found->name, "__device__") &&
                               !syntax_has(syntax, 0, found->name, "__host__");
    callable->description =
        json_pack("{sosssososo}", "name", json_text(callable->name), "kind",
                  item->kind == ITEM_KERNEL  ? "kernel"
                  : callable->is_device_only ? "device"
                                             : "function",
                  "declaration", spelled(syntax, 0, syntax->closers[found->name_end] + 1, SIZE_MAX),
                  "parameters", read_parameters(syntax, found->name_end, &list), "template",
                  item->is_template ? read_template(syntax, found->template_open) : json_null());
    callable->parameter_list = xstrdup(buf_text(&list));
    buf_release(&list);
}

static void add(struct callables *callables, const struct item *item, const struct item *holder)
{
    for (size_t i = 0; i < item->included.parts.count; i++)
        add(callables, &item->included.parts.items[i], holder);
    if ((item->kind != ITEM_KERNEL && item->kind != ITEM_FUNCTION) || item->is_specialisation ||
        item->is_guide || text_starts(item->signature ? item->signature : "", "instance"))
        return;

    struct syntax syntax = syntax_of(tokens_read(item->text, strlen(item->text)));
    struct declaration found = {0};

    if (declaration_read(&syntax, 0, &found) && found.name_end &&
        !syntax_is(&syntax, syntax.closers[found.name_end] - 1, "...")) {
        struct callable *callable = APPEND(callables->items, callables->count);

        *callable = (struct callable){item, holder, .name = NULL};
        describe(callable, &syntax, &found);
    }
    declaration_release(&found);
    syntax_release(&syntax);
}

void callables_add(struct callables *callables, const struct item *item)
{
    add(callables, item, item);
}

static void release(struct callable *callable)
{
    free(callable->name);
    free(callable->parameter_list);
    json_decref(callable->description);
}

/* To be freed. */
static char *key_of(const struct callable *callable)
{
    const struct item *item = callable->item;

    return xasprintf("%s %s %s", callable->name, item->plain_signature ? item->plain_signature : "",
                     item->guard && !item->is_declaration ? item->guard : "");
}

void callables_settle(struct callables *callables, const struct set *classes)
{
    struct callables kept = {0};
    struct set seen = {0};

    for (int takes_prototypes = 0; takes_prototypes <= 1; takes_prototypes++) {
        for (size_t i = 0; i < callables->count; i++) {
            struct callable *callable = &callables->items[i];
            const struct item *item = callable->item;

            if (item->is_declaration != takes_prototypes)
                continue;

            char *key = key_of(callable);
            if (set_add(&seen, key) && !(item->owner && set_has(classes, item->owner)))
                *APPEND(kept.items, kept.count) = *callable;
            else
                release(callable);
            free(key);
        }
    }
    free(callables->items);
    *callables = kept;
    set_release(&seen);
}

void callables_release(struct callables *callables)
{
    for (size_t i = 0; i < callables->count; i++)
        release(&callables->items[i]);
    free(callables->items);
    *callables = (struct callables){0};
}
