/* Splits a cell's code into its top-level definitions and statements. */
#include "source/compose/items.h"

#include "base/text.h"
#include "source/cxx/declaration.h"
#include "source/cxx/includes.h"
#include "source/cxx/signature.h"

#include <stdlib.h>
#include <string.h>

#define BLOCK_KEYWORDS "if else for while do switch try catch {"

enum { DEEPEST_NESTING = 64, WIDEST_INDENT = 200 };

struct splitter {
    const struct syntax *syntax;
    struct cursor code;
    struct cell_name cell;
    json_t *defining_macros; /* from the name of each so far to whether it pastes */
    struct items *found;
    const char *scope;
    int depth;
};

static size_t split_one(struct splitter *splitter, size_t at, size_t end);

/* With its indent, so that a compiler's columns are the cell's. */
static void add_text(const struct splitter *splitter, size_t start, size_t end, struct buf *text)
{
    const struct token *first = syntax_at(splitter->syntax, start);
    const struct token *last = syntax_at(splitter->syntax, end - 1);
    int indent = 0;

    while (indent < WIDEST_INDENT && first->text - indent > splitter->code.at &&
           first->text[-indent - 1] != '\n')
        indent++;
    buf_addf(text, "%*s", indent, "");
    buf_add(text, first->text, (size_t)(last->text + last->length - first->text));
}

static struct item *add_item_without_names(struct splitter *splitter, enum item_kind kind,
                                           size_t start, size_t end)
{
    struct item *item = APPEND(splitter->found->items, splitter->found->count);
    struct buf text = BUF_INIT;

    add_text(splitter, start, end, &text);
    *item =
        (struct item){.kind = kind,
                      .cell = splitter->cell,
                      .line = splitter->code.line + syntax_at(splitter->syntax, start)->line - 1,
                      .text = buf_detach(&text),
                      .scope = xstrdup(splitter->scope)};
    return item;
}

static struct item *add_item(struct splitter *splitter, enum item_kind kind, size_t start,
                             size_t end)
{
    struct item *item = add_item_without_names(splitter, kind, start, end);

    names_collect(splitter->syntax, start, end, &item->names);
    return item;
}

static void define(struct item *item, const struct token *name)
{
    set_add_bytes(&item->defines, name->text, name->length);
}

static bool directive_is(const struct token *token, const char *names, const char *arguments)
{
    if (token->kind != TOKEN_DIRECTIVE)
        return false;

    struct syntax inner = syntax_of(tokens_of_directive(token));
    bool matches = syntax_is(&inner, 0, names) && (!arguments || syntax_is(&inner, 1, arguments));
    syntax_release(&inner);
    return matches;
}

/* The index of the directive that ends the branch which starts at `at`. */
static size_t end_of_branch(const struct syntax *syntax, size_t at)
{
    for (int depth = 1; depth && ++at < syntax->tokens.count;) {
        const struct token *token = syntax_at(syntax, at);

        depth += directive_is(token, "if ifdef ifndef", NULL);
        depth -= directive_is(token, depth == 1 ? "else elif endif" : "endif", NULL);
    }
    return at;
}

static void note_defining_macro(json_t *macros, const struct item *item)
{
    if (item->is_defining)
        json_object_set_new_nocheck(macros, set_next(&item->defines, NULL),
                                    json_boolean(item->is_pasted));
}

static void add_macro(struct splitter *splitter, size_t at)
{
    struct item *item = add_item(splitter, ITEM_MACRO, at, at + 1);
    struct syntax inner = syntax_of(tokens_of_directive(syntax_at(splitter->syntax, at)));
    struct declaration body;

    define(item, syntax_at(&inner, 1));
    item->is_declaration = syntax_is(&inner, 0, "undef");
    item->is_pasted = strstr(item->text, "##") != NULL;

    size_t start = syntax_is(&inner, 2, "(") ? syntax_skip(&inner, 2) : 2;
    item->is_defining = start > 2 && syntax_is(&inner, inner.tokens.count - 1, "} ;") &&
                        syntax_is(&inner, start,
                                  "__global__ __device__ __host__ template struct "
                                  "class inline extern void");
    if (start > 2 && declaration_read(&inner, start, &body)) {
        item->is_defining |= body.name_end && body.has_body;
        declaration_release(&body);
    }
    note_defining_macro(splitter->defining_macros, item);
    syntax_release(&inner);
}

/* Whether one branch is taken is unknown, so the whole of #if ... #endif is one item. */
static size_t add_conditional(struct splitter *splitter, size_t start, size_t end)
{
    struct items parts = {0};
    struct splitter inner = *splitter;
    size_t at = start + 1;

    inner.found = &parts;
    inner.depth++;
    while (at < end && !directive_is(syntax_at(splitter->syntax, at), "endif", NULL))
        at = split_one(&inner, at, end);
    at += at < end;

    struct item *item = add_item(splitter, ITEM_USING, start, at);
    bool is_off = directive_is(syntax_at(splitter->syntax, start), "if", "0");
    size_t dead_end = is_off ? end_of_branch(splitter->syntax, start) : start;
    bool has_statement = false;
    for (size_t i = 0; i < parts.count; i++) {
        const struct item *part = &parts.items[i];

        if (is_off &&
            part->line < splitter->code.line + syntax_at(splitter->syntax, dead_end)->line)
            continue;
        has_statement |= part->kind <= ITEM_RESULT;
        if (part->kind > ITEM_USING)
            set_add_all(&item->defines, &part->defines);
        item->kind = part->kind > item->kind ? part->kind : item->kind;
    }
    set_remove_all(&item->names.locals, &item->defines);
    item->kind = has_statement ? ITEM_STATEMENT : item->kind;
    items_release(&parts);
    return at;
}

/* statement = anything up to ";" | keyword ... block */
static size_t add_statement(struct splitter *splitter, size_t start, size_t first, size_t end)
{
    const struct syntax *syntax = splitter->syntax;
    bool takes_block = syntax_is(syntax, first, BLOCK_KEYWORDS), has_no_value = takes_block;
    size_t at = first;

    for (; at < end; at = syntax_skip(syntax, at)) {
        bool is_block = takes_block && syntax_is(syntax, at, "{") &&
                        (at == first || syntax_is(syntax, at - 1, ") else do try"));

        /* A launch, or a macro that is used as a loop. */
        has_no_value |= token_opens_launch(syntax_at(syntax, at)) ||
                        (syntax_is(syntax, at, "{") && syntax_is(syntax, at - 1, ")"));
        if (is_block || syntax_is(syntax, at, ";")) {
            at = syntax_skip(syntax, at);
            add_item(splitter, ITEM_STATEMENT, start, at);
            return at;
        }
        if (at > first && directive_is(syntax_at(syntax, at), "else elif endif", NULL) &&
            splitter->depth)
            break;
    }

    bool is_last = at >= syntax->tokens.count && syntax->closers[first] < syntax->tokens.count;
    bool is_result = is_last && !has_no_value;
    struct item *item = add_item(splitter, is_result ? ITEM_RESULT : ITEM_STATEMENT, start, at);
    if (is_last && !is_result) {
        char *closed = xasprintf("%s;", item->text);

        free(item->text);
        item->text = closed;
    }
    return at;
}

static size_t add_directive(struct splitter *splitter, size_t at, size_t end)
{
    const struct token *token = syntax_at(splitter->syntax, at);
    bool quoted;
    char *header = includes_target(token, &quoted);

    if (header)
        set_add(&add_item(splitter, ITEM_INCLUDE, at, at + 1)->defines, header);
    else if (directive_is(token, "define undef", NULL))
        add_macro(splitter, at);
    else if (directive_is(token, "if ifdef ifndef", NULL) && splitter->depth < DEEPEST_NESTING)
        return add_conditional(splitter, at, end);
    else if (directive_is(token, "pragma", "unroll omp") &&
             syntax_is(splitter->syntax, at + 1, BLOCK_KEYWORDS))
        return add_statement(splitter, at, at + 1, end);
    else if (directive_is(token, "pragma", NULL) && !directive_is(token, "pragma", "once"))
        add_item(splitter, ITEM_PRAGMA, at, at + 1);
    else
        add_item(splitter, ITEM_ASSERTION, at, at + 1);
    free(header);
    return at + 1;
}

/* block = [ "inline" ] "namespace" [ names ] "{" | "extern" string "{". Yields its {, or 0. */
static size_t block_opening(const struct syntax *syntax, size_t at)
{
    if (syntax_is(syntax, at, "extern") && syntax_at(syntax, at + 1)->kind == TOKEN_STRING)
        return syntax_is(syntax, at + 2, "{") ? at + 2 : 0;
    at += syntax_is(syntax, at, "inline");
    if (!syntax_is(syntax, at, "namespace"))
        return 0;
    while (syntax_at(syntax, at)->kind == TOKEN_NAME || syntax_is(syntax, at, "::"))
        at++;
    return syntax_is(syntax, at, "{") && syntax->closers[at] < syntax->tokens.count ? at : 0;
}

static size_t add_block(struct splitter *splitter, size_t start, size_t open)
{
    struct splitter inner = *splitter;
    struct buf scope = BUF_INIT;
    size_t close = splitter->syntax->closers[open];

    buf_adds(&scope, splitter->scope);
    for (size_t at = start; at <= open; at++)
        buf_addf(&scope, "%.*s ", (int)syntax_at(splitter->syntax, at)->length,
                 syntax_at(splitter->syntax, at)->text);
    inner.scope = scope.data;
    inner.depth++;
    for (size_t at = open + 1; at < close;)
        at = split_one(&inner, at, close);
    buf_release(&scope);
    return close + 1;
}

static void add_function(struct splitter *splitter, size_t start, const struct declaration *found)
{
    const struct syntax *syntax = splitter->syntax;
    enum item_kind kind = found->is_kernel ? ITEM_KERNEL : ITEM_FUNCTION;
    struct buf signature = BUF_INIT, name = BUF_INIT;

    if (syntax_is(syntax, found->name, "operator"))
        kind = ITEM_OPERATOR;

    struct item *item = add_item(splitter, kind, start, found->end);
    bool is_symbolic = syntax_is(syntax, found->name, "operator ~");
    for (size_t at = found->name; at < (is_symbolic ? found->name_end : found->name + 1); at++)
        buf_add(&name, syntax_at(syntax, at)->text, syntax_at(syntax, at)->length);
    set_add(&item->defines, name.data);
    signature_spell(syntax, found, &signature);
    item->signature = buf_detach(&signature);
    item->is_declaration = !found->has_body;
    item->is_specialisation =
        text_starts(item->signature, "template < >") || text_starts(item->signature, "instance");
    item->owner = found->has_owner ? token_text(syntax_at(syntax, found->owner)) : NULL;
    buf_release(&name);
}

static bool has_call(const struct syntax *syntax, const struct declarator *variable)
{
    for (size_t at = variable->name + 2; at < variable->end; at++)
        if (syntax_is(syntax, at, "(") && syntax_at(syntax, at - 1)->kind == TOKEN_NAME &&
            !declaration_is_keyword(syntax_at(syntax, at - 1)))
            return true;
    return false;
}

/* `const int A = 1, B = 2;` becomes two items, so that a new A leaves B alone. */
static void add_variable(struct splitter *splitter, size_t start, const struct declaration *found,
                         const struct declarator *variable, const struct names *shared)
{
    const struct syntax *syntax = splitter->syntax;
    bool is_constant = found->is_constexpr ||
                       (found->is_const && !variable->is_pointer && !has_call(syntax, variable));
    enum item_kind kind = is_constant ? ITEM_CONSTANT : ITEM_VARIABLE;
    bool is_alone = found->variable_count == 1;
    struct item *item =
        add_item_without_names(splitter, found->on_device ? ITEM_DEVICE_VARIABLE : kind, start,
                               is_alone ? found->end : found->specifiers_end);

    names_merge(&item->names, shared);
    define(item, syntax_at(syntax, variable->name));
    /* auto [a, b] = ... */
    for (size_t at = variable->name;
         syntax_is(syntax, variable->name - 1, "[") && syntax_is(syntax, at + 1, ","); at += 2)
        define(item, syntax_at(syntax, at + 2));
    item->runs_code = !found->is_constexpr && has_call(syntax, variable);
    item->is_declaration = found->is_extern && !syntax_is(syntax, variable->name + 1, "=");
    item->owner = found->has_owner ? token_text(syntax_at(syntax, found->owner)) : NULL;
    if (is_alone)
        return;

    struct buf text = BUF_INIT;
    int lines = syntax_at(syntax, variable->start)->line -
                syntax_at(syntax, found->specifiers_end - 1)->line;
    const struct token *last = syntax_at(syntax, variable->end - 1);
    const char *from = syntax_at(syntax, variable->start)->text;

    buf_addf(&text, "%s ", item->text);
    /* Moving the whole item down keeps each declarator on its own line number. */
    item->line += lines;
    buf_addf(&text, "%.*s;", (int)(last->text + last->length - from), from);
    free(item->text);
    item->text = buf_detach(&text);
    names_collect(syntax, variable->name + 1, variable->end, &item->names);
}

static void add_variables(struct splitter *splitter, size_t start, const struct declaration *found)
{
    struct names shared = {0};

    names_collect(splitter->syntax, start,
                  found->variable_count == 1 ? found->end : found->specifiers_end, &shared);
    for (size_t i = 0; i < found->variable_count; i++)
        add_variable(splitter, start, found, &found->variables[i], &shared);
    names_release(&shared);
}

static void add_type(struct splitter *splitter, size_t start, const struct declaration *found)
{
    const struct syntax *syntax = splitter->syntax;
    struct item *item = add_item(splitter, ITEM_TYPE, start, found->end);
    size_t arguments_end = found->name ? syntax_skip_angles(syntax, found->name + 1) : 0;
    struct buf specialised = BUF_INIT;

    set_add_all(&item->defines, &found->types);
    for (size_t i = 0; i < found->variable_count; i++)
        define(item, syntax_at(syntax, found->variables[i].name));
    item->is_declaration = found->name && !found->has_body;
    for (size_t at = found->name + 1; at < arguments_end; at++)
        buf_add(&specialised, syntax_at(syntax, at)->text, syntax_at(syntax, at)->length);
    item->signature = specialised.data;
    item->is_specialisation = specialised.length > 0;
}

static size_t add_declaration(struct splitter *splitter, size_t start, struct declaration *found)
{
    size_t end = found->end;

    if (found->name_end)
        add_function(splitter, start, found);
    else if (found->types.members || found->has_body)
        add_type(splitter, start, found);
    else
        add_variables(splitter, start, found);
    declaration_release(found);
    return end;
}

/* DEFINE_KERNEL(add, +) defines something named after one of its arguments. Returns 0 if not so. */
static size_t add_macro_use(struct splitter *splitter, size_t start)
{
    const struct syntax *syntax = splitter->syntax;
    char *name = token_text(syntax_at(syntax, start));
    const json_t *macro = json_object_get(splitter->defining_macros, name);

    free(name);
    if (!macro)
        return 0;

    size_t end = syntax_skip(syntax, start + 1);
    bool is_pasted = json_is_true(macro);
    struct item *item = add_item(splitter, ITEM_FUNCTION, start, end + syntax_is(syntax, end, ";"));
    const struct token *first = syntax_at(syntax, start), *last = syntax_at(syntax, start + 2);

    item->is_pasted = is_pasted;
    item->signature = xstrndup(first->text, (size_t)(last->text + last->length - first->text));
    for (size_t at = start + 2; at < end; at++)
        if (syntax_at(syntax, at)->kind == TOKEN_NAME &&
            (is_pasted || !declaration_is_keyword(syntax_at(syntax, at))))
            define(item, syntax_at(syntax, at));
    return end + syntax_is(syntax, end, ";");
}

static size_t add_to_semicolon(struct splitter *splitter, enum item_kind kind, size_t start,
                               size_t end)
{
    size_t at = start;

    while (at < end && !syntax_is(splitter->syntax, at, ";"))
        at = syntax_skip(splitter->syntax, at);
    at += at < end;
    add_item(splitter, kind, start, at);
    return at;
}

static size_t split_one(struct splitter *splitter, size_t at, size_t end)
{
    const struct syntax *syntax = splitter->syntax;
    size_t open = splitter->depth < DEEPEST_NESTING ? block_opening(syntax, at) : 0, after = 0;
    struct declaration found;

    if (syntax_at(syntax, at)->kind == TOKEN_DIRECTIVE)
        return add_directive(splitter, at, end);
    if (syntax_is(syntax, at, ";"))
        return at + 1;
    if (open)
        return add_block(splitter, at, open);
    if (syntax_is(syntax, at + 1, "(") && (after = add_macro_use(splitter, at)))
        return after;
    if (declaration_read(syntax, at, &found))
        return add_declaration(splitter, at, &found);
    if (syntax_is(syntax, at, "using"))
        return add_to_semicolon(splitter, ITEM_USING, at, end);
    /* A definition with a mistake in it gets a better message at file scope than inside main. */
    if (syntax_is(syntax, at, "static_assert template __global__ __device__ namespace"))
        return add_to_semicolon(splitter, ITEM_ASSERTION, at, end);
    return add_statement(splitter, at, at, end);
}

static void add_unfinished_end(struct splitter *splitter)
{
    size_t count = splitter->syntax->tokens.count;
    const struct token *last = count ? syntax_at(splitter->syntax, count - 1) : NULL;
    const char *rest = last ? last->text + last->length : splitter->code.at;
    int line = splitter->code.line;

    for (const char *at = splitter->code.at; at < rest; at++)
        line += *at == '\n';
    *APPEND(splitter->found->items, splitter->found->count) = (struct item){.kind = ITEM_ASSERTION,
                                                                            .cell = splitter->cell,
                                                                            .line = line,
                                                                            .text = xstrdup(rest),
                                                                            .scope = xstrdup("")};
}

struct items items_split(struct cursor code, struct cell_name cell, const struct items *known)
{
    struct syntax syntax = syntax_of(tokens_read(code.at, strlen(code.at)));
    struct items found = {0};
    struct splitter splitter = {&syntax, code, cell, json_object(), &found, "", 0};

    for (size_t i = 0; known && i < known->count; i++)
        note_defining_macro(splitter.defining_macros, &known->items[i]);
    for (size_t at = 0; at < syntax.tokens.count;)
        at = split_one(&splitter, at, syntax.tokens.count);
    /* A comment that never ends has swallowed the rest, and the compiler should say so. */
    if (syntax.tokens.unfinished)
        add_unfinished_end(&splitter);
    json_decref(splitter.defining_macros);
    syntax_release(&syntax);
    return found;
}

/* At any depth, since the branches of an #if can leave braces unbalanced. */
bool items_has_main(const char *code)
{
    struct syntax syntax = syntax_of(tokens_read(code, strlen(code)));
    bool found = false;

    for (size_t at = 0; at < syntax.tokens.count && !found; at++) {
        if (directive_is(syntax_at(&syntax, at), "if", "0"))
            at = end_of_branch(&syntax, at);
        found = token_is(syntax_at(&syntax, at), "main") && syntax_is(&syntax, at + 1, "(") &&
                !syntax_is(&syntax, at - 1, ". -> ::") &&
                (syntax_is(&syntax, syntax_skip(&syntax, at + 1), "{") ||
                 (syntax_is(&syntax, at - 1, "int void auto") &&
                  !syntax_is(&syntax, syntax_skip(&syntax, at + 1), ";")));
    }
    syntax_release(&syntax);
    return found;
}

static bool is_overloadable(const struct item *item)
{
    return item->kind >= ITEM_FUNCTION;
}

/* Whether the two read the same, blanks apart, up to the parameters or the body. */
static bool open_alike(const char *left, const char *right)
{
    for (;; left++, right++) {
        left += strspn(left, " \t\n");
        right += strspn(right, " \t\n");
        if (strchr("({;:", *left) && strchr("({;:", *right))
            return true;
        if (*left != *right)
            return false;
    }
}

bool item_replaces(const struct item *item, const struct item *old)
{
    bool is_macro = item->kind == ITEM_MACRO || old->kind == ITEM_MACRO;

    if (item->kind <= ITEM_USING || old->kind <= ITEM_USING)
        return item->kind == old->kind && text_equal(item->text, old->text);
    if (!set_overlaps(&item->defines, &old->defines) ||
        (item->owner != old->owner && !text_equal(item->owner, old->owner)))
        return false;
    if (!is_macro && (strstr(item->scope, "namespace") || strstr(old->scope, "namespace")) &&
        !text_equal(item->scope, old->scope))
        return false;
    /* A prototype asks for the definition that there is. */
    if (item->is_declaration && !old->is_declaration && !is_macro)
        return false;
    /* And it stays beside the definition, since two functions may call each other. */
    if (old->is_declaration && !item->is_declaration && !is_macro && !strchr(old->text, '=') &&
        open_alike(item->text, old->text))
        return false;
    if (item->kind == ITEM_TYPE && old->kind == ITEM_TYPE)
        return item->signature == old->signature || text_equal(item->signature, old->signature);
    return !is_overloadable(item) || !is_overloadable(old) || !item->signature || !old->signature ||
           text_equal(item->signature, old->signature);
}

void item_release(struct item *item)
{
    free(item->text);
    free(item->scope);
    free(item->signature);
    free(item->owner);
    set_release(&item->defines);
    names_release(&item->names);
    *item = (struct item){0};
}

void items_release(struct items *items)
{
    for (size_t i = 0; i < items->count; i++)
        item_release(&items->items[i]);
    free(items->items);
    *items = (struct items){0};
}
