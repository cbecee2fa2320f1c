/* The two sides share no names, and a few expressions are valid in both. */
#include "notebook/python/mix_ups.h"

#include "notebook/python/sides.h"
#include "report/failure/diagnostics.h"

#include <stdlib.h>

static bool is_operand(struct notebook *notebook, const struct token *token)
{
    char *name = token_text(token);
    bool is = token->kind == TOKEN_NUMBER ||
              (token->kind == TOKEN_NAME &&
               (sides_cuda_has(notebook, name) || sides_python_has(notebook, name)));

    free(name);
    return is;
}

/* Words would stand side by side, as in: n // 2 elements */
static bool reads_as_divisor(struct notebook *notebook, const char *comment)
{
    struct tokens tokens = tokens_read(comment, strcspn(comment, "\n"));
    const struct token *first = tokens.items;

    while (token_among(first, "( -"))
        first++;

    bool reads = is_operand(notebook, first);
    for (const struct token *token = first; reads && token->kind != TOKEN_END; token++)
        reads = token->kind == TOKEN_PUNCTUATION || token[1].kind != TOKEN_NAME;
    tokens_release(&tokens);
    return reads;
}

static void note_division(struct cell *cell, const struct token *last)
{
    const char *rest = last->text + last->length;

    rest += strspn(rest, " \t");
    if (text_starts(rest, "//") && reads_as_divisor(cell->notebook, rest + 2))
        cell_note(cell, "this cell ran as C++, where // starts a comment, so nothing was divided. "
                        "For Python's division, put %%%%py on the first line.");
}

void mix_ups_note(struct cell *cell, const char *code)
{
    struct tokens tokens = tokens_read(code, strlen(code));
    struct set pythons = {0};

    if (sides_could_share(&tokens)) {
        note_division(cell, &tokens.items[tokens.count - 1]);
        sides_find_pythons(cell->notebook, &tokens, &pythons);
    }
    SET_FOREACH(&pythons, name)
        cell_note(cell,
                  "both sides have the name %s, and this cell used the C++ one. For Python's, put "
                  "%%%%py on the first line; %%%%cu leaves this note out.",
                  name);
    set_release(&pythons);
    tokens_release(&tokens);
}

void mix_ups_explain_undeclared(struct cell *cell, const char *code)
{
    struct tokens tokens = tokens_read(code, strlen(code));
    struct buf *text = &cell->outcome->text;
    struct set pythons = {0};

    sides_find_pythons(cell->notebook, &tokens, &pythons);
    SET_FOREACH(&pythons, name) {
        if (!diagnostics_say_undefined(buf_text(text), name))
            continue;
        if (text_equal(name, "cu"))
            buf_adds(text, "cu is Python's, where a launch is cu.name[blocks, threads](...).\n");
        else
            buf_addf(text,
                     "%s is Python's, and C++ cannot see it. If this cell is Python, put %%%%py on "
                     "its first line.\n",
                     name);
    }
    set_release(&pythons);
    tokens_release(&tokens);
}

void mix_ups_explain_name_error(const struct notebook *notebook, const char *text, struct buf *out)
{
    const char *quote = strchr(text, '\'');
    char *name = quote ? xstrndup(quote + 1, strcspn(quote + 1, "'")) : xstrdup("");
    const struct item *item = sides_cuda_definition(notebook, name);

    if (text_equal(name, "cu"))
        buf_adds(out, "\nImport it first: from jupyter_cuda import cu\n");
    else if (item && (item->kind == ITEM_KERNEL || item->kind == ITEM_FUNCTION))
        buf_addf(out,
                 "\n%s is C++'s. After from jupyter_cuda import cu, call it as cu.%s%s(...).\n",
                 name, name, item->kind == ITEM_KERNEL ? "[blocks, threads]" : "");
    else if (*name && sides_cuda_has(notebook, name))
        buf_addf(out,
                 "\n%s is C++'s, and Python cannot see it. To share a constant, set it in Python "
                 "and hand it to C++ with %%flags -D%s=$%s.\n",
                 name, name, name);
    free(name);
}
