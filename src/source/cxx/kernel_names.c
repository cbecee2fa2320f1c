/* Finds a kernel by its line, and reads names from it. Macros are not expanded. */
#include "source/cxx/kernel_names.h"

#include "source/cxx/declaration.h"

/* The opening brace of the only kernel that is defined there, or 0. */
static size_t body_at(const struct syntax *syntax, int line)
{
    size_t count = syntax->tokens.count, found = 0;

    for (size_t at = 0; at < count && syntax_at(syntax, at)->line <= line; at++) {
        if (!syntax_is(syntax, at, "__global__"))
            continue;
        at = syntax_find(syntax, at, count, "{ ;");
        if (!syntax_is(syntax, at, "{") || syntax_at(syntax, at)->line < line)
            continue;
        if (found)
            return 0;
        found = at;
    }
    return found;
}

static bool has_directive(const struct syntax *syntax, size_t start, size_t end)
{
    while (start < end && syntax_at(syntax, start)->kind != TOKEN_DIRECTIVE)
        start++;
    return start < end;
}

static bool is_used(const struct syntax *syntax, size_t body, const struct token *name)
{
    for (size_t at = body; at < syntax->closers[body]; at++)
        if (token_equals(syntax_at(syntax, at), name))
            return true;
    return false;
}

const struct token *kernel_names_parameter(const struct syntax *syntax, int line, size_t index,
                                           size_t count)
{
    size_t body = body_at(syntax, line), seen = 0;
    const struct token *name = NULL;

    if (!body || !syntax_is(syntax, body - 1, ")"))
        return NULL;

    size_t close = body - 1, open = syntax_opener(syntax, close);
    if (has_directive(syntax, open, close))
        return NULL;
    for (size_t first = open + 1; first < close; seen++) {
        struct parameter parameter = declaration_parameter(syntax, first, close);

        if (parameter.is_pack)
            return NULL;
        if (seen == index && parameter.is_named)
            name = syntax_at(syntax, parameter.name);
        first = parameter.end + 1;
    }
    /* In `float *a UNUSED`, a macro passes for the name. */
    return name && seen == count && is_used(syntax, body, name) ? name : NULL;
}

struct candidates {
    const struct token *name;
    bool differ;
};

static void add_if_dynamic_shared(struct candidates *found, const struct syntax *syntax, size_t at)
{
    if (!syntax_is(syntax, at, "extern"))
        return;

    size_t end = syntax_find(syntax, at, syntax->tokens.count, "; {");
    if (!syntax_has(syntax, at ? at - 1 : 0, end, "__shared__"))
        return;
    for (; (at = syntax_find(syntax, at, end, "[")) < end; at = syntax_skip(syntax, at)) {
        const struct token *name = syntax_at(syntax, at - 1);

        if (name->kind == TOKEN_NAME && syntax_is(syntax, at + 1, "]")) {
            found->differ |= found->name && !token_equals(found->name, name);
            found->name = name;
        }
    }
}

const struct token *kernel_names_dynamic_shared(const struct syntax *syntax, int line)
{
    size_t body = body_at(syntax, line);
    struct candidates found = {0};

    for (size_t at = body; body && at < syntax->closers[body]; at++)
        add_if_dynamic_shared(&found, syntax, at);
    if (!found.name)
        for (size_t at = 0; at < body; at = syntax_skip(syntax, at))
            add_if_dynamic_shared(&found, syntax, at);
    return found.differ ? NULL : found.name;
}
