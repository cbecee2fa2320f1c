/* Looks into the definitions, and asks the guest. */
#include "notebook/python/sides.h"

#include "notebook/python/guest.h"

#include <stdlib.h>

/* The headers' own variables, which a cell can assign to or reach into. */
static const char LIBRARY_OBJECTS[] = "errno stdin stdout stderr optind opterr cin cout cerr clog "
                                      "threadIdx blockIdx blockDim gridDim";

const struct item *sides_cuda_definition(const struct notebook *notebook, const char *name)
{
    const struct items *known = &notebook->definitions.current;

    for (size_t i = 0; i < known->count; i++)
        if (set_has(&known->items[i].defines, name) || set_has(&known->items[i].provides, name))
            return &known->items[i];
    return NULL;
}

static bool flags_define(const char *flags, const char *name)
{
    struct tokens tokens = tokens_read(flags, strlen(flags));
    bool defines = false;

    for (const struct token *token = tokens.items; token->kind != TOKEN_END; token++) {
        char *word = token_text(token);

        defines |= token > tokens.items && token_is(token - 1, "-")
                       ? *word == 'D' && text_equal(word + 1, name)
                       : text_equal(word, name);
        free(word);
    }
    tokens_release(&tokens);
    return defines;
}

bool sides_cuda_has(const struct notebook *notebook, const char *name)
{
    const char *flags = settings_get(&notebook->settings, SETTING_FLAGS);

    return sides_cuda_definition(notebook, name) ||
           variables_find_local(&notebook->live.contents.variables, name) ||
           set_has(&notebook->definitions.lost, name) || text_is_among(name, LIBRARY_OBJECTS) ||
           (flags && flags_define(flags, name));
}

static void keep_pythons(struct notebook *notebook, const struct set *asked, struct set *names)
{
    json_t *list = json_array();
    struct strv found = STRV_INIT;

    SET_FOREACH(asked, name)
        json_array_append_new(list, json_text(name));

    json_t *answer = guest_ask(notebook, "among", json_pack("{so}", "names", list));
    json_list_texts(json_object_get(answer, "names"), &found);
    for (size_t i = 0; i < found.count; i++)
        set_add(names, found.items[i]);
    strv_release(&found);
    json_decref(answer);
}

void sides_find_pythons(struct notebook *notebook, const struct tokens *code, struct set *names)
{
    struct set used = {0};

    if (!guest_is_running(notebook))
        return;
    for (const struct token *token = code->items; token->kind != TOKEN_END; token++)
        if (token->kind == TOKEN_NAME &&
            (token == code->items || !token_among(token - 1, ". -> ::")))
            set_add_bytes(&used, token->text, token->length);
    if (used.members)
        keep_pythons(notebook, &used, names);
    set_release(&used);
}

bool sides_python_has(struct notebook *notebook, const char *name)
{
    struct set asked = {0}, found = {0};

    set_add(&asked, name);
    keep_pythons(notebook, &asked, &found);

    bool has = set_has(&found, name);
    set_release(&found);
    set_release(&asked);
    return has;
}

bool sides_could_share(const struct tokens *code)
{
    for (const struct token *token = code->items; token->kind != TOKEN_END; token++)
        if (token->kind == TOKEN_DIRECTIVE || token_among(token, "; {"))
            return false;
    return code->count;
}
