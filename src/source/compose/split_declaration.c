/* Makes items of a declaration. */
#include "source/compose/split_declaration.h"

#include "base/text.h"
#include "source/cxx/declaration.h"
#include "source/cxx/keywords.h"
#include "source/cxx/lambdas.h"
#include "source/cxx/signature.h"

#include <stdlib.h>

static void add_operands(const struct syntax *syntax, size_t start, size_t end, struct item *item)
{
    for (size_t at = start; at < end; at++)
        if (syntax_at(syntax, at)->kind == TOKEN_NAME)
            set_add_bytes(&item->operands, syntax_at(syntax, at)->text,
                          syntax_at(syntax, at)->length);
}

/* Fills in what tells the thing at `name` from all others. */
static void identify(const struct syntax *syntax, const struct declaration *found, size_t name,
                     struct item *item)
{
    size_t first = signature_name_start(syntax, name), open = found->template_open;
    size_t arguments_end = syntax_skip_angles(syntax, name + 1);
    struct buf signature = BUF_INIT, qualifier = BUF_INIT;

    buf_adds(&qualifier, item->qualifier);
    for (size_t at = first; at < name; at = syntax_step(syntax, at)) {
        if (syntax_at(syntax, at)->kind == TOKEN_NAME) {
            free(item->owner);
            item->owner = token_text(syntax_at(syntax, at));
            buf_addf(&qualifier, "%s::", item->owner);
        }
    }
    xreplace(&item->qualifier, buf_text(&qualifier));
    signature_spell(syntax, found, name, &signature);
    xreplace(&item->signature, signature.length ? signature.data : NULL);
    item->is_template = open && syntax_is(syntax, open, "<") && !syntax_is(syntax, open + 1, ">");
    item->is_specialisation = open && (!item->is_template || arguments_end > name + 1);
    if (item->is_specialisation)
        add_operands(syntax, first, arguments_end, item);
    /* Instantiating a class makes its static members. */
    item->is_opaque |= open && !syntax_is(syntax, open, "<") && !found->name_end;
    buf_release(&qualifier);
    buf_release(&signature);
}

static void add_parameter_types(const struct syntax *syntax, size_t open, struct item *item)
{
    for (size_t at = open + 1, close = syntax->closers[open]; at < close;) {
        struct parameter parameter = declaration_parameter(syntax, at, close);

        if (syntax_find(syntax, at, parameter.end, "=") < parameter.end)
            item->has_defaults = true;
        else
            add_operands(syntax, at, parameter.name, item);
        at = parameter.end + 1;
    }
}

static void add_function(struct splitter *splitter, const struct declaration *found)
{
    const struct syntax *syntax = splitter->syntax;
    enum item_kind kind = found->is_kernel ? ITEM_KERNEL : ITEM_FUNCTION;
    struct buf name = BUF_INIT, switch_type = BUF_INIT;

    if (syntax_is(syntax, found->name, "operator"))
        kind = ITEM_OPERATOR;

    struct item *item = splitter_add(splitter, kind, found->start, found->end);
    bool is_symbolic = syntax_is(syntax, found->name, "operator ~");
    for (size_t at = found->name; at < (is_symbolic ? found->name_end : found->name + 1); at++)
        buf_add(&name, syntax_at(syntax, at)->text, syntax_at(syntax, at)->length);
    set_add(&item->defines, name.data);
    identify(syntax, found, found->name, item);
    item->plain_signature = aliases_write_out(&splitter->vocabulary->aliases, item->signature);
    add_parameter_types(syntax, found->name_end, item);
    signature_spell_switch(syntax, found, &splitter->vocabulary->alias_templates, &switch_type);
    item->switch_type = switch_type.data;
    item->is_guide = found->is_guide;
    item->is_declaration =
        !found->has_body && !found->is_guide && !text_starts(item->signature, "instance");
    item->effects.acts = !found->is_constexpr;
    item->is_opaque = syntax_has(syntax, found->start, found->body ? found->body : found->end,
                                 "constructor destructor __constructor__ __destructor__") &&
                      syntax_has(syntax, found->start, found->body ? found->body : found->end,
                                 "__attribute__ __attribute gnu");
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

/* The specifiers, with a class that is defined among them cut down to its name. */
static void add_specifiers(const struct syntax *syntax, const struct declaration *found,
                           struct buf *text)
{
    for (size_t at = found->start; at < found->specifiers_end; at++) {
        const struct token *token = syntax_at(syntax, at);

        if (found->has_body && at == found->class_key) {
            const struct token *name = syntax_at(syntax, found->name);

            buf_addf(text, "%.*s %.*s ", (int)token->length, token->text, (int)name->length,
                     name->text);
            at = syntax->closers[found->class_body];
        } else {
            bool is_joined = token_touches_next(token) && at + 1 < found->specifiers_end;

            buf_addf(text, "%.*s%s", (int)token->length, token->text, is_joined ? "" : " ");
        }
    }
}

/* `const int A = 1, B = 2;` becomes two items, so that a new A leaves B alone. */
static struct item *add_declarator(struct splitter *splitter, const struct declaration *found,
                                   const struct declarator *variable)
{
    struct item *item =
        splitter_add_without_names(splitter, ITEM_VARIABLE, variable->start, variable->end);
    struct buf text = BUF_INIT;

    add_specifiers(splitter->syntax, found, &text);
    buf_addf(&text, "%s;", item->text + strspn(item->text, " "));
    free(item->text);
    item->text = buf_detach(&text);

    struct syntax own = syntax_of(tokens_read(item->text, strlen(item->text)));
    names_collect(&own, 0, own.tokens.count, &item->names);
    syntax_release(&own);
    return item;
}

static void describe_variable(const struct syntax *syntax, const struct declaration *found,
                              const struct declarator *variable, struct item *item)
{
    splitter_define(item, syntax_at(syntax, variable->name));
    /* auto [a, b] = ... */
    for (size_t at = variable->name;
         syntax_is(syntax, variable->name - 1, "[") && syntax_is(syntax, at + 1, ","); at += 2)
        splitter_define(item, syntax_at(syntax, at + 2));
    item->runs_code |= !found->is_constexpr && has_call(syntax, variable);
    item->needs_function |= lambdas_need_function(syntax, variable->start, variable->end);
    if (!found->is_constexpr && !found->on_device)
        effects_of_tokens(syntax, variable->start, variable->end, &item->effects);
}

static enum item_kind kind_of_variable(const struct syntax *syntax, const struct declaration *found,
                                       const struct declarator *variable)
{
    if (found->on_device)
        return ITEM_DEVICE_VARIABLE;
    return found->is_constexpr ||
                   (found->is_const && !variable->is_pointer && !has_call(syntax, variable))
               ? ITEM_CONSTANT
               : ITEM_VARIABLE;
}

static void add_variable(struct splitter *splitter, const struct declaration *found,
                         const struct declarator *variable)
{
    const struct syntax *syntax = splitter->syntax;
    struct item *item = found->variable_count == 1 && !found->has_body
                            ? splitter_add(splitter, ITEM_VARIABLE, found->start, found->end)
                            : add_declarator(splitter, found, variable);

    item->kind = kind_of_variable(syntax, found, variable);
    identify(syntax, found, variable->name, item);
    describe_variable(syntax, found, variable, item);
    if (found->has_body)
        effects_of_tokens(syntax, found->name, found->name + 1, &item->effects);
    else if (!found->is_constexpr && !found->on_device)
        effects_of_tokens(syntax, found->start, found->specifiers_end, &item->effects);
    item->is_declaration =
        found->is_extern && !syntax_has(syntax, variable->name, variable->end, "= { (");
    item->is_scalar = !variable->is_pointer && !syntax_is(syntax, variable->name + 1, "[") &&
                      syntax_is(syntax, found->specifiers_end - 1, "size_t " KEYWORDS_TYPE) &&
                      !syntax_is(syntax, found->specifiers_end - 1, "auto");
    item->is_read_only = found->is_const && !variable->is_pointer;
    item->needs_file_scope =
        syntax_has(syntax, found->start, found->specifiers_end, "constinit inline");
    item->text_at_file_scope = lambdas_for_file_scope(item->text);
}

/* Whether a constructor that is not explicit may take a single argument. */
static bool can_convert(const struct syntax *syntax, const struct declaration *type)
{
    size_t close = syntax->closers[type->class_body];

    for (size_t at = type->class_body + 1; at < close; at = syntax_skip(syntax, at)) {
        size_t end = syntax->closers[at + 1];

        if (syntax_is(syntax, at, "using") && syntax_has(syntax, type->name, type->class_body, ":"))
            return true;
        if (!token_equals(syntax_at(syntax, at), syntax_at(syntax, type->name)) ||
            !syntax_is(syntax, at + 1, "(") || end == at + 2 ||
            syntax_is(syntax, at - 1, "explicit"))
            continue;
        if (syntax_next_comma(syntax, at + 2, end) == end ||
            syntax_has(syntax, at + 2, end, "= ..."))
            return true;
    }
    return false;
}

static void describe_class(const struct syntax *syntax, const struct declaration *found,
                           struct item *item)
{
    size_t close = syntax->closers[found->class_body];

    effects_of_class(syntax, found, &item->effects);
    item->converts = found->name && can_convert(syntax, found);
    item->is_opaque |= found->hides_names;
    for (size_t at = found->class_body + 1; at < close; at = syntax_skip(syntax, at)) {
        if (!syntax_is(syntax, at, "static"))
            continue;
        item->starts_itself |=
            syntax_is(syntax, at - 1, "inline") || syntax_is(syntax, at + 1, "inline");
        item->has_shared_member |=
            !syntax_is(syntax, at - 1, "const constexpr") &&
            syntax_is(syntax, syntax_find(syntax, at, close, "const constexpr ( ; = {"), "; = {");
    }
}

/* `typedef struct X X;` says no more than `struct X;` does. */
static bool only_repeats_tag(const struct syntax *syntax, const struct declaration *found)
{
    size_t at = found->start;

    return found->end == at + 5 && syntax_is(syntax, at, "typedef") &&
           syntax_is(syntax, at + 1, KEYWORDS_CLASS) &&
           token_equals(syntax_at(syntax, at + 2), syntax_at(syntax, at + 3));
}

static void add_type(struct splitter *splitter, const struct declaration *found)
{
    const struct syntax *syntax = splitter->syntax;
    size_t start = found->variable_count ? found->class_key : found->start;
    size_t end = found->variable_count ? syntax_skip(syntax, found->class_body) : found->end;

    if (found->variable_count && syntax_is(syntax, end, KEYWORDS_ATTRIBUTE))
        end = syntax_skip(syntax, end + 1);

    struct item *item = splitter_add(splitter, ITEM_TYPE, start, end);
    set_add_all(&item->defines, &found->types);
    if (found->name)
        identify(syntax, found, found->name, item);
    else
        item->is_template = found->template_open != 0;
    item->is_class = found->name || found->has_body;
    item->is_declaration =
        (found->name && !found->has_body && !item->is_opaque) || only_repeats_tag(syntax, found);
    if (found->has_body)
        describe_class(syntax, found, item);
    else
        effects_of_tokens(syntax, start, end, &item->effects);
    if (found->variable_count) {
        char *closed = xasprintf("%s;", item->text);

        free(item->text);
        item->text = closed;
    }
}

/* A class with no name cannot be repeated, nor can half of an #if. */
static bool is_indivisible(const struct syntax *syntax, const struct declaration *found)
{
    if (found->variable_count + found->has_body < 2)
        return false;
    for (size_t at = found->start; at < found->end; at = syntax_skip(syntax, at))
        if (syntax_at(syntax, at)->kind == TOKEN_DIRECTIVE)
            return true;
    return found->has_body && !found->name;
}

static void add_variables_together(struct splitter *splitter, const struct declaration *found)
{
    const struct syntax *syntax = splitter->syntax;
    struct item *item = splitter_add(splitter, kind_of_variable(syntax, found, found->variables),
                                     found->start, found->end);

    for (size_t i = 0; i < found->variable_count; i++)
        describe_variable(syntax, found, &found->variables[i], item);
    set_add_all(&item->defines, &found->types);
    if (found->has_body)
        describe_class(syntax, found, item);
    else
        effects_of_tokens(syntax, found->start, found->specifiers_end, &item->effects);
}

void split_declaration(struct splitter *splitter, const struct declaration *found)
{
    size_t last = found->end - 1;

    if (found->name_end) {
        add_function(splitter, found);
    } else if (is_indivisible(splitter->syntax, found)) {
        add_variables_together(splitter, found);
    } else {
        if (found->has_body || !found->variable_count)
            add_type(splitter, found);
        for (size_t i = 0; i < found->variable_count; i++)
            add_variable(splitter, found, &found->variables[i]);
    }
    splitter->found->items[splitter->found->count - 1].lacks_semicolon =
        !(found->name_end && found->body) && !syntax_is(splitter->syntax, last, ";") &&
        syntax_at(splitter->syntax, last)->kind != TOKEN_DIRECTIVE;
}
