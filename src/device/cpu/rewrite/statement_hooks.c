/*
 * Follows the statements of device code. Each call goes right after the token that precedes its
 * statement, so that a #pragma stays next to its loop.
 */
#include "device/cpu/rewrite/statement_hooks.h"

#include "device/cpu/rewrite/counting_hooks.h"
#include "device/cpu/rewrite/stepping_hooks.h"
#include "source/cxx/declaration.h"
#include "source/cxx/lambdas.h"

/* Bounds our own stack: each `else if` of a chain lies within the one before. */
enum { DEEPEST_STATEMENT = 512 };

/* A reader returns the index after what it has read, or this. */
enum { NOT_UNDERSTOOD = 0 };

struct scope {
    struct token_editor *text;
    const struct syntax *syntax;
    const struct hook_writer *writer;
    bool hooks_constexpr;
    struct hooked_function *function;
    struct hooked_loop loop;
    size_t end; /* the brace that closes the innermost block */
    int depth;
};

static size_t statement(struct scope scope, size_t at, bool is_reached);
static void hook_functions(struct scope scope, size_t first, size_t end, bool is_on_device);

static bool is_declared(const struct token_editor *text, const char *name)
{
    for (size_t i = 0; name && i < text->syntax.tokens.count; i++)
        if (token_is(&text->syntax.tokens.items[i], name))
            return token_editor_is_system(text, i);
    return false;
}

static void insert_after(struct token_editor *text, size_t index, const char *insertion)
{
    token_editor_copy_through(text, index);
    buf_adds(&text->out, insertion);
    token_editor_resume_after(text, index);
}

/* Releases the call. */
static void insert_call(struct scope scope, size_t after, struct buf *call)
{
    if (call->length)
        insert_after(scope.text, after, call->data);
    buf_release(call);
}

static void begin_statement(struct scope scope, size_t start, size_t last)
{
    struct buf call = BUF_INIT;

    scope.writer->statement(scope.function, scope.loop, start, last, &call);
    insert_call(scope, start - 1, &call);
}

static void end_turn(struct scope scope, size_t after)
{
    struct buf call = BUF_INIT;

    scope.writer->turn(scope.function, scope.loop, &call);
    insert_call(scope, after, &call);
}

static size_t skip_attributes(const struct syntax *syntax, size_t at)
{
    while (syntax_is(syntax, at, "[") && syntax_is(syntax, at + 1, "["))
        at = syntax_skip(syntax, at);
    return at;
}

/* label = ( "case" expression | name ) ":" */
static size_t skip_labels(struct scope scope, size_t at)
{
    for (;;) {
        size_t colon = skip_attributes(scope.syntax, at);

        if (syntax_at(scope.syntax, colon)->kind != TOKEN_NAME)
            return at;
        if (syntax_is(scope.syntax, colon++, "case"))
            for (int open = 1;
                 (colon = syntax_find(scope.syntax, colon, scope.end, "? :")) < scope.end; colon++)
                if ((open += syntax_is(scope.syntax, colon, "?") ? 1 : -1) == 0)
                    break;
        if (!syntax_is(scope.syntax, colon, ":"))
            return at;
        at = colon + 1;
    }
}

/* block = "{" { statement } "}". A switch reaches nothing before its first label. */
static size_t block(struct scope scope, size_t open, bool is_reached)
{
    size_t at = open + 1;

    scope.end = scope.syntax->closers[open];
    if (!syntax_is(scope.syntax, scope.end, "}"))
        return NOT_UNDERSTOOD;
    while (at != NOT_UNDERSTOOD && at < scope.end) {
        is_reached |= skip_labels(scope, at) > at;
        at = statement(scope, at, is_reached);
    }
    return at == scope.end ? at + 1 : NOT_UNDERSTOOD;
}

/* What `keyword` governs gets braces, to hold it together with its calls. */
static size_t body(struct scope scope, size_t keyword, size_t at)
{
    bool is_loop = syntax_is(scope.syntax, keyword, "for while do");

    if (at == NOT_UNDERSTOOD)
        return at;
    if (is_loop)
        scope.loop = (struct hooked_loop){scope.loop.depth + 1, keyword, at};
    insert_after(scope.text, at - 1, "{");
    at = statement(scope, at, !syntax_is(scope.syntax, keyword, "switch"));
    if (at == NOT_UNDERSTOOD)
        return at;
    if (is_loop)
        end_turn(scope, at - 1);
    insert_after(scope.text, at - 1, "}");
    return at;
}

/* head = keyword [ "constexpr" ] "(" anything ")" */
static size_t head(struct scope scope, size_t keyword)
{
    size_t open = keyword + 1 + syntax_is(scope.syntax, keyword + 1, "constexpr");

    if (!syntax_is(scope.syntax, open, "(") || scope.syntax->closers[open] >= scope.end)
        return NOT_UNDERSTOOD;
    hook_functions(scope, open, scope.syntax->closers[open], true);
    return scope.syntax->closers[open] + 1;
}

/* controlled = head body [ "else" body ] | "do" body head ";" */
static size_t controlled(struct scope scope, size_t keyword)
{
    bool is_do = syntax_is(scope.syntax, keyword, "do");
    size_t at = body(scope, keyword, is_do ? keyword + 1 : head(scope, keyword));

    if (at == NOT_UNDERSTOOD)
        return at;
    if (is_do) {
        at = head(scope, at);
        return at != NOT_UNDERSTOOD && syntax_is(scope.syntax, at, ";") ? at + 1 : NOT_UNDERSTOOD;
    }
    if (syntax_is(scope.syntax, keyword, "if") && syntax_is(scope.syntax, at, "else"))
        return body(scope, at, at + 1);
    return at;
}

static bool does_nothing(const struct syntax *syntax, size_t first, size_t semicolon)
{
    return first == semicolon ||
           syntax_is(syntax, first, "typedef using static_assert constexpr") ||
           syntax_find(syntax, first, semicolon, "__shared__") < semicolon;
}

/* statement = { label } { attribute } ( block | controlled | anything ";" ) */
static size_t statement(struct scope scope, size_t at, bool is_reached)
{
    size_t start = skip_labels(scope, at), first = skip_attributes(scope.syntax, start);

    is_reached |= start > at;
    if (start > at && start == scope.end)
        return start;
    if (++scope.depth > DEEPEST_STATEMENT || first >= scope.end ||
        syntax_is(scope.syntax, first, "try else __label__"))
        return NOT_UNDERSTOOD;
    if (syntax_is(scope.syntax, first, "{"))
        return block(scope, first, is_reached);
    if (syntax_is(scope.syntax, first, "if switch for while do")) {
        if (is_reached)
            begin_statement(scope, start,
                            syntax_is(scope.syntax, first + 1, "(")
                                ? syntax_skip(scope.syntax, first + 1) - 1
                                : first);
        return controlled(scope, first);
    }

    size_t semicolon = syntax_find(scope.syntax, first, scope.end, ";");
    if (semicolon == scope.end)
        return NOT_UNDERSTOOD;
    if (is_reached && !does_nothing(scope.syntax, first, semicolon))
        begin_statement(scope, start, semicolon);
    if (syntax_is(scope.syntax, first, "continue") && scope.loop.depth)
        end_turn(scope, start - 1);
    hook_functions(scope, first, semicolon, true);
    return semicolon + 1;
}

/* Returns the index after the body. */
static size_t hook_function(struct scope scope, size_t start, size_t open)
{
    struct token_editor *text = scope.text;
    const char *copied = text->copied;
    size_t length = text->out.length, after = syntax_skip(scope.syntax, open);

    if (after == open + 2 || ++scope.depth > DEEPEST_STATEMENT ||
        token_editor_is_system(text, open) ||
        syntax_has(scope.syntax, start, open,
                   scope.hooks_constexpr ? "consteval" : "constexpr consteval"))
        return after;

    struct buf call = BUF_INIT;
    scope.function = &(struct hooked_function){.text = text};
    scope.loop = (struct hooked_loop){0};
    scope.writer->enter(scope.function, start, &call);
    insert_call(scope, open, &call);
    if (block(scope, open, true) == NOT_UNDERSTOOD) {
        buf_truncate(&text->out, length);
        text->copied = copied;
    } else if (scope.writer->leave) {
        scope.writer->leave(scope.function, after - 1, &call);
        insert_call(scope, after - 2, &call);
    }
    return after;
}

/* The brace of the lambda that starts at `at`, or 0. A constraint may have braces of its own. */
static size_t lambda_body(const struct syntax *syntax, size_t at)
{
    size_t end = lambdas_end(syntax, at), open = syntax_find(syntax, at, end, "{ requires");

    return end && syntax_is(syntax, open, "{") ? open : 0;
}

static size_t qualified_body(const struct syntax *syntax, size_t qualifier, size_t *start)
{
    struct declaration function = declaration_around(syntax, qualifier);
    size_t open = function.body;

    *start = function.start;
    declaration_release(&function);
    return open;
}

/* Within device code, a lambda needs no qualifier. */
static void hook_functions(struct scope scope, size_t first, size_t end, bool is_on_device)
{
    for (size_t at = first; at < end;) {
        const struct token *token = syntax_at(scope.syntax, at);
        size_t start = at, open = 0;

        if (token_is(token, "__global__") || token_is(token, "__device__"))
            open = qualified_body(scope.syntax, at, &start);
        else if (is_on_device)
            open = lambda_body(scope.syntax, at);
        at = open > at && open < end ? hook_function(scope, start, open) : at + 1;
    }
}

bool statement_hooks_insert(struct token_editor *text)
{
    static const struct hook_writer *const writers[] = {&counting_hooks, &stepping_hooks};
    struct scope scope = {text, &text->syntax, .end = text->syntax.tokens.count};

    for (size_t i = 0; i < COUNT_OF(writers) && !scope.writer; i++)
        scope.writer = is_declared(text, writers[i]->declared) ? writers[i] : NULL;
    if (!scope.writer)
        return false;
    scope.hooks_constexpr = is_declared(text, scope.writer->allows_constexpr);
    hook_functions(scope, 0, scope.end, false);
    token_editor_copy_before(text, scope.end);
    return true;
}
