/* Reads one C++ declaration by its shape. */
#include "source/cxx/declaration.h"

#include "base/alloc.h"
#include "source/cxx/keywords.h"

#include <stdlib.h>
#include <string.h>

struct reader {
    const struct syntax *syntax;
    struct declaration *found;
    size_t at;
    size_t type_name; /* the last component of a type that is a name */
    bool has_type, is_typedef, is_void, is_surely_declaration;
};

bool declaration_is_keyword(const struct token *token)
{
    return token_among(token, KEYWORDS_TYPE " " KEYWORDS_QUALIFIER " " KEYWORDS_CLASS
                                            " " KEYWORDS_OTHER " " KEYWORDS_ATTRIBUTE);
}

static bool is_identifier(const struct syntax *syntax, size_t index)
{
    const struct token *token = syntax_at(syntax, index);

    return token->kind == TOKEN_NAME && !declaration_is_keyword(token);
}

static bool sees(const struct reader *reader, const char *words)
{
    return syntax_is(reader->syntax, reader->at, words);
}

static bool accept(struct reader *reader, const char *words)
{
    bool seen = sees(reader, words);

    reader->at = seen ? syntax_skip(reader->syntax, reader->at) : reader->at;
    return seen;
}

static void add_type(struct reader *reader, size_t index)
{
    const struct token *name = syntax_at(reader->syntax, index);

    set_add_bytes(&reader->found->types, name->text, name->length);
}

/* attribute = "[[" ... "]]" | attribute-word "(" ... ")" */
static bool attribute(struct reader *reader)
{
    if (sees(reader, "[") && syntax_is(reader->syntax, reader->at + 1, "["))
        return accept(reader, "[");
    return accept(reader, KEYWORDS_ATTRIBUTE) && (accept(reader, "("), true);
}

static void attributes(struct reader *reader)
{
    while (attribute(reader))
        continue;
}

/* qualified-name = [ "::" ] name [ arguments ] { "::" name [ arguments ] }. Yields its last name.
 */
static bool qualified_name(struct reader *reader, size_t *last, size_t *owner)
{
    size_t at = reader->at + sees(reader, "::");

    if (!is_identifier(reader->syntax, at))
        return false;
    for (*last = *owner = at;; *last = ++at) {
        at = syntax_skip_angles(reader->syntax, at + 1);
        if (!syntax_is(reader->syntax, at, "::") || !is_identifier(reader->syntax, at + 1))
            break;
        *owner = *last;
    }
    reader->at = at;
    return true;
}

static void enumerators(struct reader *reader)
{
    size_t end = reader->syntax->closers[reader->at];

    for (size_t at = reader->at + 1; at < end; at = syntax_next_comma(reader->syntax, at, end) + 1)
        if (is_identifier(reader->syntax, at))
            add_type(reader, at);
}

/* class = class-key [ name ] [ "final" ] [ ":" bases ] [ "{" ... "}" ] */
static void class_specifier(struct reader *reader)
{
    bool has_enumerators = sees(reader, "enum");
    size_t name = 0, owner;

    reader->at++;
    has_enumerators &= !accept(reader, "class struct");
    attributes(reader);

    bool is_named = qualified_name(reader, &name, &owner);
    accept(reader, "final");
    if (sees(reader, ":"))
        while (reader->at < reader->syntax->tokens.count && !sees(reader, "{ ;"))
            reader->at = syntax_skip(reader->syntax, reader->at);
    if (is_named && sees(reader, "{ ;")) {
        add_type(reader, name);
        reader->found->name = name;
    }
    if (has_enumerators && sees(reader, "{"))
        enumerators(reader);
    reader->found->has_body = accept(reader, "{");
}

static void note_qualifier(struct reader *reader)
{
    struct declaration *found = reader->found;

    found->is_kernel |= sees(reader, "__global__");
    found->on_device |= sees(reader, "__device__ __constant__ __managed__");
    found->is_const |= sees(reader, "const constexpr");
    found->is_constexpr |= sees(reader, "constexpr");
    found->is_extern |= sees(reader, "extern");
    reader->is_typedef |= sees(reader, "typedef");
    if (syntax_at(reader->syntax, ++reader->at)->kind == TOKEN_STRING)
        reader->at++;
}

/* After the type, a name that is followed by more of a type is a macro such as HOST_DEVICE. */
static bool is_more_type(const struct reader *reader)
{
    struct reader ahead = *reader;
    size_t last, owner;

    return qualified_name(&ahead, &last, &owner) &&
           (is_identifier(ahead.syntax, ahead.at) ||
            sees(&ahead, "* & operator " KEYWORDS_TYPE " " KEYWORDS_QUALIFIER));
}

static bool specifier(struct reader *reader, size_t *owner)
{
    if (attribute(reader))
        return true;
    if (sees(reader, "template")) {
        reader->found->template_open = ++reader->at;
        reader->at = syntax_skip_angles(reader->syntax, reader->at);
    } else if (sees(reader, KEYWORDS_QUALIFIER)) {
        note_qualifier(reader);
    } else if (sees(reader, KEYWORDS_TYPE " decltype __typeof__ typeof")) {
        reader->is_void = sees(reader, "void");
        reader->has_type = true;
        if (!accept(reader, KEYWORDS_TYPE))
            reader->at = syntax_skip(reader->syntax, reader->at + 1);
    } else if (sees(reader, KEYWORDS_CLASS)) {
        class_specifier(reader);
        reader->has_type = true;
    } else {
        if ((reader->has_type && !is_more_type(reader)) ||
            !qualified_name(reader, &reader->type_name, owner))
            return false;
        reader->has_type = true;
        return true;
    }
    reader->is_surely_declaration = true;
    return true;
}

/* The index of a function's body after its parameters, or 0 if it has none. */
static size_t find_body(const struct syntax *syntax, size_t at)
{
    bool initialisers = false;

    for (; at < syntax->tokens.count && !syntax_is(syntax, at, "; } )");
         at = syntax_skip(syntax, at)) {
        initialisers |= syntax_is(syntax, at, ":");
        if (syntax_is(syntax, at, "{") && (!initialisers || syntax_is(syntax, at - 1, ") } ...")))
            return at;
        if (!initialisers && syntax_is(syntax, at, ", ="))
            break;
        if (syntax_skip_angles(syntax, at) > at)
            at = syntax_skip_angles(syntax, at) - 1;
    }
    return 0;
}

/* `T name(...);` declares a function only if it shows a parameter; else it makes a variable. */
static bool has_parameters(const struct reader *reader, size_t open)
{
    const struct syntax *syntax = reader->syntax;
    size_t end = syntax_next_comma(syntax, open + 1, syntax->closers[open]);
    size_t name = declaration_parameter_name(syntax, open + 1, end);

    if (reader->found->is_kernel || reader->is_void || reader->found->template_open ||
        syntax_is(syntax, open + 1, ") const " KEYWORDS_CLASS) ||
        (syntax_is(syntax, open + 1, KEYWORDS_TYPE) && !syntax_is(syntax, open + 2, "(")))
        return true;
    return name < end && (is_identifier(syntax, name - 1) || reader->found->on_device);
}

/* function = name "(" parameters ")" { trailer } ( body { "catch" "(" ")" body } | ";" ) */
static bool function(struct reader *reader, size_t name, size_t owner, bool surely)
{
    const struct syntax *syntax = reader->syntax;
    struct declaration *found = reader->found;
    size_t body = find_body(syntax, syntax_skip(syntax, reader->at));

    if (!body && !surely && !has_parameters(reader, reader->at))
        return false;
    found->name = name;
    found->name_end = reader->at;
    found->owner = owner;
    found->has_owner = owner != name;
    found->has_body = body != 0;
    if (body)
        reader->at = syntax_skip(syntax, body);
    while (body && accept(reader, "catch"))
        reader->at = syntax_skip(syntax, syntax_skip(syntax, reader->at));
    while (!body && reader->at < syntax->tokens.count && !sees(reader, "} )") &&
           !accept(reader, ";")) {
        found->has_body |= sees(reader, "default delete");
        reader->at = syntax_skip(syntax, reader->at);
    }
    return true;
}

/* operator-name = "operator" ( "(" ")" | anything up to the next "(" ) */
static bool operator_function(struct reader *reader, size_t owner, bool has_owner)
{
    size_t name = reader->at++;

    accept(reader, "(");
    while (reader->at < reader->syntax->tokens.count && !sees(reader, "( ;"))
        reader->at++;
    return sees(reader, "(") && function(reader, name, has_owner ? owner : name, true);
}

/* X::X(), X::~X() and X::operator T() have no type before them, so X was taken for one. */
static bool special_member(struct reader *reader, size_t owner)
{
    const struct token *last = syntax_at(reader->syntax, reader->type_name);
    const struct token *before = syntax_at(reader->syntax, owner);

    if (sees(reader, "(") && owner != reader->type_name && last->length == before->length &&
        memcmp(last->text, before->text, last->length) == 0)
        return function(reader, reader->type_name, owner, true);
    if (!sees(reader, "::") || !syntax_is(reader->syntax, reader->at + 1, "~ operator"))
        return false;
    reader->at++;
    if (sees(reader, "operator"))
        return operator_function(reader, reader->type_name, true);
    reader->at += 2;
    return sees(reader, "(") && function(reader, reader->at - 2, reader->type_name, true);
}

enum declarator_result { NO_DECLARATOR, A_VARIABLE, A_FUNCTION };

/* declarator = { "*" | "&" | cv } ( name | "(" "*" name ")" ) { suffix } [ initialiser ] */
static enum declarator_result declarator(struct reader *reader, struct declarator *variable)
{
    const struct syntax *syntax = reader->syntax;
    size_t owner = 0;

    *variable = (struct declarator){.start = reader->at};
    while (sees(reader, "* & " KEYWORDS_CV) || attribute(reader))
        variable->is_pointer |= accept(reader, "* &") || (accept(reader, KEYWORDS_CV), false);
    if (sees(reader, "operator"))
        return operator_function(reader, 0, false) ? A_FUNCTION : NO_DECLARATOR;
    if (sees(reader, "(") && syntax_is(syntax, reader->at + 1, "* &") &&
        syntax_is(syntax, syntax_skip(syntax, reader->at), "( [")) {
        variable->name = reader->at + 2 + syntax_is(syntax, reader->at + 2, KEYWORDS_CV);
        variable->is_pointer = true;
    } else if (sees(reader, "[") && reader->is_surely_declaration) {
        variable->name = reader->at + 1;
    } else if (!qualified_name(reader, &variable->name, &owner)) {
        return NO_DECLARATOR;
    } else if (sees(reader, "::") && syntax_is(syntax, reader->at + 1, "operator")) {
        reader->at++;
        return operator_function(reader, variable->name, true) ? A_FUNCTION : NO_DECLARATOR;
    } else if (sees(reader, "(") && !reader->is_typedef && !reader->found->variable_count &&
               function(reader, variable->name, owner, false)) {
        return A_FUNCTION;
    }
    if (!is_identifier(syntax, variable->name) ||
        (!sees(reader, "; , = ( [ { : " KEYWORDS_ATTRIBUTE) && !reader->is_surely_declaration))
        return NO_DECLARATOR;
    reader->found->has_owner = owner && owner != variable->name;
    reader->found->owner = owner;
    while (reader->at < syntax->tokens.count && !sees(reader, ", ; ) }")) {
        size_t after =
            is_identifier(syntax, reader->at - 1) ? syntax_skip_angles(syntax, reader->at) : 0;

        reader->at = after > reader->at ? after : syntax_skip(syntax, reader->at);
    }
    variable->end = reader->at;
    return A_VARIABLE;
}

static bool declarators(struct reader *reader)
{
    struct declaration *found = reader->found;
    struct declarator variable;

    do {
        enum declarator_result result = declarator(reader, &variable);

        if (result != A_VARIABLE)
            return result == A_FUNCTION;
        if (reader->is_typedef)
            add_type(reader, variable.name);
        else
            *APPEND(found->variables, found->variable_count) = variable;
    } while (accept(reader, ","));
    /* `a * b` at the very end is a result; with its semicolon it could only be a declaration. */
    return accept(reader, ";") || reader->is_surely_declaration || !variable.is_pointer;
}

/* alias = "using" name "=" ... ";" */
static bool alias(struct reader *reader)
{
    if (!is_identifier(reader->syntax, reader->at + 1) ||
        !syntax_is(reader->syntax, reader->at + 2, "="))
        return false;
    add_type(reader, reader->at + 1);
    while (reader->at < reader->syntax->tokens.count && !accept(reader, ";"))
        reader->at = syntax_skip(reader->syntax, reader->at);
    return true;
}

/* declaration = { specifier } ( alias | special-member | ";" | declarator { "," declarator } ";" )
 */
bool declaration_read(const struct syntax *syntax, size_t start, struct declaration *declaration)
{
    struct reader reader = {.syntax = syntax, .found = declaration, .at = start};
    size_t owner = 0;
    bool ok;

    *declaration = (struct declaration){0};
    while (specifier(&reader, &owner))
        continue;
    declaration->specifiers_end = reader.at;
    if (sees(&reader, "using namespace"))
        ok = alias(&reader);
    else if (declaration->types.members &&
             (accept(&reader, ";") || reader.at == syntax->tokens.count))
        ok = true;
    else
        ok = reader.has_type && (special_member(&reader, owner) || declarators(&reader));
    declaration->end = reader.at;
    if (!ok)
        declaration_release(declaration);
    return ok;
}

void declaration_release(struct declaration *declaration)
{
    set_release(&declaration->types);
    free(declaration->variables);
    *declaration = (struct declaration){0};
}

size_t declaration_parameter_name(const struct syntax *syntax, size_t start, size_t end)
{
    struct declaration unused = {0};
    struct reader reader = {.syntax = syntax, .found = &unused, .at = start};
    size_t owner;

    if (sees(&reader, "typename class") && !syntax_is(syntax, start + 2, ":: <")) {
        reader.at++;
        reader.has_type = true;
    }
    while (reader.at < end && specifier(&reader, &owner))
        continue;
    while (reader.at < end && sees(&reader, "* & ( ... " KEYWORDS_CV))
        reader.at++;
    declaration_release(&unused);
    return reader.has_type && reader.at < end && is_identifier(syntax, reader.at) ? reader.at : end;
}
