/* Reads one C++ declaration by its shape. */
#include "source/cxx/declaration.h"

#include "base/alloc.h"
#include "source/cxx/arguments.h"
#include "source/cxx/keywords.h"
#include "source/cxx/reader.h"

#include <stdlib.h>

/* Steps over one token or group of what follows a function's parameters. */
static size_t step_trailer(const struct syntax *syntax, size_t at)
{
    struct reader reader = {.syntax = syntax, .at = at};

    return reader_constraint(&reader) ? reader.at : syntax_step(syntax, at);
}

/* The index of a function's body after its parameters, or 0 if it has none. */
static size_t find_body(const struct syntax *syntax, size_t at)
{
    bool initialisers = false;

    for (; at < syntax->tokens.count && !syntax_is(syntax, at, "; } )");
         at = step_trailer(syntax, at)) {
        initialisers |= syntax_is(syntax, at, ":");
        if (syntax_is(syntax, at, "{") && (!initialisers || syntax_is(syntax, at - 1, ") } ...")))
            return at;
        /* Operators such as == in a constraint are two tokens. */
        if (!initialisers && syntax_is(syntax, at, ", =") && !syntax_is(syntax, at + 1, "=") &&
            !syntax_is(syntax, at - 1, "= ! < >"))
            break;
    }
    return 0;
}

/* Whether `T name(...);` declares a function; else it makes a variable. */
static bool has_parameters(const struct reader *reader, size_t open)
{
    const struct syntax *syntax = reader->syntax;
    const struct declaration *found = reader->found;

    /* Headers often leave parameters unnamed, while a cell must show one. */
    if (reader->is_known)
        return !syntax_has(syntax, found->start, open, KEYWORDS_MEMORY) &&
               (syntax_is(syntax, open + 1, ") :: [ ...") ||
                (syntax_at(syntax, open + 1)->kind == TOKEN_NAME &&
                 !syntax_is(syntax, open + 1, KEYWORDS_OTHER))) &&
               (reader->is_void || !syntax_is(syntax, syntax_skip(syntax, open), "; ,") ||
                !arguments_are_values(syntax, open));
    if (found->is_kernel || reader->is_void || found->template_open ||
        syntax_is(syntax, open + 1, ") const " KEYWORDS_CLASS) ||
        (syntax_is(syntax, open + 1, KEYWORDS_TYPE) && !syntax_is(syntax, open + 2, "(")))
        return true;

    struct parameter first = declaration_parameter(syntax, open + 1, syntax->closers[open]);
    return (first.is_named && (reader_is_identifier(syntax, first.name - 1) || found->on_device) &&
            !(found->on_device && arguments_are_values(syntax, open))) ||
           (reader->types && arguments_start_with_type(syntax, open, reader->types));
}

/* function = name "(" parameters ")" { trailer } ( body { "catch" "(" ")" body } | ";" ) */
static bool function(struct reader *reader, struct qualified_name name, bool surely)
{
    const struct syntax *syntax = reader->syntax;
    struct declaration *found = reader->found;
    size_t tail = reader->at < reader->group_end ? reader->group_end : reader->at;
    size_t body = find_body(syntax, tail);

    if (!body && !surely && !has_parameters(reader, reader->at))
        return false;
    found->name = name.last;
    found->name_end = reader->at;
    found->owner = name.owner;
    found->has_owner = name.owner != name.last;
    found->body = body;
    found->has_body = body != 0;
    reader->at = body ? syntax_skip(syntax, body) : tail;
    while (body && reader_accept(reader, "catch"))
        reader->at = syntax_skip(syntax, syntax_skip(syntax, reader->at));
    while (!body && reader->at < syntax->tokens.count && !reader_sees(reader, "} )") &&
           !reader_accept(reader, ";")) {
        found->has_body |= reader_sees(reader, "default delete");
        reader->at = syntax_skip(syntax, reader->at);
    }
    return true;
}

/* symbolic-name = "~" name | "operator" ( "(" ")" | anything up to the next "(" ) */
static bool symbolic_function(struct reader *reader, size_t owner)
{
    struct qualified_name name = {reader->at, owner};

    if (reader_accept(reader, "operator")) {
        reader_accept(reader, "(");
        while (reader->at < reader->syntax->tokens.count && !reader_sees(reader, "( ;"))
            reader->at++;
    } else {
        reader->at = syntax_skip_angles(reader->syntax, reader->at + 2);
    }
    return reader_sees(reader, "(") && function(reader, name, true);
}

enum declarator_result { NO_DECLARATOR, A_VARIABLE, A_FUNCTION };

/* declarator = pointers ( name | "(" declarator ")" | "[" names "]" ) { suffix } [ initialiser ] */
static enum declarator_result declarator(struct reader *reader, struct declarator *variable)
{
    const struct syntax *syntax = reader->syntax;
    struct qualified_name name;
    bool groups_pointer = false;

    *variable = (struct declarator){.start = reader->at};
    variable->is_pointer = reader_pointers(reader);
    reader->group_end = reader_sees_group(reader) ? syntax_skip(syntax, reader->at) : 0;
    while (reader->group_end && reader_sees(reader, "(")) {
        reader->at++;
        groups_pointer |= reader_pointers(reader);
    }
    variable->is_pointer |= groups_pointer;

    if (reader_sees(reader, "operator ~"))
        return symbolic_function(reader, reader->at) ? A_FUNCTION : NO_DECLARATOR;
    if (reader_sees(reader, "[") && reader->is_surely_declaration)
        name = (struct qualified_name){reader->at + 1, reader->at + 1};
    else if (!reader_name(reader, &name))
        return NO_DECLARATOR;
    if (reader_sees(reader, "::") && syntax_is(syntax, reader->at + 1, "operator ~")) {
        reader->at++;
        return symbolic_function(reader, name.last) ? A_FUNCTION : NO_DECLARATOR;
    }
    /* The parentheses in (max)(a, b) only keep a macro away. */
    if (!groups_pointer && reader->at + 1 == reader->group_end)
        reader->at++;
    if (reader_sees(reader, "(") && !reader->is_typedef && !reader->found->variable_count &&
        function(reader, name, reader->is_special_member))
        return A_FUNCTION;

    if (reader->at < reader->group_end)
        reader->at = reader->group_end;
    if (!reader_is_identifier(syntax, name.last) ||
        (!reader_sees(reader, "; , = ( [ { : " KEYWORDS_ATTRIBUTE) &&
         !reader->is_surely_declaration))
        return NO_DECLARATOR;
    if (!reader->found->has_body) {
        reader->found->has_owner = name.owner != name.last;
        reader->found->owner = name.owner;
    }
    while (reader->at < syntax->tokens.count && !reader_sees(reader, ", ; ) }"))
        reader->at = syntax_step(syntax, reader->at);
    variable->name = name.last;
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
            reader_add_type(reader, variable.name);
        else
            *APPEND(found->variables, found->variable_count) = variable;
    } while (reader_accept(reader, ","));
    /* `a * b` at the very end is a result; with its semicolon it could only be a declaration. */
    return reader_accept(reader, ";") || reader->is_surely_declaration || !variable.is_pointer;
}

/* alias = ( "using" | "namespace" | "concept" ) name "=" ... ";" */
static bool alias(struct reader *reader)
{
    if (!reader_is_identifier(reader->syntax, reader->at + 1) ||
        !syntax_is(reader->syntax, reader->at + 2, "="))
        return false;
    reader_add_type(reader, reader->at + 1);
    reader_skip_to(reader, ";");
    reader_accept(reader, ";");
    return true;
}

/* guide = name "(" parameters ")" "->" the same name with arguments ";" */
static bool guide(struct reader *reader)
{
    const struct syntax *syntax = reader->syntax;
    size_t name = reader->at, arrow = syntax_skip(syntax, name + 1);

    if (reader->has_type || !reader_is_identifier(syntax, name) ||
        !syntax_is(syntax, name + 1, "(") || !syntax_is(syntax, arrow, "->") ||
        !token_equals(syntax_at(syntax, name), syntax_at(syntax, arrow + 1)) ||
        !syntax_is(syntax, arrow + 2, "<"))
        return false;
    reader->at++;
    reader->found->is_guide = true;
    return function(reader, (struct qualified_name){name, name}, true);
}

static bool sees_alias(const struct reader *reader)
{
    return reader_sees(reader, "using namespace") ||
           (reader->found->template_open && reader_sees(reader, "concept"));
}

/* lambda = "[" captures "]" { specifier } [ "(" parameters ")" ] { trailer } body */
static bool lambda(struct reader *reader)
{
    struct declaration *found = reader->found;

    if (!reader->is_known || reader->has_type || !reader_sees(reader, "( { -> noexcept") ||
        reader_sees_group(reader))
        return false;
    found->is_lambda = true;
    found->body = find_body(reader->syntax, reader->at);
    found->has_body = found->body != 0;
    if (found->has_body)
        reader->at = syntax_skip(reader->syntax, found->body);
    return true;
}

/* declaration = { specifier } ( guide | alias | ";" | lambda | declarators ";" ) */
static bool whole_declaration(struct reader *reader)
{
    struct declaration *found = reader->found;
    bool ok;

    *found = (struct declaration){.start = reader->at};
    while (!sees_alias(reader) && !guide(reader) && reader_specifier(reader))
        continue;
    found->specifiers_end = found->is_guide ? found->name : reader->at;
    if (!found->is_guide && sees_alias(reader))
        ok = alias(reader);
    else if (found->is_guide ||
             ((found->types.members || found->hides_names) &&
              (reader_accept(reader, ";") || reader->at == reader->syntax->tokens.count)))
        ok = true;
    else if (reader->has_type || reader->is_special_member || reader->is_known)
        ok = lambda(reader) || declarators(reader);
    else
        ok = false;
    found->end = reader->at;
    return ok;
}

bool declaration_read(const struct syntax *syntax, size_t start, struct declaration *declaration)
{
    return declaration_read_knowing(syntax, start, &(struct set){0}, declaration);
}

bool declaration_read_knowing(const struct syntax *syntax, size_t start, const struct set *types,
                              struct declaration *declaration)
{
    struct reader reader = {.syntax = syntax, .found = declaration, .types = types, .at = start};
    bool ok = whole_declaration(&reader);

    if (!ok)
        declaration_release(declaration);
    return ok;
}

/* The first of the words and attributes that lead up to `at`. */
static size_t first_specifier(const struct syntax *syntax, size_t at)
{
    for (;;) {
        size_t open = syntax_is(syntax, at - 1, ")") ? syntax_opener(syntax, at - 1) : at;

        if (open < at && syntax_is(syntax, open - 1, KEYWORDS_ATTRIBUTE))
            at = open - 1;
        else if (syntax_at(syntax, at - 1)->kind == TOKEN_NAME &&
                 !syntax_is(syntax, at - 1, KEYWORDS_STATEMENT " " KEYWORDS_OTHER))
            at--;
        else
            return at;
    }
}

struct declaration declaration_around(const struct syntax *syntax, size_t specifier)
{
    struct declaration found;
    struct reader reader = {.syntax = syntax,
                            .found = &found,
                            .at = first_specifier(syntax, specifier),
                            .is_known = true,
                            .is_surely_declaration = true};

    whole_declaration(&reader);
    return found;
}

void declaration_release(struct declaration *declaration)
{
    set_release(&declaration->types);
    free(declaration->variables);
    *declaration = (struct declaration){0};
}

/* parameter = ( { specifier } | "class" ) pointers { "(" pointers } [ "..." ] [ name ] ... */
struct parameter declaration_parameter(const struct syntax *syntax, size_t start, size_t close)
{
    struct declaration unused = {0};
    struct reader reader = {
        .syntax = syntax, .found = &unused, .at = start, .is_surely_declaration = true};
    struct parameter found;

    /* Among a function's parameters, `class T` is a type and not yet a name. */
    if (syntax_is(syntax, close, ">") && !syntax_is(syntax, start + 2, ":: <"))
        reader.has_type = reader_accept(&reader, "typename class");
    while (reader.at < close && reader_specifier(&reader))
        continue;
    found.end = syntax_next_comma(syntax, reader.at, close);
    for (reader_pointers(&reader); reader_sees(&reader, "("); reader_pointers(&reader)) {
        struct reader inside = reader;

        inside.at++;
        if (!(reader_is_identifier(syntax, inside.at) && syntax_is(syntax, inside.at + 1, ")")) &&
            !reader_sees(&inside, "(") && !reader_pointer(&inside))
            break;
        reader.at++;
    }
    found.is_pack = reader_accept(&reader, "...");
    found.name = reader.at < found.end ? reader.at : found.end;
    found.is_named =
        reader.has_type && found.name < found.end && reader_is_identifier(syntax, found.name);
    declaration_release(&unused);
    return found;
}

bool declaration_is_keyword(const struct token *token)
{
    return token_among(token, KEYWORDS_ALL);
}
