/* Words the calls that count statements. */
#include "device/cpu/rewrite/counting_hooks.h"

static void enter(struct hooked_function *function, size_t start, struct buf *call)
{
    (void)function, (void)start;
    buf_adds(call,
             " auto jc_caller __attribute__((cleanup(jc_count_leave))) = ::jc_count::call();");
}

static void statement(struct hooked_function *function, struct hooked_loop loop, size_t start,
                      size_t last, struct buf *call)
{
    const struct syntax *syntax = &function->text->syntax;

    /* The few lanes that leave at a guard cost nothing, and must not make its line look bad. */
    if (syntax_is(syntax, last, ";") && syntax_is(syntax, last - 1, "return break continue"))
        return;
    buf_adds(call, " ::jc_count::statement(");
    token_editor_spell_file(function->text, start, call);
    buf_addf(call, ", %d, %zu, %u);", token_editor_line(function->text, start), start, loop.depth);
}

static void turn(struct hooked_function *function, struct hooked_loop loop, struct buf *call)
{
    (void)function;
    buf_addf(call, " ::jc_count::turn(%u);", loop.depth);
}

const struct hook_writer counting_hooks = {"jc_count_statement", .enter = enter,
                                           .statement = statement, .turn = turn};
