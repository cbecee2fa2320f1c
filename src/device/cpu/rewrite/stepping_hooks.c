/* Words the calls at which the debugger may stop. Each line of a function is claimed by one. */
#include "device/cpu/rewrite/stepping_hooks.h"

struct point {
    size_t token; /* gives its file and its line */
    int first_line, last_line;
    size_t order;
    const char *kind;
};

static void add_point(const struct hooked_function *function, struct point point, struct buf *call)
{
    buf_adds(call, " (void)(__builtin_is_constant_evaluated() || ::jc_step_point(");
    token_editor_spell_file(function->text, point.token, call);
    buf_addf(call, ", %d, %d, %d, %zu, ::JC_POINT_%s));", point.first_line,
             token_editor_line(function->text, point.token), point.last_line, point.order,
             point.kind);
}

static void enter(struct hooked_function *function, size_t start, struct buf *call)
{
    (void)call;
    function->first_unclaimed_line = token_editor_line(function->text, start);
}

static void claim_lines(struct hooked_function *function, size_t start, size_t last,
                        struct buf *call)
{
    int line = token_editor_line(function->text, start);
    int first_line = function->first_unclaimed_line < line ? function->first_unclaimed_line : line;
    int last_line = token_editor_line(function->text, last);
    const char *kind = !function->has_calls                                    ? "FIRST_STATEMENT"
                       : syntax_is(&function->text->syntax, start, "return }") ? "LAST_STATEMENT"
                                                                               : "STATEMENT";

    add_point(function, (struct point){start, first_line, last_line, 2 * start + 1, kind}, call);
    function->first_unclaimed_line = last_line + 1;
    function->has_calls = true;
}

/* The lines of a lambda within it are that lambda's. */
static void statement(struct hooked_function *function, struct hooked_loop loop, size_t start,
                      size_t last, struct buf *call)
{
    size_t end = start;

    (void)loop;
    while (end < last && !syntax_is(&function->text->syntax, end, "{"))
        end++;
    claim_lines(function, start, end, call);
    function->first_unclaimed_line = token_editor_line(function->text, last) + 1;
}

/* Lanes that skip the rest of a turn wait for the others here, so it is ordered after the body. */
static void turn(struct hooked_function *function, struct hooked_loop loop, struct buf *call)
{
    const struct syntax *syntax = &function->text->syntax;
    size_t end = syntax_is(syntax, loop.body, "{")
                     ? syntax->closers[loop.body]
                     : syntax_find(syntax, loop.body, syntax->tokens.count, "; }");
    size_t shown = syntax_is(syntax, loop.keyword, "do") ? end + 1 : loop.keyword;
    int line = token_editor_line(function->text, shown);

    add_point(function, (struct point){shown, line, line, 2 * end + 2, "TURN"}, call);
}

static void leave(struct hooked_function *function, size_t brace, struct buf *call)
{
    claim_lines(function, brace, brace, call);
}

const struct hook_writer stepping_hooks = {
    "jc_step_point", "jc_steps_in_constexpr", enter, statement, turn, leave};
