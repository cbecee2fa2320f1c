/* As much of C++'s grammar as the rewriter needs, read from tokens with no knowledge of types. */
#include "device/cpu/rewrite/launch_syntax.h"

static const char ATTRIBUTE_WORDS[] =
    "__attribute__ __attribute alignas __launch_bounds__ __cluster_dims__ asm __asm__ explicit";
static const char TYPE_OPERATORS[] = "decltype typeof __typeof __typeof__";
static const char TYPE_WORDS[] = "void bool char wchar_t char8_t char16_t char32_t short int long "
                                 "signed unsigned float double auto __int128 _Float16";
static const char SPECIFIER_WORDS[] =
    "const volatile __restrict__ __restrict static extern inline __inline__ __inline constexpr "
    "register struct class union enum typename template friend virtual explicit __extension__ "
    "__global__ __host__ __device__ __shared__ __constant__ __managed__ __noinline__";
static const char STATEMENT_WORDS[] = "return else do if while for switch case";

static const struct token *at(const struct tokens *tokens, size_t index)
{
    return &tokens->items[index < tokens->count ? index : tokens->count];
}

static size_t after_group(const struct tokens *tokens, size_t open)
{
    size_t close = tokens_closer(tokens, open);

    return close + (close < tokens->count);
}

/* Steps over <...> if it closes as template arguments do, and otherwise over the < alone. */
static size_t after_angles(const struct tokens *tokens, size_t open)
{
    /* Keeps a long run of comparisons from being searched again at each <. */
    enum { DEEPEST_TEMPLATE = 64 };
    size_t depth = 0;

    for (size_t i = open;
         i < tokens->count && depth < DEEPEST_TEMPLATE && !token_among(at(tokens, i), "; ) ] }");
         i++) {
        if (token_among(at(tokens, i), "( [ {"))
            i = tokens_closer(tokens, i);
        else if (token_is(at(tokens, i), "<") && at(tokens, i - 1)->kind == TOKEN_NAME)
            depth++;
        else if (token_is(at(tokens, i), ">") && depth > 0 && --depth == 0)
            return i + 1;
    }
    return open + 1;
}

/* Steps over one token, or over all of a bracketed group or a list of template arguments. */
static size_t step(const struct tokens *tokens, size_t index)
{
    if (token_among(at(tokens, index), "( [ {"))
        return after_group(tokens, index);
    if (token_is(at(tokens, index), "<"))
        return after_angles(tokens, index);
    return index + 1;
}

static size_t find(const struct tokens *tokens, size_t index, size_t end, const char *words)
{
    while (index < end && !token_among(at(tokens, index), words))
        index = step(tokens, index);
    return index < end ? index : end;
}

struct declarator {
    size_t name;
    size_t stop; /* the token after the name, or after the place for one */
    bool is_pack;
};

/* Whether a parenthesis groups a declarator, as in (*name), rather than lists parameters. */
static bool groups_declarator(const struct tokens *tokens, size_t open)
{
    return token_among(at(tokens, open + 1), "* &");
}

/* declarator = { specifier | type | "*" | "&" | "(" | "..." } [ name ] */
static struct declarator read_declarator(const struct tokens *tokens, size_t index, bool has_type)
{
    struct declarator found = {.name = tokens->count};

    for (; index < tokens->count; index = step(tokens, index)) {
        const struct token *token = at(tokens, index);
        bool is_call = token_is(token + 1, "("), has_name = found.name < tokens->count;

        if (is_call &&
            (token_among(token, ATTRIBUTE_WORDS) || token_among(token, TYPE_OPERATORS))) {
            has_type |= token_among(token, TYPE_OPERATORS);
            index++;
        } else if (token_among(token, TYPE_WORDS) || (token_is(token, "{") && !has_name)) {
            has_type = true; /* a brace opens a class that is defined on the spot */
        } else if (token_is(token, "operator")) {
            found.name = index;
            index = index + (is_call ? 3 : 1);
            while (index < tokens->count && !token_among(at(tokens, index), "( ;"))
                index++;
            break;
        } else if (token->kind == TOKEN_NAME && !token_among(token, SPECIFIER_WORDS)) {
            bool continues_type = token_is(token - 1, "::") && !has_name;
            bool is_constructor = is_call && !groups_declarator(tokens, index + 1);

            if ((has_type && !continues_type) || is_constructor)
                found.name = index;
            has_type = true;
        } else if (token_is(token, "...")) {
            found.is_pack = true;
        } else if (token_is(token, "(") && !has_name && groups_declarator(tokens, index)) {
            index++;
        } else if (token_among(token, "( ) [ { = , ; }") &&
                   !(token_is(token, "[") && token_is(token + 1, "["))) {
            break;
        }
    }
    found.stop = index < tokens->count ? index : tokens->count;
    return found;
}

/* Finds the body after a function's parameters, past any initialisers such as `: a{1}, b{2}`. */
static void read_function_tail(const struct tokens *tokens, size_t index,
                               struct cpu_declaration *declaration)
{
    bool has_initialisers = false;

    for (; index < tokens->count; index = step(tokens, index)) {
        const struct token *token = at(tokens, index);

        has_initialisers |= token_is(token, ":");
        if (token_among(token, "; }"))
            break;
        if (token_is(token, "{") && (!has_initialisers || token_among(token - 1, ") } ..."))) {
            declaration->body = index;
            index = tokens_closer(tokens, index);
            break;
        }
    }
    declaration->end = index < tokens->count ? index : tokens->count;
}

static bool follows_lambda_introducer(const struct tokens *tokens, size_t first)
{
    return first >= 2 && token_is(at(tokens, first - 1), "]") &&
           (!token_is(at(tokens, first - 2), "]"));
}

struct cpu_declaration cpu_syntax_declaration(const struct tokens *tokens, size_t qualifier)
{
    size_t none = tokens->count;
    struct cpu_declaration declaration = {false, qualifier, none, none, none, none};
    bool has_type = false;

    while (declaration.first > 0 && at(tokens, declaration.first - 1)->kind == TOKEN_NAME)
        has_type |= !token_among(at(tokens, --declaration.first), SPECIFIER_WORDS);
    if (follows_lambda_introducer(tokens, declaration.first)) {
        declaration.is_function = true;
        read_function_tail(tokens, qualifier, &declaration);
        return declaration;
    }

    has_type |= declaration.first > 0 && token_among(at(tokens, declaration.first - 1), "* &");
    struct declarator declarator = read_declarator(tokens, qualifier, has_type);
    const struct token *stop = at(tokens, declarator.stop);

    declaration.name = declarator.name;
    declaration.is_function = token_is(stop, "(") && stop[1].kind != TOKEN_NUMBER;
    if (declaration.is_function) {
        declaration.parameters = declarator.stop;
        read_function_tail(tokens, declarator.stop, &declaration);
    } else {
        declaration.end = find(tokens, declarator.stop, none, "; }");
    }
    return declaration;
}

bool cpu_syntax_has(const struct tokens *tokens, const struct cpu_declaration *declaration,
                    const char *word)
{
    size_t end = declaration->name < tokens->count ? declaration->name : declaration->end;

    for (size_t i = declaration->first; i < end; i++)
        if (token_is(at(tokens, i), word))
            return true;
    return false;
}

size_t cpu_syntax_next_variable(const struct tokens *tokens, size_t name, size_t end)
{
    size_t comma = find(tokens, name, end, ",");

    return comma < end ? read_declarator(tokens, comma + 1, true).name : tokens->count;
}

struct cpu_parameter cpu_syntax_parameter(const struct tokens *tokens, size_t first, size_t close)
{
    struct declarator declarator = read_declarator(tokens, first, false);
    /* In `int (int)` and `T(int)`, what looks like a constructor is a type. */
    bool is_named = declarator.name < close && declarator.name != first;

    return (struct cpu_parameter){is_named ? declarator.name : declarator.stop, is_named,
                                  declarator.is_pack, find(tokens, first, close, ",")};
}

/* The bracket that opens the group which closes at `close`. Angles count only if it is one. */
static size_t opener(const struct tokens *tokens, size_t close)
{
    bool is_angle = token_is(at(tokens, close), ">");
    size_t depth = 0;

    for (size_t i = close + 1; i-- > 0 && !token_is(at(tokens, i), ";");) {
        const struct token *token = at(tokens, i);

        if (is_angle && token_among(token, ") ] }")) {
            i = opener(tokens, i);
            if (i == tokens->count)
                break;
        } else if (token_among(token, is_angle ? ">" : ") ] }")) {
            depth++;
        } else if (is_angle && token_is(token, "<") && i > 0 && token[-1].kind != TOKEN_NAME) {
            continue; /* a shift or a comparison */
        } else if (token_among(token, is_angle ? "<" : "( [ {") && --depth == 0) {
            return i;
        }
    }
    return tokens->count;
}

static bool is_operand_name(const struct token *token)
{
    return token->kind == TOKEN_NAME && !token_among(token, STATEMENT_WORDS);
}

/* Whether the group or name that starts at `index` continues an expression to its left. */
static bool ends_operand(const struct tokens *tokens, size_t index)
{
    const struct token *token = at(tokens, index);

    if (!token_is(token, ")"))
        return is_operand_name(token) || token_among(token, "] >");

    /* The parenthesis after `if` belongs to the statement; a cast is not part of the callee. */
    size_t open = opener(tokens, index);
    return open < tokens->count && open > 0 && !token_is(token - 1, "void") &&
           !token_among(at(tokens, open - 1), "if while for switch constexpr");
}

/* callee = [ "::" ] primary { ( "::" | "." | "->" ) [ "template" ] name | group } */
size_t cpu_syntax_callee(const struct tokens *tokens, size_t launch)
{
    size_t first = launch;

    while (first > 0) {
        const struct token *before = at(tokens, first - 1);
        bool after_name = first < launch && at(tokens, first)->kind == TOKEN_NAME;

        if (after_name && !token_among(before, ":: . -> template"))
            break;
        if (after_name) {
            first--;
        } else if (!ends_operand(tokens, first - 1)) {
            break;
        } else {
            first = before->kind == TOKEN_NAME ? first - 1 : opener(tokens, first - 1);
            if (first == tokens->count)
                return first;
        }
    }
    return first < launch ? first : tokens->count;
}

size_t cpu_syntax_launch_closer(const struct tokens *tokens, size_t launch)
{
    for (size_t i = launch + 3; i < tokens->count && !token_among(at(tokens, i), "; ) ] }"); i++) {
        if (token_among(at(tokens, i), "( [ {"))
            i = tokens_closer(tokens, i);
        else if (token_is(at(tokens, i), ">") && token_is(at(tokens, i + 1), ">") &&
                 token_is(at(tokens, i + 2), ">") && token_is(at(tokens, i + 3), "("))
            return i;
    }
    return tokens->count;
}

size_t cpu_syntax_divergent_loop(const struct tokens *tokens, size_t keyword)
{
    size_t none = tokens->count;
    size_t close =
        token_is(at(tokens, keyword + 1), "(") ? tokens_closer(tokens, keyword + 1) : none;

    if (close == none ||
        find(tokens, find(tokens, keyword + 2, close, ";") + 1, close, ";") >= close)
        return none;

    bool has_branch = false;
    size_t end = find(tokens, close + 1, none, "{ ;");
    end = token_is(at(tokens, end), "{") ? tokens_closer(tokens, end) : end;
    for (size_t i = close + 1; i < end; i++) {
        if (token_among(at(tokens, i), "__syncthreads __syncwarp"))
            return none;
        has_branch |= token_is(at(tokens, i), "if");
    }
    return has_branch ? close : none;
}
