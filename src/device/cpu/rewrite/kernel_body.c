/* Hands a kernel's body and parameters to the templates of runtime/cpu/include/jc/kernel.h. */
#include "device/cpu/rewrite/kernel_body.h"

#include <stdlib.h>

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

    if (close == open + 2 && token_is(rewriter_at(rewriter, open + 1), "void"))
        return;
    for (size_t first = open + 1, number = 1; first < close; number++) {
        struct parameter parameter = declaration_parameter(rewriter->syntax, first, close);
        char *name = parameter.is_named ? token_text(rewriter_at(rewriter, parameter.name))
                                        : xasprintf(" jc_parameter_%zu", number);

        if (!parameter.is_named)
            token_editor_insert_before(&rewriter->text, parameter.name, name);
        add_parameter(lists, name, parameter.is_pack);
        free(name);
        first = parameter.end + 1;
    }
}

static void add_entry(struct rewriter *rewriter, const struct parameter_lists *lists)
{
    struct buf *out = &rewriter->text.out;

    buf_addf(out, "jc_cpu::Kernel<%s>::enter(__func__, ", buf_text(&lists->types));
    if (rewriter->launch_bounds) {
        buf_adds(out, "jc_cpu::launch_bound");
        token_editor_spell(&rewriter->text, rewriter->launch_bounds,
                           rewriter->syntax->closers[rewriter->launch_bounds] + 1, out);
    } else {
        buf_addc(out, '0');
    }
}

/* Not where that would hide the kernel, or an overload of it, from its own body. */
static bool can_name_body(const struct rewriter *rewriter, const struct declaration *kernel)
{
    for (size_t i = kernel->body; i < rewriter->syntax->closers[kernel->body]; i++)
        if (token_equals(rewriter_at(rewriter, i), rewriter_at(rewriter, kernel->name)) &&
            syntax_is(rewriter->syntax, i + 1, "< ("))
            return false;
    return true;
}

/* The body moves into another function, which the names for "this function" would then mean. */
static void rewrite_for_device(struct rewriter *rewriter, const struct declaration *kernel,
                               const struct parameter_lists *lists, rewriter_range *rewrite_range)
{
    struct token_editor *text = &rewriter->text;
    size_t end = rewriter->syntax->closers[kernel->body];
    char *name = rewriter->is_for_debugger && can_name_body(rewriter, kernel)
                     ? token_text(rewriter_at(rewriter, kernel->name))
                     : NULL;

    buf_adds(
        &text->out,
        "static const char *const jc_function __attribute__((unused)) = __func__;"
        "static const char *const jc_signature __attribute__((unused)) = __PRETTY_FUNCTION__;");
    if (name) {
        buf_addf(&text->out, "struct jc_body { static void %s(%s) ", name,
                 buf_text(&lists->declarations));
    } else {
        add_entry(rewriter, lists);
        buf_addf(&text->out, ", [](%s) -> void ", buf_text(&lists->declarations));
    }
    token_editor_resume_at(text, kernel->body);
    rewriter->in_kernel = true;
    rewrite_range(rewriter, kernel->body, end);
    rewriter->in_kernel = false;
    token_editor_copy_through(text, end);
    if (name) {
        buf_addf(&text->out,
                 " __attribute__((always_inline)) static auto jc_entry() -> decltype(&%s) { return "
                 "&%s; } };",
                 name, name);
        add_entry(rewriter, lists);
        buf_adds(&text->out, ", jc_cpu::jc_named_body<jc_body>()");
    }
    buf_addf(&text->out, "%s); }", buf_text(&lists->arguments));
    free(name);
}

void kernel_body_rewrite(struct rewriter *rewriter, const struct declaration *kernel,
                         rewriter_range *rewrite_range)
{
    struct token_editor *text = &rewriter->text;
    struct parameter_lists lists = {0};

    read_parameters(rewriter, kernel->name_end, &lists);
    token_editor_copy_before(text, kernel->body);
    buf_adds(&text->out, "{ __asm__ volatile(\"" CPU_KERNEL_MARK "\"); ");
    if (rewriter->pass == CPU_PASS_HOST)
        buf_addf(&text->out, "(void)sizeof jc_cpu::mention(0%s); }", buf_text(&lists.arguments));
    else
        rewrite_for_device(rewriter, kernel, &lists, rewrite_range);
    token_editor_resume_after(text, rewriter->syntax->closers[kernel->body]);
    buf_release(&lists.types);
    buf_release(&lists.declarations);
    buf_release(&lists.arguments);
}
