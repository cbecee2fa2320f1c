/* Spells what is declared so that two declarations of it read the same. */
#include "source/cxx/signature.h"

#include "base/text.h"
#include "source/cxx/keywords.h"
#include "source/cxx/reader.h"

#include <stdlib.h>

/* A template parameter is written as its position, since its name does not matter. */
static void add_token(const struct token *token, const struct set *template_names, struct buf *out)
{
    int position = 0;

    SET_FOREACH(template_names, name) {
        if (token_is(token, name)) {
            buf_addf(out, "$%d ", position);
            return;
        }
        position++;
    }
    if (token_is(token, "class"))
        buf_adds(out, "typename ");
    else
        buf_addf(out, "%.*s ", (int)token->length, token->text);
}

static void add_parameter(const struct syntax *syntax, size_t start,
                          const struct parameter *parameter, const struct set *template_names,
                          struct buf *out)
{
    size_t end = parameter->end, name = parameter->is_named ? parameter->name : end;
    size_t last_pointer = start;

    for (size_t at = start; at < end; at = syntax_step(syntax, at)) {
        if (syntax_is(syntax, at, "="))
            end = at;
        else if (syntax_is(syntax, at, "* & ["))
            last_pointer = at;
    }
    for (size_t at = start; at < end; at++) {
        /* An array parameter is a pointer, and a qualifier on the parameter itself is ignored. */
        if (at == name + 1 && syntax_is(syntax, at, "[")) {
            buf_adds(out, "* ");
            at = syntax_skip(syntax, at) - 1;
        } else if (at != name &&
                   !(at >= last_pointer && syntax_is(syntax, at, KEYWORDS_CV " restrict")) &&
                   !(end == start + 1 && syntax_is(syntax, at, "void")) &&
                   !(syntax_is(syntax, at, "int") &&
                     syntax_is(syntax, at - 1, "unsigned long short"))) {
            add_token(syntax_at(syntax, at), template_names, out);
        }
    }
}

static void add_parameters(const struct syntax *syntax, size_t open, size_t close,
                           struct set *template_names, struct buf *out)
{
    for (size_t at = open + 1; at < close;) {
        struct parameter parameter = declaration_parameter(syntax, at, close);
        const struct token *name = syntax_at(syntax, parameter.name);

        add_parameter(syntax, at, &parameter, template_names, out);
        buf_adds(out, parameter.end < close ? ", " : "");
        if (parameter.is_named && syntax_is(syntax, open, "<"))
            set_add_bytes(template_names, name->text, name->length);
        at = parameter.end + 1;
    }
}

static void add_tokens(const struct syntax *syntax, size_t start, size_t end,
                       const struct set *template_names, struct buf *out)
{
    for (size_t at = start; at < end; at++)
        add_token(syntax_at(syntax, at), template_names, out);
}

/* Returns the index after the requires clause that starts here, if one does. */
static size_t add_constraint(const struct syntax *syntax, size_t at,
                             const struct set *template_names, struct buf *out)
{
    struct reader reader = {.syntax = syntax, .at = at};

    reader_constraint(&reader);
    add_tokens(syntax, at, reader.at, template_names, out);
    return reader.at;
}

/* Returns the index after the header and its constraint. */
static size_t add_template_header(const struct syntax *syntax, size_t open,
                                  struct set *template_names, struct buf *out)
{
    size_t end = syntax_skip_angles(syntax, open);

    buf_adds(out, syntax_is(syntax, open, "<") ? "template < " : "instance < ");
    add_parameters(syntax, open, end - 1, template_names, out);
    buf_adds(out, "> ");
    return add_constraint(syntax, end, template_names, out);
}

size_t signature_name_start(const struct syntax *syntax, size_t name)
{
    while (syntax_is(syntax, name - 1, "::")) {
        size_t scope =
            syntax_is(syntax, name - 2, ">") ? syntax_opener(syntax, name - 2) - 1 : name - 2;

        if (scope >= name || !reader_is_identifier(syntax, scope))
            break;
        name = scope;
    }
    return name;
}

/* Those of A<int>::B<char>::name, whose scopes are otherwise told apart by name. */
static void add_scope_arguments(const struct syntax *syntax, size_t name,
                                const struct set *template_names, struct buf *out)
{
    for (size_t at = signature_name_start(syntax, name); at < name; at = syntax_step(syntax, at))
        add_tokens(syntax, at, syntax_skip_angles(syntax, at), template_names, out);
}

static size_t end_of_trailer(const struct declaration *function)
{
    return function->body ? function->body : function->end;
}

static void add_function(const struct syntax *syntax, const struct declaration *function,
                         struct set *template_names, struct buf *out)
{
    size_t close = syntax->closers[function->name_end], at = close + 1;

    add_tokens(syntax, function->name, function->name_end + 1, template_names, out);
    add_parameters(syntax, function->name_end, close, template_names, out);
    buf_addc(out, ')');
    for (; syntax_is(syntax, at, "const volatile &"); at++)
        buf_addf(out, " %.*s", (int)syntax_at(syntax, at)->length, syntax_at(syntax, at)->text);
    at = syntax_find(syntax, at, end_of_trailer(function), "requires");
    add_constraint(syntax, at, template_names, out);
}

void signature_spell(const struct syntax *syntax, const struct declaration *declaration,
                     size_t name, struct buf *out)
{
    size_t arguments_end = syntax_skip_angles(syntax, name + 1);
    struct set template_names = {0};
    struct buf header = BUF_INIT;

    if (declaration->template_open)
        add_template_header(syntax, declaration->template_open, &template_names, &header);
    /* There is one primary class or variable template, whatever its parameters are. */
    if (declaration->name_end || arguments_end > name + 1)
        buf_adds(out, buf_text(&header));
    add_scope_arguments(syntax, name, &template_names, out);
    if (declaration->name_end)
        add_function(syntax, declaration, &template_names, out);
    else
        add_tokens(syntax, name + 1, arguments_end, &template_names, out);
    buf_release(&header);
    set_release(&template_names);
}

static bool can_switch_off(const struct syntax *syntax, size_t start, size_t end,
                           const struct set *alias_templates)
{
    bool can = false;

    for (size_t at = start; at < end && !can; at++) {
        char *word = token_text(syntax_at(syntax, at));

        can = text_is_among(word, "typename void_t") || strstr(word, "enable_if") ||
              set_has(alias_templates, word) ||
              (text_equal(word, "decltype") && !syntax_is(syntax, at + 2, "auto"));
        free(word);
    }
    return can;
}

void signature_spell_switch(const struct syntax *syntax, const struct declaration *function,
                            const struct set *alias_templates, struct buf *out)
{
    struct set template_names = {0};
    struct buf header = BUF_INIT;

    if (!function->template_open)
        return;

    size_t start = add_template_header(syntax, function->template_open, &template_names, &header);
    size_t end = signature_name_start(syntax, function->name);
    size_t arrow = syntax_find(syntax, function->name_end, end_of_trailer(function), "->");
    if (arrow < end_of_trailer(function)) {
        start = arrow + 1;
        end = syntax_find(syntax, start, end_of_trailer(function), "; requires");
    }
    while (syntax_is(syntax, start, KEYWORDS_QUALIFIER) && !syntax_is(syntax, start, "typename"))
        start++;
    if (can_switch_off(syntax, start, end, alias_templates))
        add_tokens(syntax, start, end, &template_names, out);
    buf_release(&header);
    set_release(&template_names);
}
