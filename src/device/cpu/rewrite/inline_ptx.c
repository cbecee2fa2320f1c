/* Takes an asm statement of device code apart, and puts its translation in its place. */
#include "device/cpu/rewrite/inline_ptx.h"

#include "base/text.h"
#include "device/cpu/ptx/translate.h"

#include <stdlib.h>
#include <string.h>

enum section { TEMPLATE, OUTPUTS, INPUTS, CLOBBERS };

/* A statement, and the strings that it borrows. */
struct parts {
    struct ptx_statement statement;
    struct strv texts;
};

static const char *keep(struct parts *parts, char *text)
{
    strv_take(&parts->texts, text);
    return text;
}

/* An escape that PTX has no use for keeps its backslash, which no instruction accepts. */
static void add_string(const struct token *token, struct buf *out)
{
    const char *at = token->text, *end = at + token->length - 1;
    const char *open = *at == 'R' ? memchr(at, '(', token->length) : NULL;

    if (open) {
        ptrdiff_t opening = open + 1 - at, length = (ptrdiff_t)token->length - (2 * opening - 1);

        buf_add(out, open + 1, length > 0 ? (size_t)length : 0);
        return;
    }
    for (at++; at < end; at++) {
        bool is_escape = at[0] == '\\' && at[1] && strchr("ntr\"", at[1]);

        at += is_escape;
        if (is_escape && *at != '"')
            buf_addc(out, *at == 'n' ? '\n' : ' ');
        else
            buf_addc(out, *at);
    }
}

/* Joins the strings that stand at `*index`, and moves past them. */
static const char *read_strings(const struct rewriter *rewriter, size_t *index, struct parts *parts)
{
    struct buf text = BUF_INIT;

    for (; rewriter_at(rewriter, *index)->kind == TOKEN_STRING; ++*index)
        add_string(rewriter_at(rewriter, *index), &text);
    return keep(parts, buf_detach(&text));
}

/* operand = [ "[" name "]" ] string "(" expression ")" */
static bool read_operand(const struct rewriter *rewriter, size_t *index, size_t end, bool is_output,
                         struct parts *parts)
{
    struct ptx_statement *statement = &parts->statement;
    struct ptx_binding *binding = APPEND(statement->bindings, statement->binding_count);
    struct buf expression = BUF_INIT;

    if (token_is(rewriter_at(rewriter, *index), "[") && *index + 3 < end) {
        binding->name = keep(parts, token_text(rewriter_at(rewriter, *index + 1)));
        *index += 3;
    }

    const char *letters = read_strings(rewriter, index, parts);
    size_t close = rewriter->syntax->closers[*index];
    if (!token_is(rewriter_at(rewriter, *index), "(") || close >= end)
        return false;
    letters += strspn(letters, "=+&");
    if (strlen(letters) == 1)
        binding->letter = letters[0];
    binding->is_output = is_output;
    token_editor_spell(&rewriter->text, *index + 1, close, &expression);
    binding->expression = keep(parts, buf_detach(&expression));
    *index = close + 1;
    return true;
}

/* parts = strings [ ":" operands [ ":" operands [ ":" strings { "," strings } ] ] ] */
static bool read_parts(const struct rewriter *rewriter, size_t index, size_t end,
                       struct parts *parts)
{
    size_t section = TEMPLATE;

    parts->statement.text = read_strings(rewriter, &index, parts);
    while (index < end) {
        const struct token *token = rewriter_at(rewriter, index);

        if (token_among(token, ": :: ,")) {
            section += *token->text == ':' ? token->length : 0;
            index++;
        } else if (section == CLOBBERS && token->kind == TOKEN_STRING) {
            parts->statement.stays_in_place |=
                text_equal(read_strings(rewriter, &index, parts), "memory");
        } else if ((section != OUTPUTS && section != INPUTS) ||
                   !read_operand(rewriter, &index, end, section == OUTPUTS, parts)) {
            return false;
        }
    }
    return true;
}

/* An empty statement only steers the compiler, and g++ takes it unless it names PTX's registers. */
static bool is_for_any_compiler(const struct ptx_statement *statement)
{
    for (size_t i = 0; i < statement->binding_count; i++)
        if (statement->bindings[i].letter && strchr("chlfd", statement->bindings[i].letter))
            return false;
    return !statement->text[0];
}

static void translate(struct rewriter *rewriter, size_t keyword,
                      const struct ptx_statement *statement, bool is_whole, struct buf *out)
{
    struct cpu_rewrite *result = rewriter->result;
    bool is_system = token_editor_is_system(&rewriter->text, keyword);
    /* The tables have only the part of TMA that CCCL cannot do without. */
    const char *bulk = is_system ? NULL : strstr(statement->text, "cp.async.bulk");
    struct buf refused = BUF_INIT;

    if (rewriter->ptx_function != rewriter->function.body)
        ptx_scope_clear(&rewriter->ptx_scope);
    rewriter->ptx_function = rewriter->function.body;
    /* Headers have thousands of statements that a program never uses. */
    if (!is_system &&
        (text_has_word(statement->text, "volatile") || strstr(statement->text, "activemask")))
        result->shows_convergence = true;
    if (!is_whole)
        buf_adds(&refused, "this form of asm statement");
    else if (bulk)
        buf_addf(&refused, "the PTX instruction %.*s", (int)strcspn(bulk, " \t\n;"), bulk);
    else if (ptx_translate(statement, &rewriter->ptx_scope, out, &refused))
        return;
    buf_addf(out, "::" CPU_REFUSAL "<%zu>()", result->refusal_count);
    *APPEND(result->refusals, result->refusal_count) =
        (struct cpu_refusal){buf_detach(&refused), is_system};
}

/* The operands are mentioned, so that the compiler does not warn of unused variables. */
static void write_stand_in(const struct ptx_statement *statement, struct buf *out)
{
    buf_adds(out, "(" CPU_UNTRANSLATED "()");
    for (size_t i = 0; i < statement->binding_count; i++)
        if (statement->bindings[i].expression)
            buf_addf(out, ", (void)(%s)", statement->bindings[i].expression);
    buf_addc(out, ')');
}

/* asm = "asm" { "volatile" } "(" parts ")" */
size_t inline_ptx_rewrite(struct rewriter *rewriter, size_t keyword)
{
    size_t open = keyword + 1;

    while (rewriter_at(rewriter, open)->kind == TOKEN_NAME)
        open++;
    if (!token_is(rewriter_at(rewriter, open), "("))
        return open;

    size_t close = rewriter->syntax->closers[open];
    if (rewriter_is_none(rewriter, close) || !rewriter_in_device_function(rewriter, keyword))
        return open;
    /* The host side of a __host__ __device__ function may hold the host's own assembly. */
    if (rewriter->pass == CPU_PASS_HOST &&
        syntax_has(rewriter->syntax, rewriter->function.start, rewriter->function.body, "__host__"))
        return open;

    struct parts parts = {.statement = {.stays_in_place = open > keyword + 1, .number = keyword}};
    struct buf code = BUF_INIT;
    bool is_whole = read_parts(rewriter, open + 1, close, &parts);
    bool stays = is_for_any_compiler(&parts.statement);

    if (!stays && rewriter->pass == CPU_PASS_DEVICE)
        translate(rewriter, keyword, &parts.statement, is_whole, &code);
    else if (!stays)
        write_stand_in(&parts.statement, &code);
    if (!stays)
        token_editor_replace(&rewriter->text, keyword, close, code.data);
    buf_release(&code);
    free(parts.statement.bindings);
    strv_release(&parts.texts);
    return stays ? open : close + 1;
}
