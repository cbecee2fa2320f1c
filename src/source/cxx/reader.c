/* The parts of a declaration: names, specifiers and pointers. */
#include "source/cxx/reader.h"

#include "source/cxx/keywords.h"

/* In tokens. Keeps a long run of comparisons from being searched to its end at each <. */
enum { LONGEST_UNPAIRED = 256 };

bool reader_is_identifier(const struct syntax *syntax, size_t index)
{
    const struct token *token = syntax_at(syntax, index);

    return token->kind == TOKEN_NAME && !token_among(token, KEYWORDS_ALL);
}

bool reader_sees(const struct reader *reader, const char *words)
{
    return syntax_is(reader->syntax, reader->at, words);
}

bool reader_accept(struct reader *reader, const char *words)
{
    bool seen = reader_sees(reader, words);

    reader->at = seen ? syntax_skip(reader->syntax, reader->at) : reader->at;
    return seen;
}

void reader_skip_to(struct reader *reader, const char *words)
{
    reader->at = syntax_find(reader->syntax, reader->at, reader->syntax->tokens.count, words);
}

void reader_add_type(struct reader *reader, size_t index)
{
    const struct token *name = syntax_at(reader->syntax, index);

    set_add_bytes(&reader->found->types, name->text, name->length);
}

/* attribute = "[[" ... "]]" | attribute-word "(" ... ")" */
static bool attribute(struct reader *reader)
{
    if (reader_sees(reader, "[") && syntax_is(reader->syntax, reader->at + 1, "["))
        return reader_accept(reader, "[");
    return reader_accept(reader, KEYWORDS_ATTRIBUTE) && (reader_accept(reader, "("), true);
}

/* qualified-name = [ "::" ] name [ arguments ] { "::" [ "template" ] name [ arguments ] } */
bool reader_name(struct reader *reader, struct qualified_name *name)
{
    const struct syntax *syntax = reader->syntax;
    size_t at = reader->at + reader_sees(reader, "::");

    if (!reader_is_identifier(syntax, at))
        return false;
    for (*name = (struct qualified_name){at, at};;
         *name = (struct qualified_name){at, name->last}) {
        reader->at = syntax_skip_angles(syntax, at + 1);
        at = reader->at + 1 + syntax_is(syntax, reader->at + 1, "template");
        if (!reader_sees(reader, "::") || !reader_is_identifier(syntax, at))
            return true;
    }
}

static void enumerators(struct reader *reader)
{
    const struct syntax *syntax = reader->syntax;
    size_t end = syntax->closers[reader->at];

    for (size_t at = reader->at + 1; at < end; at = syntax_next_comma(syntax, at, end) + 1) {
        for (; syntax_at(syntax, at)->kind == TOKEN_DIRECTIVE; at++)
            reader->found->hides_names = true;
        if (syntax_is(syntax, at + 1, "("))
            reader->found->hides_names = true;
        else if (reader_is_identifier(syntax, at))
            reader_add_type(reader, at);
    }
}

/* operand = "(" ... ")" | "requires" [ "(" parameters ")" ] "{" ... "}" | qualified-name */
static bool constraint_operand(struct reader *reader)
{
    struct qualified_name name;

    if (!reader_accept(reader, "requires"))
        return reader_accept(reader, "( true false") || reader_name(reader, &name);
    reader_accept(reader, "(");
    return reader_accept(reader, "{");
}

/* constraint = "requires" operand { ( "&&" | "||" ) operand } */
bool reader_constraint(struct reader *reader)
{
    if (!reader_accept(reader, "requires"))
        return false;
    while (constraint_operand(reader) && reader_sees(reader, "& | and or"))
        reader->at += reader_sees(reader, "& |") ? 2 : 1;
    return true;
}

/* class = class-key [ name ] [ "final" ] [ ":" bases ] [ "{" ... "}" ] */
static void class_specifier(struct reader *reader)
{
    bool has_enumerators = reader_sees(reader, "enum");
    struct qualified_name name;

    reader->found->class_key = reader->at++;
    has_enumerators &= !reader_accept(reader, "class struct");
    while (attribute(reader) || reader_accept(reader, "__host__ __device__"))
        continue;

    bool is_named = reader_name(reader, &name);
    reader_accept(reader, "final");
    if (reader_sees(reader, ":"))
        reader_skip_to(reader, "{ ;");
    if (is_named && reader_sees(reader, "{ ;")) {
        reader_add_type(reader, name.last);
        reader->found->name = name.last;
        reader->found->owner = name.owner;
        reader->found->has_owner = name.owner != name.last;
    }
    if (has_enumerators && reader_sees(reader, "{"))
        enumerators(reader);
    reader->found->class_body = reader->at;
    reader->found->has_body = reader_accept(reader, "{");
}

/* qualifier = qualifier-word | "extern" string | "explicit" "(" ... ")" */
static bool qualifier(struct reader *reader)
{
    const struct token *word = syntax_at(reader->syntax, reader->at);
    struct declaration *found = reader->found;

    if (!token_among(word, KEYWORDS_QUALIFIER))
        return false;
    found->is_kernel |= token_is(word, "__global__");
    found->on_device |= token_is(word, "__device__") || token_is(word, "__constant__") ||
                        token_is(word, "__managed__");
    found->is_const |= token_among(word, "const constexpr");
    found->is_constexpr |= token_is(word, "constexpr");
    found->is_extern |= token_is(word, "extern");
    reader->is_typedef |= token_is(word, "typedef");
    if (reader_accept(reader, "explicit"))
        reader_accept(reader, "(");
    else if (syntax_at(reader->syntax, ++reader->at)->kind == TOKEN_STRING)
        reader->at++;
    return true;
}

/* pointer = "*" | "&" | qualified-name "::" "*" */
bool reader_pointer(struct reader *reader)
{
    struct reader ahead = *reader;
    struct qualified_name name;

    if (reader_accept(reader, "* &"))
        return true;
    if (!syntax_is(reader->syntax, reader->at + 1, ":: <") || !reader_name(&ahead, &name) ||
        !reader_accept(&ahead, "::") || !reader_accept(&ahead, "*"))
        return false;
    reader->at = ahead.at;
    return true;
}

/* pointers = { pointer | qualifier | attribute } */
bool reader_pointers(struct reader *reader)
{
    for (bool found = false;;) {
        /* C's restrict and its kin are macros before a name, and otherwise names. */
        bool is_restrict = reader_sees(reader, "restrict")
                               ? syntax_at(reader->syntax, reader->at + 1)->kind == TOKEN_NAME ||
                                     syntax_is(reader->syntax, reader->at + 1, "*")
                               : found && reader_is_identifier(reader->syntax, reader->at) &&
                                     reader_is_identifier(reader->syntax, reader->at + 1);

        if (reader_pointer(reader))
            found = true;
        else if (is_restrict || reader_sees(reader, KEYWORDS_CV))
            reader->at++;
        else if (!attribute(reader) && !qualifier(reader))
            return found;
    }
}

bool reader_sees_group(const struct reader *reader)
{
    const struct syntax *syntax = reader->syntax;
    struct reader inside = *reader;

    if (!reader_sees(reader, "("))
        return false;
    inside.at++;
    /* `f(*p);` and `f(**p)[0] = 1;` are calls. */
    if (!reader->is_known)
        return reader_pointer(&inside) &&
               syntax_is(syntax, syntax_skip(syntax, reader->at), "( [") &&
               (reader->is_surely_declaration || !reader_sees(&inside, "* &"));
    return reader->has_type || reader_pointer(&inside) ||
           syntax_is(syntax, syntax_skip(syntax, reader->at), "(");
}

/* In `A<N < 3> f()` the angles do not pair up, but the last of them has a declarator after it. */
static void unpaired_arguments(struct reader *reader)
{
    const struct syntax *syntax = reader->syntax;
    struct reader ahead = *reader;
    struct qualified_name name;

    if (!reader->is_surely_declaration || !reader_sees(reader, "<"))
        return;
    for (size_t end = reader->at + LONGEST_UNPAIRED;;) {
        ahead.at = syntax_find(syntax, ahead.at, end, "> ; { } ) ]");
        if (ahead.at == end || !reader_accept(&ahead, ">"))
            return;
        if (reader_sees(&ahead, "::"))
            reader_name(&ahead, &name);
        if (syntax_at(syntax, ahead.at)->kind == TOKEN_NAME ||
            (reader_sees(&ahead, "* &") && !syntax_is(syntax, ahead.at + 1, "&"))) {
            reader->at = ahead.at;
            return;
        }
    }
}

/* X::X(), X::~X() and X::operator T(), with the reader after the qualified name. */
static bool is_special_member(const struct reader *reader, struct qualified_name name)
{
    const struct token *last = syntax_at(reader->syntax, name.last);
    const struct token *owner = syntax_at(reader->syntax, name.owner);

    if (reader_sees(reader, "::"))
        return syntax_is(reader->syntax, reader->at + 1, "~ operator");
    return reader_sees(reader, "(") && last != owner && token_equals(last, owner);
}

/*
 * The first name is the type, and so is a later one that more of a type follows, for then the
 * earlier was a macro such as HOST_DEVICE. A known declaration may have no type, or one that
 * stands before where the reading began.
 */
static bool type_name(struct reader *reader)
{
    struct reader after = *reader;
    struct qualified_name name;

    if (!reader_name(&after, &name))
        return false;
    if (!reader->has_type && is_special_member(&after, name)) {
        reader->is_special_member = true;
        return false;
    }
    unpaired_arguments(&after);

    struct reader ahead = after;
    while (attribute(&ahead))
        continue;

    bool is_type = (!reader->has_type && (!reader->is_known || reader_sees_group(&ahead))) ||
                   reader_sees(&ahead, "* & operator " KEYWORDS_TYPE " " KEYWORDS_QUALIFIER) ||
                   reader_is_identifier(ahead.syntax, ahead.at);
    if (is_type) {
        reader->at = after.at;
        reader->has_type = true;
    }
    return is_type;
}

bool reader_specifier(struct reader *reader)
{
    struct qualified_name name;

    if (attribute(reader))
        return true;
    if (reader_accept(reader, "template")) {
        reader->found->template_open = reader->at;
        reader->at = syntax_skip_angles(reader->syntax, reader->at);
        reader_constraint(reader);
    } else if (reader_sees(reader, KEYWORDS_TYPE)) {
        reader->is_void = reader_sees(reader, "void");
        reader->has_type = true;
        reader->at++;
    } else if (reader_accept(reader, KEYWORDS_TYPE_OF " typeof")) {
        reader->at = syntax_skip(reader->syntax, reader->at);
        if (reader_sees(reader, "::"))
            reader_name(reader, &name);
        reader->has_type = true;
    } else if (reader_sees(reader, KEYWORDS_CLASS)) {
        class_specifier(reader);
        reader->has_type = true;
    } else if (!qualifier(reader)) {
        return type_name(reader);
    }
    reader->is_surely_declaration = true;
    return true;
}
