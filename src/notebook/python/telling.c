/* Asks python/jupyter_cuda/grammar.py, in the guest if there is one, so that it knows its names. */
#include "notebook/python/telling.h"

#include "base/files.h"
#include "base/installed.h"
#include "notebook/python/guest.h"
#include "notebook/python/sides.h"
#include "source/cell/characters.h"
#include "source/cell/mistakes.h"
#include "source/cxx/declaration.h"

#include <stdlib.h>
#include <unistd.h>

/* So that a slip in one of our own magics starts no Python. */
static const char IPYTHON_MAGICS[] =
    "%alias %autoawait %autocall %automagic %autoreload %bookmark %clear %colors %conda %debug "
    "%dhist %dirs %history %hist %less %ll %load %macro %magic %mamba %matplotlib %more %pdb %pdef "
    "%pdoc %pfile %pinfo %pinfo2 %popd %pprint %precision %prun %psearch %psource %pushd %pycat "
    "%pylab %quickref %reset_selective %run %sc %store %sx %system %tb %unload_ext %uv %who_ls "
    "%whos %xdel %xmode %%debug %%html %%javascript %%js %%latex %%markdown %%prun %%svg %%sx "
    "%%system";

static bool may_have_any_name(const struct notebook *notebook)
{
    const struct items *known = &notebook->definitions.current;

    for (const struct item *item = known->items; item < known->items + known->count; item++)
        if (item_has_unknown_header(item))
            return true;
    return false;
}

static bool starts_unknown(const struct notebook *notebook, const struct token *first)
{
    char *name = token_text(first);
    bool is_unknown = first->kind == TOKEN_NAME && !sides_cuda_has(notebook, name) &&
                      !may_have_any_name(notebook);

    free(name);
    return is_unknown;
}

/* A header may have a function of that name, such as gamma, but then it would be called. */
static bool uses_pythons_variable(struct notebook *notebook, const struct tokens *tokens)
{
    struct set pythons = {0};
    bool uses = false;

    if (sides_could_share(tokens))
        sides_find_pythons(notebook, tokens, &pythons);
    for (const struct token *token = tokens->items; pythons.members && token->kind != TOKEN_END;
         token++) {
        char *name = token_text(token);

        uses |=
            set_has(&pythons, name) && !token_is(token + 1, "(") && starts_unknown(notebook, token);
        free(name);
    }
    set_release(&pythons);
    return uses;
}

/* No library has the first group of names, nor a variable that is not listed. */
bool telling_rules_out_cuda(struct notebook *notebook, const char *code)
{
    struct tokens tokens = tokens_read(code, strlen(code));
    const struct token *first = tokens.items;

    while (first->kind == TOKEN_DIRECTIVE && strchr(" \t#!\n", first->text[1]) &&
           !memchr(first->text, '<', first->length) && !memchr(first->text, '"', first->length) &&
           !text_starts(first->text, "# def"))
        first++;

    bool is_ruled_out = starts_unknown(notebook, first) && !declaration_is_keyword(first) &&
                        (token_among(first, "import from def with print help len display") ||
                         token_among(first + 1, "= . , ["));
    is_ruled_out |= token_among(first, "for if while") && first[1].kind == TOKEN_NAME &&
                    !token_is(first + 1, "constexpr") && starts_unknown(notebook, first + 1);
    is_ruled_out = is_ruled_out || uses_pythons_variable(notebook, &tokens);
    tokens_release(&tokens);
    return is_ruled_out;
}

/* Spares most C++ the wait for a Python. Python holds such lines only in a long string. */
static bool is_plainly_cpp(const char *code)
{
    struct tokens tokens = tokens_read(code, strlen(code));
    bool is_cpp = false;

    for (const struct token *token = tokens.items; token->kind != TOKEN_END; token++)
        is_cpp |= (token == tokens.items || token[-1].line < token->line) &&
                  token_among(token, "__global__ __device__ int void float double auto const") &&
                  token[1].kind == TOKEN_NAME && token[1].line == token->line &&
                  !token_among(token + 1, "if else for in is and or not");
    tokens_release(&tokens);
    return is_cpp && !strstr(code, "\"\"\"") && !strstr(code, "'''");
}

static json_t *new_question(const struct notebook *notebook, const char *code)
{
    struct tokens tokens = tokens_read(code, strlen(code));
    struct set seen = {0};
    json_t *names = json_array();
    char *clean = characters_plain_spaces(code);

    for (const struct token *token = tokens.items; token->kind != TOKEN_END; token++) {
        char *name = token_text(token);

        if (token->kind == TOKEN_NAME && set_add(&seen, name) && sides_cuda_has(notebook, name))
            json_array_append_new(names, json_text(name));
        free(name);
    }

    json_t *question = json_pack("{soso}", "code", json_text(clean), "cuda_names", names);
    free(clean);
    set_release(&seen);
    tokens_release(&tokens);
    return question;
}

/* Takes over the question. A bare Python starts in a thirtieth of IPython's time. */
static json_t *ask_bare_python(struct notebook *notebook, json_t *question)
{
    char *path = path_join(notebook->scratch.path, "question");
    struct tool python = {0};
    json_t *answer = NULL;

    strv_take(&python.argv, guest_find_python());
    strv_push_all(&python.argv, "-I", "-S", "-W", "ignore", NULL);
    strv_take(&python.argv, installed_path("python/jupyter_cuda/grammar.py"));
    strv_push(&python.argv, path);
    if (json_dump_file(question, path, 0) == 0 &&
        tool_run(notebook->workspace.loop, &python) == TOOL_OK)
        answer = json_loads(buf_text(&python.output), 0, NULL);
    unlink(path);
    tool_release(&python);
    json_decref(question);
    free(path);
    return answer;
}

bool telling_is_python(struct notebook *notebook, const char *code)
{
    if (is_plainly_cpp(code))
        return false;

    json_t *question = new_question(notebook, code);
    json_t *answer = guest_is_running(notebook) ? guest_ask(notebook, "tell", question)
                                                : ask_bare_python(notebook, question);
    /* Python with a slip in it deserves Python's own error. */
    bool is_python = json_get_bool(answer, "is_python", false) || mistakes_is_python(code);

    json_decref(answer);
    return is_python;
}

bool telling_is_pythons_name(struct notebook *notebook, const char *text)
{
    char *name = xstrndup(text, strcspn(text, "."));
    bool is = *name != '%' && !sides_cuda_has(notebook, name) && sides_python_has(notebook, name);

    free(name);
    return is;
}

bool telling_is_ipythons_magic(struct notebook *notebook, const char *name)
{
    return text_is_among(name, IPYTHON_MAGICS) || sides_python_has(notebook, name);
}
