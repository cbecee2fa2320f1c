/* Spells a function so that two declarations of it read the same. */
#include "source/cxx/signature.h"

#include "source/cxx/keywords.h"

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

    for (size_t at = start; at < end; at++) {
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

void signature_spell(const struct syntax *syntax, const struct declaration *function,
                     struct buf *out)
{
    struct set template_names = {0};
    size_t open = function->template_open, close = syntax->closers[function->name_end];

    if (open) {
        buf_adds(out, syntax_is(syntax, open, "<") ? "template < " : "instance < ");
        add_parameters(syntax, open, syntax_skip_angles(syntax, open) - 1, &template_names, out);
        buf_adds(out, "> ");
    }
    for (size_t at = function->name; at <= function->name_end; at++)
        add_token(syntax_at(syntax, at), &template_names, out);
    add_parameters(syntax, function->name_end, close, &template_names, out);
    buf_adds(out, syntax_is(syntax, close + 1, "const") ? ") const" : ")");
    set_release(&template_names);
}
