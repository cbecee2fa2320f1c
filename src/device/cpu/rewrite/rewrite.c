/* Turns preprocessed CUDA into the C++ of one of the CPU device's two passes. */
#include "device/cpu/rewrite/rewrite.h"

#include "base/text.h"
#include "device/cpu/rewrite/host_code.h"
#include "device/cpu/rewrite/inline_ptx.h"
#include "device/cpu/rewrite/kernel_body.h"
#include "device/cpu/rewrite/launch_syntax.h"
#include "device/cpu/rewrite/rewriter.h"
#include "device/cpu/rewrite/statement_hooks.h"
#include "device/cpu/rewrite/variables.h"
#include "source/cxx/keywords.h"

#include <stdlib.h>
#include <string.h>

/* No real program comes near it, and it keeps our stack and our time in proportion to the text. */
enum { DEEPEST_NESTING = 1024 };

static void rewrite_range(struct rewriter *rewriter, size_t first, size_t end);

/* The last byte rules out most of the standard library's many names that start the same way. */
static bool is_cuda_qualifier(const struct token *token)
{
    return token->text[token->length - 1] == '_' &&
           token_among(token, "__global__ __device__ " KEYWORDS_MEMORY);
}

static void enter_function(struct rewriter *rewriter, const struct declaration *function)
{
    const struct syntax *syntax = rewriter->syntax;
    size_t name = function->name + syntax_is(syntax, function->name, "~");

    rewriter->function =
        (struct device_function){function->start, function->is_lambda ? syntax->tokens.count : name,
                                 function->body, syntax->closers[function->body]};
}

/* With a brace missing, the compiler's own message is the best one. */
static bool has_whole_body(const struct rewriter *rewriter, const struct declaration *function)
{
    return function->body && !rewriter_is_none(rewriter, rewriter->syntax->closers[function->body]);
}

/* `k<<<shape>>>(args)` becomes `(configure(shape), k(args), finish())`. */
static size_t rewrite_launch(struct rewriter *rewriter, size_t launch)
{
    struct token_editor *text = &rewriter->text;
    size_t callee = launch_syntax_callee(rewriter->syntax, launch);
    size_t closer = launch_syntax_closer(rewriter->syntax, launch);
    size_t last =
        rewriter_is_none(rewriter, closer) ? closer : rewriter->syntax->closers[closer + 3];

    if (rewriter_is_none(rewriter, callee) || rewriter_is_none(rewriter, last) ||
        rewriter_at(rewriter, callee)->text < text->copied) {
        rewriter_fail(rewriter, launch,
                      "a launch is written kernel<<<blocks, threads>>>(arguments)");
        return launch + 3;
    }
    token_editor_copy_before(text, callee);
    buf_adds(&text->out, "(jc_launch_configure(");
    token_editor_resume_at(text, launch + 3);
    rewrite_range(rewriter, launch + 3, closer);
    token_editor_copy_before(text, closer);
    buf_adds(&text->out, "),");
    token_editor_resume_at(text, callee);
    token_editor_copy_before(text, launch);
    token_editor_resume_at(text, closer + 3);
    rewrite_range(rewriter, closer + 3, last);
    token_editor_copy_through(text, last);
    buf_adds(&text->out, ", jc_launch_finish())");
    token_editor_resume_after(text, last);
    return last + 1;
}

static const char *kernel_attributes(const struct rewriter *rewriter,
                                     const struct declaration *kernel)
{
    if (rewriter->pass == CPU_PASS_HOST)
        return "__attribute__((noipa, unused))";
    /* As CUB's have; a second one would be an error. */
    for (size_t i = kernel->start; i < kernel->name; i++)
        if (token_among(rewriter_at(rewriter, i), "visibility __visibility__"))
            return "__attribute__((noipa, used, externally_visible))";
    return "__attribute__((noipa, used, " REWRITER_EXPORTED "))";
}

static size_t rewrite_kernel(struct rewriter *rewriter, size_t qualifier,
                             const struct declaration *kernel)
{
    size_t next = kernel->name_end;

    if (next <= qualifier) {
        rewriter_fail(rewriter, qualifier,
                      "__global__ marks a function, as in __global__ void kernel(...)");
        return qualifier + 1;
    }
    if (syntax_is(rewriter->syntax, kernel->name - 1,
                  "int long char bool float double unsigned * &"))
        rewriter_fail(rewriter, qualifier, "a __global__ function must return void");
    rewriter_replace(rewriter, qualifier, kernel_attributes(rewriter, kernel));
    rewrite_range(rewriter, qualifier + 1, next);
    if (has_whole_body(rewriter, kernel)) {
        rewriter->result->has_device_code = true;
        enter_function(rewriter, kernel);
        kernel_body_rewrite(rewriter, kernel, rewrite_range);
        next = rewriter->syntax->closers[kernel->body] + 1;
    }
    rewriter->launch_bounds = 0;
    return next;
}

static void rewrite_device_function(struct rewriter *rewriter, size_t qualifier,
                                    const struct declaration *function)
{
    if (!rewriter_in_device_function(rewriter, qualifier) && function->body)
        enter_function(rewriter, function);
    rewriter->result->has_device_code |= !token_editor_is_system(&rewriter->text, qualifier);
    if (function->is_lambda || token_editor_is_system(&rewriter->text, qualifier))
        rewriter_replace(rewriter, qualifier, "");
    else if (rewriter->pass == CPU_PASS_HOST)
        rewriter_replace(rewriter, qualifier, "__attribute__((unused))");
    else
        rewriter_replace(rewriter, qualifier, "__attribute__((" REWRITER_EXPORTED "))");
}

static size_t rewrite_qualifier(struct rewriter *rewriter, size_t qualifier)
{
    struct declaration declaration = declaration_around(rewriter->syntax, qualifier);
    size_t next = qualifier + 1;

    if (token_is(rewriter_at(rewriter, qualifier), "__global__"))
        next = rewrite_kernel(rewriter, qualifier, &declaration);
    else if (declaration.name_end || declaration.is_lambda)
        rewrite_device_function(rewriter, qualifier, &declaration);
    else
        next = variables_rewrite(rewriter, qualifier, &declaration);
    declaration_release(&declaration);
    return next;
}

/* The symbol of a kernel that is instantiated for a local type has the function's name in it. */
static bool may_define_types(const struct rewriter *rewriter, size_t body, size_t end)
{
    for (const struct token *token = rewriter_at(rewriter, body);
         token < rewriter_at(rewriter, end); token++)
        if (token_among(token, "__device__ " KEYWORDS_CLASS) ||
            (token_is(token, "]") && token_among(token + 1, "( {")))
            return true;
    return false;
}

/* Under another name, main is unused in the device pass, and so costs no time to optimise. */
static size_t rewrite_main(struct rewriter *rewriter, size_t name)
{
    if (rewriter->pass == CPU_PASS_HOST || !syntax_is(rewriter->syntax, name - 1, "int") ||
        !syntax_is(rewriter->syntax, name + 1, "("))
        return name + 1;

    struct declaration main = declaration_around(rewriter->syntax, name - 1);
    size_t end = rewriter->syntax->closers[main.body];
    bool can_go = main.name == name && has_whole_body(rewriter, &main) &&
                  !may_define_types(rewriter, main.body, end);

    declaration_release(&main);
    if (!can_go)
        return name + 1;
    rewriter_replace(rewriter, name, CPU_DEVICE_MAIN);
    rewrite_range(rewriter, name + 1, end);
    token_editor_insert_before(&rewriter->text, end, "return 0;");
    return end;
}

static bool mentions_volatile_before(struct rewriter *rewriter, size_t index)
{
    size_t *searched = &rewriter->searched_for_volatile;

    if (*searched < rewriter->function.start)
        *searched = rewriter->function.start;
    while (*searched < index && !token_is(rewriter_at(rewriter, *searched), "volatile"))
        ++*searched;
    return *searched < index;
}

/* Code that relies on lockstep needs a warp's lanes to begin each turn of a loop together. */
static size_t rewrite_loop(struct rewriter *rewriter, size_t keyword)
{
    if (rewriter->pass == CPU_PASS_HOST || !rewriter_in_device_function(rewriter, keyword) ||
        !mentions_volatile_before(rewriter, keyword))
        return keyword + 1;

    size_t close = launch_syntax_divergent_loop(rewriter->syntax, keyword);
    if (rewriter_is_none(rewriter, close))
        return keyword + 1;
    rewrite_range(rewriter, keyword + 1, close);
    token_editor_insert_before(&rewriter->text, close,
                               token_is(rewriter_at(rewriter, close - 1), ";")
                                   ? "jc_active_mask()"
                                   : ", jc_active_mask()");
    return close;
}

static bool is_dropped_atomic(const struct rewriter *rewriter, size_t name)
{
    const struct syntax *syntax = rewriter->syntax;

    if (!syntax_is(syntax, name,
                   "atomicAdd atomicSub atomicInc atomicDec atomicMin atomicMax atomicAnd atomicOr "
                   "atomicXor") ||
        !syntax_is(syntax, name + 1, "(") || !syntax_is(syntax, syntax->closers[name + 1] + 1, ";"))
        return false;
    return syntax_is(syntax, name - 1, "; { } else") ||
           (syntax_is(syntax, name - 1, ")") &&
            syntax_is(syntax, syntax_opener(syntax, name - 1) - 1, "if while"));
}

/* The race check goes by whether an atomic's result is used, which only the optimiser tells it. */
static size_t rewrite_dropped_atomic(struct rewriter *rewriter, size_t name)
{
    size_t semicolon = rewriter->syntax->closers[name + 1] + 1;

    token_editor_insert_before(&rewriter->text, name, "::jc_atomic_drops_result(true), ");
    rewrite_range(rewriter, name + 1, semicolon);
    token_editor_insert_before(&rewriter->text, semicolon, ", ::jc_atomic_drops_result(false)");
    return semicolon;
}

static size_t rewrite_launch_bounds(struct rewriter *rewriter, size_t keyword)
{
    size_t close = rewriter->syntax->closers[keyword + 1];

    if (!token_is(rewriter_at(rewriter, keyword + 1), "(") || rewriter_is_none(rewriter, close))
        return keyword + 1;
    rewriter->launch_bounds = keyword + 1;
    token_editor_replace(&rewriter->text, keyword, close, "");
    return close + 1;
}

/* Names that start with two underscores. Returns the index of the next token to look at. */
static size_t rewrite_reserved_name(struct rewriter *rewriter, size_t index)
{
    const struct token *token = rewriter_at(rewriter, index);

    if (is_cuda_qualifier(token))
        return rewrite_qualifier(rewriter, index);
    if (token_is(token, "__launch_bounds__"))
        return rewrite_launch_bounds(rewriter, index);
    if (token_is(token, "__asm__") || token_is(token, "__asm"))
        return inline_ptx_rewrite(rewriter, index);

    if (token_is(token, "__host__"))
        rewriter_replace(rewriter, index, "");
    else if (token_is(token, "__noinline__") && (index == 0 || !token_among(token - 1, "( , ::")))
        rewriter_replace(rewriter, index, "__attribute__((noinline))");
    else if (token_is(token, "__cluster_dims__"))
        rewriter_fail(rewriter, index,
                      "the CPU device does not support thread block clusters; this needs a GPU");
    else if (rewriter->in_kernel && token_among(token, "__func__ __FUNCTION__"))
        rewriter_replace(rewriter, index, "jc_function");
    else if (rewriter->in_kernel && token_is(token, "__PRETTY_FUNCTION__"))
        rewriter_replace(rewriter, index, "jc_signature");
    return index + 1;
}

static void note_namespace(struct rewriter *rewriter, const struct token *name)
{
    struct cpu_rewrite *result = rewriter->result;

    result->uses_thrust |= token_is(name, "thrust");
    result->uses_cccl |= token_is(name, "jc_cccl");
    result->runs_thrust_on_host |= token_is(name, "jc_old_thrust");
}

static size_t rewrite_token(struct rewriter *rewriter, size_t index)
{
    const struct token *token = rewriter_at(rewriter, index);

    if (token->kind != TOKEN_NAME) {
        bool is_launch = token_opens_launch(token) && index > 0 && !token_is(token - 1, "operator");

        return is_launch ? rewrite_launch(rewriter, index) : index + 1;
    }
    if (rewriter_in_device_function(rewriter, index) &&
        (token_is(token, "printf") || token_is(token, "__activemask") ||
         token_is(token, "coalesced_threads")))
        rewriter->result->shows_convergence = true;
    if (rewriter->is_for_debugger && rewriter->pass == CPU_PASS_DEVICE &&
        rewriter_in_device_function(rewriter, index) && is_dropped_atomic(rewriter, index))
        return rewrite_dropped_atomic(rewriter, index);
    if (rewriter->pass == CPU_PASS_HOST)
        host_code_note_polling(rewriter, index);
    if (rewriter->pass == CPU_PASS_HOST && host_code_is_copy(rewriter, index))
        return host_code_rewrite_copy(rewriter, index, rewrite_range);
    if (token->length > 2 && token->text[0] == '_' && token->text[1] == '_')
        return rewrite_reserved_name(rewriter, index);
    if (token_is(token, "asm"))
        return inline_ptx_rewrite(rewriter, index);
    if (token_is(token, "alignas"))
        return variables_rewrite_alignment(rewriter, index);
    if (token_is(token, "for"))
        return rewrite_loop(rewriter, index);
    if (token_is(token, "main"))
        return rewrite_main(rewriter, index);
    if (token_is(token, "volatile") && !token_editor_is_system(&rewriter->text, index))
        rewriter->result->uses_volatile = true;
    rewriter->is_for_debugger |= token_is(token, "jc_named_body");
    if (token_is(token, "namespace"))
        note_namespace(rewriter, token + 1);
    /* g++ refuses `template <> struct ::a::b<T> {`. */
    if (token_is(token, "struct") && token_is(token + 1, "::") &&
        syntax_is(rewriter->syntax, index - 1, ">"))
        rewriter_replace(rewriter, index + 1, "");
    return index + 1;
}

static void rewrite_range(struct rewriter *rewriter, size_t first, size_t end)
{
    if (++rewriter->depth > DEEPEST_NESTING)
        rewriter_fail(rewriter, first, "launches are nested too deeply here");
    while (first < end && !rewriter->failed)
        first = rewrite_token(rewriter, first);
    rewriter->depth--;
}

/* Each open bracket and each qualifier has us read ahead to the end of what it starts. */
static void check_nesting(struct rewriter *rewriter)
{
    int brackets = 0, qualifiers = 0;

    for (size_t i = 0; i < rewriter->syntax->tokens.count && !rewriter->failed; i++) {
        const struct token *token = rewriter_at(rewriter, i);

        if (token->kind == TOKEN_PUNCTUATION) {
            char mark = token->text[0];

            brackets += mark == '(' || mark == '[' || mark == '{';
            brackets -= brackets && (mark == ')' || mark == ']' || mark == '}');
            qualifiers = mark == ';' || mark == '}' ? 0 : qualifiers;
        } else {
            qualifiers += is_cuda_qualifier(token);
        }
        if (brackets > DEEPEST_NESTING)
            rewriter_fail(rewriter, i,
                          "brackets are nested too deeply here; are some never closed?");
        if (qualifiers > DEEPEST_NESTING)
            rewriter_fail(rewriter, i, "this declaration does not end; are semicolons missing?");
    }
}

/* The editor starts again, on the text with the hooks in it. The caller frees that, if any. */
static char *add_statement_hooks(struct token_editor *text)
{
    if (!statement_hooks_insert(text))
        return NULL;

    size_t length = text->out.length;
    char *hooked = buf_detach(&text->out);

    token_editor_release(text);
    token_editor_open(text, hooked, length);
    return hooked;
}

bool cpu_rewrite(const char *source, size_t length, enum cpu_pass pass, struct cpu_rewrite *result,
                 struct buf *errors)
{
    struct rewriter rewriter = {.pass = pass, .result = result, .errors = errors};
    char *hooked = NULL;

    token_editor_open(&rewriter.text, source, length);
    rewriter.syntax = &rewriter.text.syntax;
    check_nesting(&rewriter);
    if (pass == CPU_PASS_DEVICE && !rewriter.failed)
        hooked = add_statement_hooks(&rewriter.text);
    rewrite_range(&rewriter, 0, rewriter.syntax->tokens.count);
    token_editor_copy_before(&rewriter.text, rewriter.syntax->tokens.count);
    result->text = rewriter.text.out;
    rewriter.text.out = BUF_INIT;
    token_editor_release(&rewriter.text);
    ptx_scope_clear(&rewriter.ptx_scope);
    free(hooked);
    return !rewriter.failed;
}

void cpu_rewrite_release(struct cpu_rewrite *result)
{
    for (size_t i = 0; i < result->variable_count; i++) {
        free(result->variables[i].name);
        free(result->variables[i].function);
        free(result->variables[i].file);
    }
    free(result->variables);
    for (size_t i = 0; i < result->refusal_count; i++)
        free(result->refusals[i].what);
    free(result->refusals);
    buf_release(&result->text);
    *result = (struct cpu_rewrite){0};
}
