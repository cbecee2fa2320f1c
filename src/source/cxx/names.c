/* Which names a stretch of code needs from outside, and which it declares for itself. */
#include "source/cxx/names.h"

#include "base/alloc.h"
#include "base/text.h"
#include "source/cxx/declaration.h"
#include "source/cxx/includes.h"

#include <stdlib.h>

/* Where a local's scope is unsure, it is cut short: a use too many does no harm. */
struct collector {
    const struct syntax *syntax;
    size_t start, end;
    struct names *names;
    size_t *declared_until; /* for each token that declares a local, the end of its scope */
    json_t *hidden_until;   /* the same for each name so far */
    size_t *blocks, depth;  /* the closers of the braces that are open */
};

static void add_token(struct set *set, const struct token *token)
{
    set_add_bytes(set, token->text, token->length);
}

static void declare(struct collector *collector, size_t name, size_t until)
{
    if (name >= collector->start && name < collector->end)
        collector->declared_until[name - collector->start] = until;
}

static void declare_parameters(struct collector *collector, size_t open, size_t close, size_t until)
{
    for (size_t at = open + 1; at < close;) {
        struct parameter parameter = declaration_parameter(collector->syntax, at, close);

        if (parameter.is_named)
            declare(collector, parameter.name, until);
        at = parameter.end + 1;
    }
}

/* The end of the block or simple statement that starts here. */
static size_t end_of_body(const struct collector *collector, size_t at)
{
    const struct syntax *syntax = collector->syntax;

    return syntax_skip(syntax, syntax_find(syntax, at, collector->end, "{ ; }"));
}

/* Outside all blocks only the parameters are local; the rest is what the code defines. */
static void declare_what_starts_at(struct collector *collector, size_t start)
{
    const struct syntax *syntax = collector->syntax;
    size_t until = collector->depth ? collector->blocks[collector->depth - 1] : 0;
    struct declaration found;

    if (!declaration_read(syntax, start, &found))
        return;
    if (start > collector->start && syntax_is(syntax, start - 1, "("))
        until = end_of_body(collector, syntax_skip(syntax, start - 1));
    if (found.name_end)
        declare_parameters(collector, found.name_end, syntax->closers[found.name_end], found.end);
    if (found.template_open && syntax_is(syntax, found.template_open, "<"))
        declare_parameters(collector, found.template_open,
                           syntax_skip_angles(syntax, found.template_open) - 1, found.end);
    for (size_t i = 0; until && !found.is_extern && i < found.variable_count; i++)
        declare(collector, found.variables[i].name, until);
    if (until && found.has_body && found.name && !found.name_end)
        declare(collector, found.name, until);
    declaration_release(&found);
}

static bool may_start_declaration(const struct syntax *syntax, size_t at)
{
    if (syntax_is(syntax, at - 1, "("))
        return syntax_is(syntax, at - 2, "for catch");
    if (syntax_is(syntax, at - 1, ":"))
        return syntax_is(syntax, at - 2, "public private protected");
    return syntax_is(syntax, at - 1, "; { }") || syntax_at(syntax, at - 1)->kind == TOKEN_DIRECTIVE;
}

static bool is_hidden(struct collector *collector, size_t at, const char *name)
{
    size_t declared = collector->declared_until[at - collector->start];
    size_t until = (size_t)json_integer_value(json_object_get(collector->hidden_until, name));

    if (declared)
        set_add(&collector->names->locals, name);
    if (declared > until)
        json_object_set_new_nocheck(collector->hidden_until, name,
                                    json_integer((json_int_t)declared));
    return declared || at < until;
}

/* The scope that stands before the name, if it is one that `uses` keeps; or NULL. */
static const char *prefix_of(const struct syntax *syntax, size_t at)
{
    const struct token *scope = syntax_at(syntax, at - 2);

    if (!syntax_is(syntax, at - 1, "::"))
        return NULL;
    if (token_among(scope, "std thrust"))
        return token_is(scope, "std") ? "std" : "thrust";
    return token_is(scope, ">") || (scope->kind == TOKEN_NAME && !declaration_is_keyword(scope))
               ? NULL
               : "";
}

static void add_name(struct collector *collector, size_t at)
{
    const struct syntax *syntax = collector->syntax;
    struct names *names = collector->names;
    const char *prefix = prefix_of(syntax, at);
    char *name = token_text(syntax_at(syntax, at));
    bool is_use = false;

    if (prefix) {
        char *qualified = xasprintf("%s::%s", prefix, name);

        set_add(&names->uses, qualified);
        free(qualified);
    }
    if (syntax_is(syntax, at - 1, ". ->") || (prefix && *prefix))
        set_add(&names->members, name);
    else if (!prefix)
        is_use = syntax_is(syntax, at - 1, "::") || !is_hidden(collector, at, name);
    if (is_use)
        set_add(&names->uses, name);
    if ((is_use || prefix) &&
        token_opens_launch(syntax_at(syntax, syntax_skip_angles(syntax, at + 1))))
        set_add(&names->launches, name);
    free(name);
}

static bool has_paste(const struct syntax *syntax, size_t start)
{
    /* After a comma, ## only drops that comma if there are no more arguments. */
    for (size_t at = start; at < syntax->tokens.count; at++)
        if (syntax_is(syntax, at, "#") && syntax_is(syntax, at + 1, "#") &&
            !syntax_is(syntax, at - 1, ","))
            return true;
    return false;
}

/* define = "define" name [ "(" parameters ")" ] body, where the ( touches the name */
static void add_definition(const struct syntax *inner, struct names *names)
{
    bool has_parameters = syntax_is(inner, 2, "(") && token_touches_next(syntax_at(inner, 1));
    size_t body = has_parameters ? syntax_skip(inner, 2) : 2;
    struct set parameters = {0};
    struct names own = {0};

    for (size_t at = 3; at < body; at++)
        add_token(&parameters, syntax_at(inner, at));
    names_collect(inner, body, inner->tokens.count, &own);
    /* Its own names have to be known too: they may be macros, or the pieces of a pasted name. */
    set_add_all(&own.members, &own.locals);
    set_release(&own.locals);
    set_remove_all(&own.uses, &parameters);
    set_remove_all(&own.members, &parameters);
    set_remove_all(&own.launches, &parameters);
    own.pastes = has_paste(inner, body);
    names_merge(names, &own);
    names_release(&own);
    set_release(&parameters);
}

static void add_directive(const struct token *directive, struct names *names)
{
    struct syntax inner = syntax_of(tokens_of_directive(directive));
    bool is_test = syntax_is(&inner, 0, "if ifdef ifndef elif elifdef elifndef"), quoted;
    char *header = includes_target(directive, &quoted);

    if (syntax_is(&inner, 0, "define undef") && inner.tokens.count > 1)
        add_token(&names->macros, syntax_at(&inner, 1));
    if (header) {
        char *include = xasprintf("%c%s", quoted ? '"' : '<', header);

        set_add(&names->includes, include);
        free(include);
    } else if (syntax_is(&inner, 0, "define")) {
        add_definition(&inner, names);
    } else if (is_test || syntax_is(&inner, 0, "pragma include line")) {
        for (const struct token *token = syntax_at(&inner, 1); token->kind != TOKEN_END; token++) {
            if (token->kind != TOKEN_NAME || token_is(token, "defined"))
                continue;
            add_token(&names->uses, token);
            if (is_test)
                add_token(&names->tests, token);
        }
    }
    free(header);
    syntax_release(&inner);
}

static void collect_at(struct collector *collector, size_t at)
{
    const struct syntax *syntax = collector->syntax;
    const struct token *token = syntax_at(syntax, at);

    while (collector->depth && collector->blocks[collector->depth - 1] <= at)
        collector->depth--;
    if (token->kind == TOKEN_DIRECTIVE) {
        add_directive(token, collector->names);
    } else if (token->kind == TOKEN_NAME) {
        if (at == collector->start || may_start_declaration(syntax, at))
            declare_what_starts_at(collector, at);
        if (!declaration_is_keyword(token))
            add_name(collector, at);
    } else if (token_is(token, "{")) {
        collector->blocks[collector->depth++] = syntax->closers[at];
    } else if (token_is(token, "(") && syntax_is(syntax, at - 1, "] __device__") &&
               syntax_is(syntax, syntax_skip(syntax, at), "{ -> mutable")) {
        declare_parameters(collector, at, syntax->closers[at],
                           end_of_body(collector, syntax_skip(syntax, at)));
    }
}

void names_collect(const struct syntax *syntax, size_t start, size_t end, struct names *names)
{
    end = end < syntax->tokens.count ? end : syntax->tokens.count;
    if (start >= end)
        return;

    struct collector collector = {.syntax = syntax,
                                  .start = start,
                                  .end = end,
                                  .names = names,
                                  .declared_until = xcalloc(end - start, sizeof(size_t)),
                                  .hidden_until = json_object(),
                                  .blocks = xcalloc(end - start, sizeof(size_t))};

    for (size_t at = start; at < end; at++)
        collect_at(&collector, at);
    free(collector.blocks);
    json_decref(collector.hidden_until);
    free(collector.declared_until);
}

void names_merge(struct names *names, const struct names *more)
{
    set_add_all(&names->uses, &more->uses);
    set_add_all(&names->locals, &more->locals);
    set_add_all(&names->members, &more->members);
    set_add_all(&names->launches, &more->launches);
    set_add_all(&names->tests, &more->tests);
    set_add_all(&names->macros, &more->macros);
    set_add_all(&names->includes, &more->includes);
    names->pastes |= more->pastes;
}

void names_release(struct names *names)
{
    set_release(&names->uses);
    set_release(&names->locals);
    set_release(&names->members);
    set_release(&names->launches);
    set_release(&names->tests);
    set_release(&names->macros);
    set_release(&names->includes);
}

const char *names_plain(const char *use)
{
    return text_starts(use, "::") ? use + 2 : use;
}
