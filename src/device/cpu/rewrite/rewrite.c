/* Turns preprocessed CUDA into the C++ of one of the CPU device's two passes. */
#include "device/cpu/rewrite/rewrite.h"

#include "base/text.h"
#include "device/cpu/rewrite/launch_syntax.h"
#include "device/cpu/rewrite/token_editor.h"
#include "source/cxx/declaration.h"
#include "source/cxx/keywords.h"

#include <stdlib.h>
#include <string.h>

#define CUDA_QUALIFIERS "__global__ __device__ " KEYWORDS_MEMORY
#define EXPORTED "externally_visible, visibility(\"protected\")"

/* No real program comes near it, and it keeps our stack and our time in proportion to the text. */
enum { DEEPEST_NESTING = 1024 };

/* Token indices, all 0 before the first such function. */
struct device_function {
    size_t start;
    size_t name;      /* the count of tokens for a lambda */
    size_t body, end; /* its braces */
};

struct rewriter {
    struct token_editor text;
    const struct syntax *syntax;
    enum cpu_pass pass;
    struct cpu_rewrite *result;
    struct buf *errors;
    bool failed;
    struct device_function function; /* the latest outermost one that runs on the device */
    bool in_kernel;
    size_t launch_bounds;         /* the parenthesis after __launch_bounds__, or 0 */
    size_t declared_up_to;        /* the variables before this token are recorded */
    size_t searched_for_volatile; /* stays at the first in `function`, once that is found */
    int depth;
};

static void rewrite_range(struct rewriter *rewriter, size_t first, size_t end);

static const struct token *at(const struct rewriter *rewriter, size_t index)
{
    return &rewriter->syntax->tokens.items[index];
}

static bool is_none(const struct rewriter *rewriter, size_t index)
{
    return index >= rewriter->syntax->tokens.count;
}

static bool in_device_function(const struct rewriter *rewriter, size_t index)
{
    return index > rewriter->function.body && index < rewriter->function.end;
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
    return function->body && !is_none(rewriter, rewriter->syntax->closers[function->body]);
}

static void fail(struct rewriter *rewriter, size_t index, const char *message)
{
    char *file = token_editor_file(&rewriter->text, index);

    if (!rewriter->failed)
        buf_addf(rewriter->errors, "%s:%d: error: %s\n", file,
                 token_editor_line(&rewriter->text, index), message);
    rewriter->failed = true;
    free(file);
}

static void replace(struct rewriter *rewriter, size_t index, const char *replacement)
{
    token_editor_replace(&rewriter->text, index, index, replacement);
}

/* `k<<<shape>>>(args)` becomes `(configure(shape), k(args), finish())`. */
static size_t rewrite_launch(struct rewriter *rewriter, size_t launch)
{
    struct token_editor *text = &rewriter->text;
    size_t callee = launch_syntax_callee(rewriter->syntax, launch);
    size_t closer = launch_syntax_closer(rewriter->syntax, launch);
    size_t last = is_none(rewriter, closer) ? closer : rewriter->syntax->closers[closer + 3];

    if (is_none(rewriter, callee) || is_none(rewriter, last) ||
        at(rewriter, callee)->text < text->copied) {
        fail(rewriter, launch, "a launch is written kernel<<<blocks, threads>>>(arguments)");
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

/* A kernel's parameters in the three forms that its new body needs. */
struct parameter_lists {
    struct buf types;
    struct buf declarations;
    struct buf arguments; /* each after a comma */
};

static void add_parameter(struct parameter_lists *lists, const char *name, bool is_pack)
{
    const char *comma = lists->types.length ? ", " : "", *dots = is_pack ? "..." : "";

    buf_addf(&lists->types, "%sdecltype(%s)%s", comma, name, dots);
    buf_addf(&lists->declarations, "%s__attribute__((unused)) jc_cpu::Parameter<decltype(%s)>%s %s",
             comma, name, dots, name);
    buf_addf(&lists->arguments, ", %s%s", name, dots);
}

/* Gives a name to each parameter that has none. */
static void read_parameters(struct rewriter *rewriter, size_t open, struct parameter_lists *lists)
{
    size_t close = rewriter->syntax->closers[open];

    if (close == open + 2 && token_is(at(rewriter, open + 1), "void"))
        return;
    for (size_t first = open + 1, number = 1; first < close; number++) {
        struct parameter parameter = declaration_parameter(rewriter->syntax, first, close);
        char *name = parameter.is_named ? token_text(at(rewriter, parameter.name))
                                        : xasprintf(" jc_parameter_%zu", number);

        if (!parameter.is_named)
            token_editor_insert_before(&rewriter->text, parameter.name, name);
        add_parameter(lists, name, parameter.is_pack);
        free(name);
        first = parameter.end + 1;
    }
}

/* The body moves into a lambda, where the names for "this function" would mean the lambda. */
static void open_device_body(struct rewriter *rewriter, const struct parameter_lists *lists)
{
    struct buf *out = &rewriter->text.out;

    buf_addf(out,
             "static const char *const jc_function __attribute__((unused)) = __func__;"
             "static const char *const jc_signature __attribute__((unused)) = __PRETTY_FUNCTION__;"
             "jc_cpu::Kernel<%s>::enter(__func__, ",
             buf_text(&lists->types));
    if (rewriter->launch_bounds) {
        buf_adds(out, "jc_cpu::launch_bound");
        token_editor_spell(&rewriter->text, rewriter->launch_bounds,
                           rewriter->syntax->closers[rewriter->launch_bounds] + 1, out);
    } else {
        buf_addc(out, '0');
    }
    buf_addf(out, ", [](%s) -> void ", buf_text(&lists->declarations));
}

static void rewrite_kernel_body(struct rewriter *rewriter, const struct declaration *kernel)
{
    struct token_editor *text = &rewriter->text;
    struct parameter_lists lists = {0};
    size_t end = rewriter->syntax->closers[kernel->body];

    read_parameters(rewriter, kernel->name_end, &lists);
    token_editor_copy_before(text, kernel->body);
    buf_adds(&text->out, "{ __asm__ volatile(\"" CPU_KERNEL_MARK "\"); ");
    if (rewriter->pass == CPU_PASS_HOST) {
        buf_addf(&text->out, "(void)sizeof jc_cpu::mention(0%s); }", buf_text(&lists.arguments));
    } else {
        open_device_body(rewriter, &lists);
        token_editor_resume_at(text, kernel->body);
        enter_function(rewriter, kernel);
        rewriter->in_kernel = true;
        rewrite_range(rewriter, kernel->body, end);
        rewriter->in_kernel = false;
        token_editor_copy_through(text, end);
        buf_addf(&text->out, "%s); }", buf_text(&lists.arguments));
    }
    token_editor_resume_after(text, end);
    buf_release(&lists.types);
    buf_release(&lists.declarations);
    buf_release(&lists.arguments);
}

static size_t rewrite_kernel(struct rewriter *rewriter, size_t qualifier,
                             const struct declaration *kernel)
{
    size_t next = kernel->name_end;

    if (next <= qualifier) {
        fail(rewriter, qualifier, "__global__ marks a function, as in __global__ void kernel(...)");
        return qualifier + 1;
    }
    if (syntax_is(rewriter->syntax, kernel->name - 1,
                  "int long char bool float double unsigned * &"))
        fail(rewriter, qualifier, "a __global__ function must return void");
    replace(rewriter, qualifier,
            rewriter->pass == CPU_PASS_HOST ? "__attribute__((noipa, unused))"
                                            : "__attribute__((noipa, used, " EXPORTED "))");
    rewrite_range(rewriter, qualifier + 1, next);
    if (has_whole_body(rewriter, kernel)) {
        rewrite_kernel_body(rewriter, kernel);
        next = rewriter->syntax->closers[kernel->body] + 1;
    }
    rewriter->launch_bounds = 0;
    return next;
}

static void rewrite_device_function(struct rewriter *rewriter, size_t qualifier,
                                    const struct declaration *function)
{
    if (!in_device_function(rewriter, qualifier) && function->body)
        enter_function(rewriter, function);
    if (function->is_lambda || token_editor_is_system(&rewriter->text, qualifier))
        replace(rewriter, qualifier, "");
    else if (rewriter->pass == CPU_PASS_HOST)
        replace(rewriter, qualifier, "__attribute__((unused))");
    else
        replace(rewriter, qualifier, "__attribute__((" EXPORTED "))");
}

static bool has_specifier(const struct rewriter *rewriter, const struct declaration *declaration,
                          const char *word)
{
    return syntax_has(rewriter->syntax, declaration->start, declaration->variables[0].name, word);
}

static void record_variables(struct rewriter *rewriter, const struct declaration *declaration,
                             enum cpu_variable_kind kind)
{
    struct cpu_rewrite *result = rewriter->result;

    for (size_t i = 0; i < declaration->variable_count; i++) {
        size_t name = declaration->variables[i].name;
        struct cpu_variable *variable = APPEND(result->variables, result->variable_count);

        variable->kind = kind;
        variable->name = token_text(at(rewriter, name));
        variable->file = token_editor_file(&rewriter->text, name);
        variable->line = token_editor_line(&rewriter->text, name);
        if (in_device_function(rewriter, name) && !is_none(rewriter, rewriter->function.name))
            variable->function = token_text(at(rewriter, rewriter->function.name));
    }
}

/* g++ allows no alignas after a specifier, which a variable's qualifier has just become. */
static size_t rewrite_alignment(struct rewriter *rewriter, size_t keyword)
{
    size_t close = rewriter->syntax->closers[keyword + 1];

    if (keyword == 0 || !token_is(at(rewriter, keyword + 1), "(") ||
        close >= rewriter->declared_up_to ||
        !token_among(at(rewriter, keyword - 1),
                     "__shared__ __device__ __constant__ __managed__ static extern volatile const"))
        return keyword + 1;
    /* The build aligns every such variable to 128 bytes or more. */
    token_editor_replace(&rewriter->text, keyword, close, "");
    return close + 1;
}

static bool copy_capture_follows(const struct rewriter *rewriter, size_t index)
{
    for (; index < rewriter->function.end; index++)
        if (token_is(at(rewriter, index), "[") && token_is(at(rewriter, index + 1), "="))
            return true;
    return false;
}

/*
 * In a function, `extern __shared__ T s[]` becomes a reference, since g++ ignores an assembler
 * name there in a template. A lambda cannot copy such an array, so before one it is a pointer.
 */
static void bind_dynamic_shared(struct rewriter *rewriter, size_t name, size_t end)
{
    bool is_array = token_is(at(rewriter, name + 1), "[");
    bool as_pointer = is_array && copy_capture_follows(rewriter, name);
    size_t last = as_pointer ? rewriter->syntax->closers[name + 1] : name;
    char *declarator = xasprintf("(%s%.*s)", as_pointer ? "*const " : "&",
                                 (int)at(rewriter, name)->length, at(rewriter, name)->text);

    if (last < end)
        token_editor_replace(&rewriter->text, name, last, declarator);
    token_editor_insert_before(&rewriter->text, end,
                               as_pointer ? " = jc_cpu::DynamicSharedPointer()"
                                          : " = jc_cpu::DynamicShared()");
    free(declarator);
}

static size_t rewrite_dynamic_shared(struct rewriter *rewriter,
                                     const struct declaration *declaration)
{
    size_t first_name = declaration->variables[0].name;
    bool is_local = in_device_function(rewriter, first_name);

    rewriter->result->uses_volatile |= has_specifier(rewriter, declaration, "volatile");
    for (size_t i = declaration->start; i < first_name; i++) {
        if (at(rewriter, i)->text < rewriter->text.copied)
            continue;
        if (token_is(at(rewriter, i), "__shared__"))
            replace(rewriter, i, is_local ? "" : "__thread");
        else if (token_among(at(rewriter, i), is_local ? "extern __device__" : "__device__"))
            replace(rewriter, i, "");
        else if (token_is(at(rewriter, i), "alignas"))
            rewrite_alignment(rewriter, i);
    }
    for (size_t i = 0; i < declaration->variable_count; i++) {
        const struct declarator *variable = &declaration->variables[i];

        if (is_local)
            bind_dynamic_shared(rewriter, variable->name, variable->end);
        else
            token_editor_insert_before(&rewriter->text, variable->end,
                                       " __asm__(\"jc_dynamic_shared\")");
    }
    return declaration->variables[declaration->variable_count - 1].end;
}

static enum cpu_variable_kind kind_of(const struct rewriter *rewriter,
                                      const struct declaration *declaration)
{
    if (has_specifier(rewriter, declaration, "__shared__"))
        return CPU_SHARED;
    if (has_specifier(rewriter, declaration, "__managed__"))
        return CPU_MANAGED;
    return has_specifier(rewriter, declaration, "__constant__") ? CPU_CONSTANT : CPU_DEVICE;
}

/* `used` keeps the compiler from thinking that it sees every access to the variable. */
static size_t rewrite_variable(struct rewriter *rewriter, size_t qualifier,
                               const struct declaration *declaration)
{
    if (qualifier < rewriter->declared_up_to || !declaration->variable_count ||
        declaration->variables[0].name < qualifier) {
        replace(rewriter, qualifier, "");
        return qualifier + 1;
    }

    enum cpu_variable_kind kind = kind_of(rewriter, declaration);
    size_t name = declaration->variables[0].name;

    rewriter->declared_up_to = name;
    if (kind == CPU_SHARED && has_specifier(rewriter, declaration, "extern"))
        return rewrite_dynamic_shared(rewriter, declaration);
    if (kind == CPU_SHARED && token_is(at(rewriter, name + 1), "="))
        fail(rewriter, qualifier, "a __shared__ variable cannot have an initial value");
    record_variables(rewriter, declaration, kind);
    if (kind == CPU_SHARED)
        replace(rewriter, qualifier, "thread_local __attribute__((used))");
    else if (rewriter->pass == CPU_PASS_HOST)
        replace(rewriter, qualifier, "__attribute__((used))");
    else
        replace(rewriter, qualifier, "__attribute__((used, " EXPORTED "))");
    return qualifier + 1;
}

static size_t rewrite_qualifier(struct rewriter *rewriter, size_t qualifier)
{
    struct declaration declaration = declaration_around(rewriter->syntax, qualifier);
    size_t next = qualifier + 1;

    if (token_is(at(rewriter, qualifier), "__global__"))
        next = rewrite_kernel(rewriter, qualifier, &declaration);
    else if (declaration.name_end || declaration.is_lambda)
        rewrite_device_function(rewriter, qualifier, &declaration);
    else
        next = rewrite_variable(rewriter, qualifier, &declaration);
    declaration_release(&declaration);
    return next;
}

/* asm = "asm" { "volatile" } "(" string { string } [ ":" operands ] ")" */
static size_t rewrite_assembly(struct rewriter *rewriter, size_t keyword)
{
    size_t open = keyword + 1;
    bool is_empty = true;

    while (at(rewriter, open)->kind == TOKEN_NAME)
        open++;
    if (!token_is(at(rewriter, open), "("))
        return open;
    for (const struct token *part = at(rewriter, open + 1); part->kind == TOKEN_STRING; part++)
        is_empty &= part->length == 2;

    size_t close = rewriter->syntax->closers[open];
    if (is_empty || is_none(rewriter, close) || !in_device_function(rewriter, keyword))
        return open;
    /* The host side of a __host__ __device__ function may hold the host's own assembly. */
    if (rewriter->pass == CPU_PASS_HOST &&
        syntax_has(rewriter->syntax, rewriter->function.start, rewriter->function.body, "__host__"))
        return open;
    token_editor_replace(&rewriter->text, keyword, close, "jc_inline_ptx()");
    return close + 1;
}

/* The symbol of a kernel that is instantiated for a local type has the function's name in it. */
static bool may_define_types(const struct rewriter *rewriter, size_t body, size_t end)
{
    for (const struct token *token = at(rewriter, body); token < at(rewriter, end); token++)
        if (token_among(token, "__device__ " KEYWORDS_CLASS) ||
            (token_is(token, "]") && token_among(token + 1, "( {")))
            return true;
    return false;
}

/* Under another name, main is unused in the device pass, and so costs no time to optimise. */
static size_t rewrite_main(struct rewriter *rewriter, size_t name)
{
    if (rewriter->pass == CPU_PASS_HOST || name == 0 || !token_is(at(rewriter, name - 1), "int"))
        return name + 1;

    struct declaration main = declaration_around(rewriter->syntax, name - 1);
    size_t end = rewriter->syntax->closers[main.body];
    bool can_go = main.name == name && has_whole_body(rewriter, &main) &&
                  !may_define_types(rewriter, main.body, end);

    declaration_release(&main);
    if (!can_go)
        return name + 1;
    replace(rewriter, name, CPU_DEVICE_MAIN);
    rewrite_range(rewriter, name + 1, end);
    token_editor_insert_before(&rewriter->text, end, "return 0;");
    return end;
}

static bool mentions_volatile_before(struct rewriter *rewriter, size_t index)
{
    size_t *searched = &rewriter->searched_for_volatile;

    if (*searched < rewriter->function.start)
        *searched = rewriter->function.start;
    while (*searched < index && !token_is(at(rewriter, *searched), "volatile"))
        ++*searched;
    return *searched < index;
}

/* Code that relies on lockstep needs a warp's lanes to begin each turn of a loop together. */
static size_t rewrite_loop(struct rewriter *rewriter, size_t keyword)
{
    if (rewriter->pass == CPU_PASS_HOST || !in_device_function(rewriter, keyword) ||
        !mentions_volatile_before(rewriter, keyword))
        return keyword + 1;

    size_t close = launch_syntax_divergent_loop(rewriter->syntax, keyword);
    if (is_none(rewriter, close))
        return keyword + 1;
    rewrite_range(rewriter, keyword + 1, close);
    token_editor_insert_before(&rewriter->text, close,
                               token_is(at(rewriter, close - 1), ";") ? "jc_active_mask()"
                                                                      : ", jc_active_mask()");
    return close;
}

static size_t rewrite_launch_bounds(struct rewriter *rewriter, size_t keyword)
{
    size_t close = rewriter->syntax->closers[keyword + 1];

    if (!token_is(at(rewriter, keyword + 1), "(") || is_none(rewriter, close))
        return keyword + 1;
    rewriter->launch_bounds = keyword + 1;
    token_editor_replace(&rewriter->text, keyword, close, "");
    return close + 1;
}

/* Names that start with two underscores. Returns the index of the next token to look at. */
static size_t rewrite_reserved_name(struct rewriter *rewriter, size_t index)
{
    const struct token *token = at(rewriter, index);

    if (token_among(token, CUDA_QUALIFIERS))
        return rewrite_qualifier(rewriter, index);
    if (token_is(token, "__launch_bounds__"))
        return rewrite_launch_bounds(rewriter, index);
    if (token_is(token, "__asm__") || token_is(token, "__asm"))
        return rewrite_assembly(rewriter, index);

    if (token_is(token, "__host__"))
        replace(rewriter, index, "");
    else if (token_is(token, "__noinline__") && (index == 0 || !token_among(token - 1, "( , ::")))
        replace(rewriter, index, "__attribute__((noinline))");
    else if (token_is(token, "__cluster_dims__"))
        fail(rewriter, index,
             "the CPU device does not support thread block clusters; this needs a GPU");
    else if (rewriter->in_kernel && token_among(token, "__func__ __FUNCTION__"))
        replace(rewriter, index, "jc_function");
    else if (rewriter->in_kernel && token_is(token, "__PRETTY_FUNCTION__"))
        replace(rewriter, index, "jc_signature");
    return index + 1;
}

static size_t rewrite_token(struct rewriter *rewriter, size_t index)
{
    const struct token *token = at(rewriter, index);

    if (token->kind != TOKEN_NAME) {
        bool is_launch = token_opens_launch(token) && index > 0 && !token_is(token - 1, "operator");

        return is_launch ? rewrite_launch(rewriter, index) : index + 1;
    }
    if (in_device_function(rewriter, index) &&
        token_among(token, "printf __activemask coalesced_threads"))
        rewriter->result->shows_convergence = true;
    if (token->length > 2 && token->text[0] == '_' && token->text[1] == '_')
        return rewrite_reserved_name(rewriter, index);
    if (token_is(token, "asm"))
        return rewrite_assembly(rewriter, index);
    if (token_is(token, "alignas"))
        return rewrite_alignment(rewriter, index);
    if (token_is(token, "for"))
        return rewrite_loop(rewriter, index);
    if (token_is(token, "main"))
        return rewrite_main(rewriter, index);
    if (token_is(token, "volatile") && !token_editor_is_system(&rewriter->text, index))
        rewriter->result->uses_volatile = true;
    if (token_is(token, "namespace") && token_is(token + 1, "thrust"))
        rewriter->result->uses_thrust = true;
    return index + 1;
}

static void rewrite_range(struct rewriter *rewriter, size_t first, size_t end)
{
    if (++rewriter->depth > DEEPEST_NESTING)
        fail(rewriter, first, "launches are nested too deeply here");
    while (first < end && !rewriter->failed)
        first = rewrite_token(rewriter, first);
    rewriter->depth--;
}

/* Each open bracket and each qualifier has us read ahead to the end of what it starts. */
static void check_nesting(struct rewriter *rewriter)
{
    int brackets = 0, qualifiers = 0;

    for (size_t i = 0; i < rewriter->syntax->tokens.count && !rewriter->failed; i++) {
        const struct token *token = at(rewriter, i);

        if (token->kind == TOKEN_PUNCTUATION) {
            brackets += token_among(token, "( [ {") - (brackets && token_among(token, ") ] }"));
            qualifiers = token_among(token, "; }") ? 0 : qualifiers;
        } else if (token->text[0] == '_') {
            qualifiers += token_among(token, CUDA_QUALIFIERS);
        }
        if (brackets > DEEPEST_NESTING)
            fail(rewriter, i, "brackets are nested too deeply here; are some never closed?");
        if (qualifiers > DEEPEST_NESTING)
            fail(rewriter, i, "this declaration does not end; are semicolons missing?");
    }
}

bool cpu_rewrite(const char *source, size_t length, enum cpu_pass pass, struct cpu_rewrite *result,
                 struct buf *errors)
{
    struct rewriter rewriter = {.pass = pass, .result = result, .errors = errors};

    token_editor_open(&rewriter.text, source, length);
    rewriter.syntax = &rewriter.text.syntax;
    check_nesting(&rewriter);
    rewrite_range(&rewriter, 0, rewriter.syntax->tokens.count);
    token_editor_copy_before(&rewriter.text, rewriter.syntax->tokens.count);
    result->text = rewriter.text.out;
    rewriter.text.out = BUF_INIT;
    token_editor_release(&rewriter.text);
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
    buf_release(&result->text);
    *result = (struct cpu_rewrite){0};
}
