/* Writes the uses of runtime/include/jc_live.h. */
#include "source/live/binding.h"

#include "base/alloc.h"
#include "base/text.h"
#include "source/cxx/declaration.h"
#include "source/cxx/keywords.h"

#include <string.h>

struct declared_as {
    size_t dimensions;
    bool is_part; /* a structured binding, whose object is not its own to destroy */
};

static void add_names(const struct syntax *syntax, size_t start, size_t end, struct set *names)
{
    for (size_t at = start; at < end; at++)
        if (syntax_at(syntax, at)->kind == TOKEN_NAME)
            set_add_bytes(names, syntax_at(syntax, at)->text, syntax_at(syntax, at)->length);
}

static struct declared_as read_declarator(const struct item *item, struct variable *variable)
{
    struct syntax syntax = syntax_of(tokens_read(item->text, strlen(item->text)));
    struct declared_as found = {0};
    struct declaration declaration;

    if (declaration_read(&syntax, 0, &declaration)) {
        found.is_part = true;
        for (size_t i = 0; i < declaration.variable_count; i++) {
            size_t name = declaration.variables[i].name, at = name + 1;

            if (!token_is(syntax_at(&syntax, name), variable->name) ||
                syntax_is(&syntax, name - 1, "["))
                continue;
            found.is_part = false;
            for (; syntax_is(&syntax, at, "[") && !syntax_is(&syntax, at + 1, "[");
                 at = syntax_skip(&syntax, at))
                found.dimensions++;
            add_names(&syntax, 0, declaration.specifiers_end, &variable->type_names);
            add_names(&syntax, name + 1, at, &variable->type_names);
        }
        declaration_release(&declaration);
    }
    syntax_release(&syntax);
    return found;
}

static void add_element(struct buf *out, const char *name, size_t depth)
{
    buf_adds(out, name);
    while (depth--)
        buf_adds(out, "[0]");
}

void binding_add_keep(struct buf *out, const struct item *item, struct variable *variable,
                      size_t slot)
{
    struct declared_as declared = read_declarator(item, variable);
    const char *name = variable->name;

    variable->is_handle = set_has(&variable->type_names, "cudaTextureObject_t") ||
                          set_has(&variable->type_names, "cudaSurfaceObject_t") ||
                          set_has(&variable->type_names, "cufftHandle");
    buf_addf(out, "\n#line 1 \"" BINDING_KEEP_FILE "\"\n", slot);
    if (variable->place == VARIABLE_GLOBAL)
        buf_addf(out, "static int jc_kept_%zu __attribute__((unused)) = ", slot);
    if (declared.dimensions)
        buf_adds(out, "jc_keep<false, true>(");
    else
        buf_addf(out, "jc_keep<jc_about<decltype(%s)>::jc_is_reference != 0, %s>(", name,
                 declared.is_part ? "false" : "true");
    buf_addf(out, "%zu, ", slot);
    add_element(out, name, declared.dimensions);
    buf_addf(out, ", sizeof %s", name);
    for (size_t depth = 0; depth < declared.dimensions; depth++) {
        buf_adds(out, ", sizeof ");
        add_element(out, name, depth);
        buf_adds(out, " / sizeof ");
        add_element(out, name, depth + 1);
    }
    buf_adds(out, ");");
}

static void mark(struct buf *out, size_t slot)
{
    buf_addf(out, "\n#line 1 \"" BINDING_BIND_FILE "\"\n", slot);
}

/*
 * In a lambda that is not called, a declaration gives the same type as it did, and does nothing.
 * It has to come out as a bare decltype: nvcc would write any other form out, and find no name.
 */
static void add_repeat(struct buf *out, const struct variable *variable, size_t slot)
{
    buf_addf(out, "static auto jc_repeat_%zu __attribute__((unused)) = [] {\n%s", slot,
             variable->declaration);
    mark(out, slot);
    buf_addf(out, "return jc_no_such(%s); };\nusing jc_pointer_%zu = decltype(jc_repeat_%zu());\n",
             variable->name, slot, slot);
    /* nvcc's host can call such a lambda only once one of its type has been made. */
    if (strstr(variable->type, "__nv_hdl_"))
        buf_addf(out, "jc_repeat_%zu();\n", slot);
}

void binding_add_type(struct buf *out, const struct variable *variable, size_t slot, bool repeats)
{
    mark(out, slot);
    if (repeats)
        add_repeat(out, variable, slot);
    else
        buf_addf(out, "using jc_pointer_%zu = __typeof__(%s) (*)%s;\n", slot, variable->type,
                 variable->extents);
    /* nvcc's device side lays a device lambda out otherwise than its host side does. */
    buf_addf(
        out,
        "#ifndef __CUDA_ARCH__\nstatic_assert(sizeof *(jc_pointer_%zu)0 == %zu, \"\");\n#endif\n",
        slot, variable->size);
}

void binding_add_reference(struct buf *out, const struct variable *variable, size_t slot,
                           bool is_static)
{
    mark(out, slot);
    /* Through a symbol, so that it is ready before any constructor runs. */
    if (is_static)
        buf_addf(out, "extern \"C\" char jc_bound_%zu[];\nstatic ", slot);
    buf_addf(out, "auto &%s __attribute__((unused)) = *(jc_pointer_%zu)", variable->name, slot);
    buf_addf(out, is_static ? "jc_bound_%zu;\n" : "jc_live_address(%zu);\n", slot);
}

void binding_add_blank(struct buf *out, const struct variable *variable, size_t slot)
{
    buf_addf(out, "auto &%s __attribute__((unused)) = *(jc_pointer_%zu)jc_live_blank(%zu);\n",
             variable->name, slot, variable->size);
}

/* The end of a lambda or a class that starts here, whose returns are its own; or 0. */
static size_t end_of_inner_code(const struct syntax *syntax, size_t at)
{
    if (!syntax_is(syntax, at, KEYWORDS_CLASS) && !syntax_is(syntax, at, "["))
        return 0;

    bool is_lambda = syntax_is(syntax, at, "[");
    bool follows_operand =
        at > 0 && !syntax_is(syntax, at - 1, "return else do") &&
        (syntax_at(syntax, at - 1)->kind != TOKEN_PUNCTUATION || syntax_is(syntax, at - 1, "]"));
    size_t body = syntax_find(syntax, at, syntax->tokens.count, "{ ; ) } =");
    return !(is_lambda && follows_operand) && syntax_is(syntax, body, "{")
               ? syntax_skip(syntax, body)
               : 0;
}

static bool asks_type_of(const struct syntax *syntax, size_t at, const struct set *bound)
{
    if (!syntax_is(syntax, at, "decltype") || !syntax_is(syntax, at + 3, ")"))
        return false;
    SET_FOREACH(bound, name)
        if (token_is(syntax_at(syntax, at + 2), name))
            return true;
    return false;
}

char *binding_adapt(const char *text, const struct set *bound, bool is_in_main)
{
    if (!strstr(text, "decltype") && !(is_in_main && strstr(text, "return")))
        return xstrdup(text);

    struct syntax syntax = syntax_of(tokens_read(text, strlen(text)));
    struct buf out = BUF_INIT;
    const char *copied = text;
    size_t inner_end = 0;

    for (size_t at = 0; at < syntax.tokens.count; at++) {
        const struct token *token = syntax_at(&syntax, at);

        if (at >= inner_end)
            inner_end = end_of_inner_code(&syntax, at);
        if (asks_type_of(&syntax, at, bound)) {
            buf_add(&out, copied, (size_t)(token->text - copied));
            buf_addf(&out, "jc_unbound<%.*s>", (int)(token[3].text + 1 - token->text), token->text);
            copied = token[3].text + 1;
        } else if (is_in_main && at >= inner_end && token_is(token, "return")) {
            buf_add(&out, copied, (size_t)(token->text - copied));
            buf_adds(&out, "return jc_leaver() =");
            copied = token->text + token->length;
        }
    }
    buf_adds(&out, copied);
    syntax_release(&syntax);
    return buf_detach(&out);
}
