/* What Tab offers: on a magic's line, on a shell line, and in code. */
#include "notebook/assist/completion.h"

#include "base/files.h"
#include "notebook/assist/reference.h"
#include "notebook/magics/magic.h"
#include "source/cell/shell_script.h"
#include "source/compose/libraries.h"
#include "source/cxx/declaration.h"

#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>
#include <string.h>

enum { MATCH_LIMIT = 2000 };

static const char CPP_KEYWORDS[] =
    "alignas auto bool break case char class const constexpr continue default delete double else "
    "enum extern false float for inline int long namespace new nullptr operator private public "
    "return short size_t sizeof static static_assert static_cast reinterpret_cast struct switch "
    "template true typedef typename union unsigned using void volatile while";

struct search {
    struct notebook *notebook;
    const char *code;
    const char *cursor;
    char *typed; /* from found->start to the cursor */
    struct completions *found;
    struct set offered;
};

static void begin_at(struct search *search, const char *start)
{
    free(search->typed);
    search->typed = xstrndup(start, (size_t)(search->cursor - start));
    search->found->start = (size_t)(start - search->code);
}

static void offer(struct search *search, const char *match, const char *type)
{
    if (text_starts(match, search->typed) && search->found->matches.count < MATCH_LIMIT &&
        set_add(&search->offered, match)) {
        strv_push(&search->found->matches, match);
        strv_push(&search->found->types, type);
    }
}

static void offer_list(struct search *search, const struct strv *list, const char *type)
{
    for (size_t i = 0; i < list->count; i++)
        offer(search, list->items[i], type);
}

static void offer_words(struct search *search, const char *words, const char *type)
{
    struct strv list = STRV_INIT;

    strv_split(&list, words ? words : "", " ");
    offer_list(search, &list, type);
    strv_release(&list);
}

/* `escape` is for a place where a bare space would end the word. */
static void offer_files(struct search *search, bool folders_only, bool escape)
{
    struct buf typed = BUF_INIT;
    struct strv names = STRV_INIT;

    buf_adds(&typed, search->typed);
    buf_replace(&typed, "\\ ", " ");

    const char *stem = path_name(typed.data);
    char *folder = xstrndup(typed.data, (size_t)(stem - typed.data));
    DIR *listing = opendir(*folder ? folder : ".");

    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (text_starts(entry->d_name, stem) && (entry->d_name[0] != '.' || *stem) &&
            !text_is_among(entry->d_name, ". ..") && names.count < MATCH_LIMIT)
            strv_pushf(&names, "%s%s", folder, entry->d_name);
    if (listing)
        closedir(listing);
    strv_sort(&names);
    for (size_t i = 0; i < names.count; i++) {
        struct buf match = BUF_INIT;
        bool is_folder = file_is_folder(names.items[i]);

        buf_addf(&match, "%s%s", names.items[i], is_folder ? "/" : "");
        if (escape)
            buf_replace(&match, " ", "\\ ");
        if (is_folder || !folders_only)
            offer(search, match.data, "path");
        buf_release(&match);
    }
    strv_release(&names);
    free(folder);
    buf_release(&typed);
}

static void offer_archs(struct search *search)
{
    struct machine *machine = &search->notebook->machine;

    machine_probe(machine, &search->notebook->workspace);
    offer(search, "native", "value");
    offer_list(search, &machine->toolkit.archs, "value");
    for (size_t i = 0; *search->typed && i < machine->toolkit.archs.count; i++) {
        char *virtual = xasprintf("compute_%s", machine->toolkit.archs.items[i] + strlen("sm_"));

        offer(search, virtual, "value");
        free(virtual);
    }
}

static const char *type_of_item(const struct item *item)
{
    return item->kind >= ITEM_FUNCTION ? "function"
           : item->kind == ITEM_TYPE   ? "class"
                                       : "instance";
}

static void offer_definitions(struct search *search, bool with_includes)
{
    const struct variables *variables = &search->notebook->live.contents.variables;
    const struct items *known = &search->notebook->definitions.current;

    for (const struct item *item = known->items; item && item < known->items + known->count;
         item++) {
        if (item->kind != ITEM_OPERATOR && !item->owner && !item->is_branch &&
            (with_includes || item->kind != ITEM_INCLUDE))
            SET_FOREACH(&item->defines, name)
                offer(search, name, type_of_item(item));
    }
    for (size_t i = 0; i < variables->count; i++)
        offer(search, variables->items[i].name, "instance");
}

static void offer_magics(struct search *search)
{
    for (size_t i = 0; i < magic_count; i++)
        offer(search, magic_table[i].name, "magic");
    /* Someone who typed %cu is after %%cu. */
    for (size_t i = 0; i < magic_count; i++) {
        const char *name = magic_table[i].name;

        if (text_starts(name, "%%") && text_starts(name + 1, search->typed) &&
            set_add(&search->offered, name)) {
            strv_push(&search->found->matches, name);
            strv_push(&search->found->types, "magic");
        }
    }
}

static void offer_api(struct search *search)
{
    const struct header_index *api = reference_of(search->notebook);

    for (size_t i = 0; i < api->count; i++)
        if (!strchr(api->entries[i].name, '.'))
            offer(search, api->entries[i].name, api->entries[i].kind);
}

/* Returns whether `option`, of that length, is one whose value is being typed. */
static bool offer_option_value(struct search *search, const char *option, size_t length,
                               bool attached)
{
    for (const struct option_entry *entry = option_table; entry < option_table + option_count;
         entry++) {
        if (!entry->value || (!attached && entry->value[0] == '[') ||
            (!text_among(option, length, entry->name) &&
             !(entry->alias && text_among(option, length, entry->alias))))
            continue;
        if (text_equal(entry->name, "-arch"))
            offer_archs(search);
        offer_words(search, entry->choices, "value");
        return true;
    }
    return false;
}

static void offer_options(struct search *search, const char *line, const char *word,
                          const struct magic *magic)
{
    const char *equals = memchr(word, '=', (size_t)(search->cursor - word));
    const char *end = word, *previous;
    struct strv spellings = STRV_INIT;

    while (end > line && end[-1] == ' ')
        end--;
    for (previous = end; previous > line && previous[-1] != ' ';)
        previous--;
    if (equals) {
        begin_at(search, equals + 1);
        offer_option_value(search, word, (size_t)(equals - word), true);
    } else if (offer_option_value(search, previous, (size_t)(end - previous), false)) {
        return;
    } else if (*search->typed && *search->typed != '-') {
        offer_files(search, false, true);
    } else {
        if (magic->arguments == ARGUMENTS_OPTIONS)
            options_list_spellings(magic->dialect, &spellings);
        if (*search->typed || magic->arguments == ARGUMENTS_FLAGS)
            flags_list_spellings(&spellings);
        offer_list(search, &spellings, "param");
    }
    strv_release(&spellings);
}

/* The start of the word being typed; in `*quoted`, whether that is inside an open quote. */
static const char *find_word(const struct search *search, const char *line, bool *quoted)
{
    const char *word = line;
    char quote = '\0';

    for (const char *at = line; at < search->cursor; at++) {
        if (*at == '\\' && at + 1 < search->cursor) {
            at++;
        } else if (quote ? *at == quote : *at == '"' || *at == '\'') {
            quote = (char)(quote ? '\0' : *at);
            word = at + 1;
        } else if (!quote && strchr(" \t!;|&<>", *at)) {
            word = at + 1;
        }
    }
    *quoted = quote != '\0';
    return word;
}

static bool is_in_nvcc_command(const struct search *search, const char *line)
{
    char *typed = xstrndup(line, (size_t)(search->cursor - line));
    struct strv programs = STRV_INIT;

    shell_script_list_programs(typed + strspn(typed, "!"), &programs);

    bool is_nvcc =
        programs.count && text_equal(path_name(programs.items[programs.count - 1]), "nvcc");
    strv_release(&programs);
    free(typed);
    return is_nvcc;
}

static void complete_shell(struct search *search, const char *line)
{
    bool quoted, is_nvcc = is_in_nvcc_command(search, line);
    const char *word = find_word(search, line, &quoted), *value = word;
    struct strv spellings = STRV_INIT;

    for (const char *at = word; at < search->cursor; at++)
        value = *at == '=' ? at + 1 : value;
    begin_at(search, value);
    if (is_nvcc && value - line > (long)strlen("-arch=") &&
        text_among(value - strlen("-arch="), strlen("-arch"), "-arch")) {
        offer_archs(search);
    } else if (is_nvcc && *search->typed == '-') {
        flags_list_spellings(&spellings);
        offer_list(search, &spellings, "param");
    } else {
        offer_files(search, false, !quoted);
    }
    strv_release(&spellings);
}

static void complete_magic(struct search *search, const char *line)
{
    bool quoted;
    const char *word = find_word(search, line, &quoted);
    struct step step = steps_next(&(struct cursor){line, 1});
    const struct magic *magic = magic_of_step(&step);

    begin_at(search, word);
    if (word == line)
        offer_magics(search);
    else if (!magic || magic->arguments == ARGUMENTS_FILE || magic->arguments == ARGUMENTS_FOLDER)
        offer_files(search, magic && magic->arguments == ARGUMENTS_FOLDER, !quoted);
    else if (magic->arguments == ARGUMENTS_OPTIONS || magic->arguments == ARGUMENTS_FLAGS)
        offer_options(search, line, word, magic);
    else if (magic->arguments == ARGUMENTS_ARCH)
        offer_archs(search);
    else if (magic->arguments == ARGUMENTS_DEFINITIONS)
        offer_definitions(search, true);
    else
        offer_words(search, magic->choices, "value");
    if (magic && word != line && magic->arguments == ARGUMENTS_TOPIC) {
        offer_magics(search);
        if (*search->typed)
            offer_api(search);
    }
    step_release(&step);
}

static const char *name_start(const char *code, const char *end)
{
    while (end > code && text_is_name_byte(end[-1]))
        end--;
    return end;
}

/* The names that stand directly inside the braces of a type's definition. */
static void offer_members_in(struct search *search, const char *text, const char *type)
{
    struct syntax syntax = syntax_of(tokens_read(text, strlen(text)));

    for (size_t at = 1; at < syntax.tokens.count; at++) {
        if (!token_is(syntax_at(&syntax, at), type) || !syntax_is(&syntax, at + 1, "{"))
            continue;
        for (size_t member = at + 2; member < syntax.closers[at + 1];
             member = syntax_skip(&syntax, member)) {
            const struct token *token = syntax_at(&syntax, member);
            char *name = token_text(token);

            if (token->kind == TOKEN_NAME && !declaration_is_keyword(token) &&
                !token_is(token, type) && syntax_is(&syntax, member + 1, "; , [ ( = }"))
                offer(search, name, syntax_is(&syntax, member + 1, "(") ? "function" : "property");
            free(name);
        }
    }
    syntax_release(&syntax);
}

static void offer_members(struct search *search, const char *dot)
{
    const struct items *known = &search->notebook->definitions.current;
    const struct header_index *api = reference_of(search->notebook);
    const char *start = name_start(search->code, dot);
    char *variable = xstrndup(start, (size_t)(dot - start));
    char *type = reference_type_of(search->notebook, search->code, variable);

    free(variable);
    if (!type)
        return;
    offer_members_in(search, search->code, type);
    for (size_t i = 0; i < known->count; i++)
        if (set_has(&known->items[i].defines, type))
            offer_members_in(search, known->items[i].text, type);
    for (size_t i = 0; i < api->count; i++) {
        const char *member = text_after(api->entries[i].name, type);
        int size = type[strlen(type) - 1] - '0';

        if (member && *member == '.')
            offer(search, member + 1, "property");
        /* A vector type, such as float3. */
        for (int axis = 0; member && !*member && size >= 2 && size <= 4 && axis < size; axis++)
            offer(search, (char[]){"xyzw"[axis], '\0'}, "property");
    }
    free(type);
}

static void offer_from_scope(struct search *search, const struct items *items, const char *scope)
{
    char *opening = xasprintf(" %s { ", scope);

    for (size_t i = 0; i < items->count; i++) {
        const struct item *item = &items->items[i];
        const char *opened = strstr(item->scope, opening);
        const char *inner = opened ? text_after(opened + strlen(opening), "namespace ") : NULL;

        if (inner && *inner != '{') {
            char *name = xstrndup(inner, strcspn(inner, " "));

            offer(search, name, "module");
            free(name);
        } else if (opened && item->kind > ITEM_MACRO && item->kind != ITEM_OPERATOR) {
            SET_FOREACH(&item->defines, name)
                offer(search, name, type_of_item(item));
        }
        if (item->kind == ITEM_TYPE && set_has(&item->defines, scope))
            offer_members_in(search, item->text, scope);
    }
    free(opening);
}

/* What follows NAME:: for a namespace, a class or an enum. */
static void offer_qualified(struct search *search, const char *colons)
{
    const char *start = name_start(search->code, colons);
    char *scope = xstrndup(start, (size_t)(colons - start));
    struct items own = reference_items_of(search->code);
    struct strv names = STRV_INIT;

    offer_from_scope(search, &own, scope);
    offer_from_scope(search, &search->notebook->definitions.current, scope);
    libraries_list_names(scope, &names);
    offer_list(search, &names, "function");
    strv_release(&names);
    items_release(&own);
    free(scope);
}

static void offer_names_in_cell(struct search *search)
{
    struct tokens tokens = tokens_read(search->code, strlen(search->code));

    for (const struct token *token = tokens.items; token->kind != TOKEN_END; token++) {
        struct tokens inner =
            token->kind == TOKEN_DIRECTIVE ? tokens_of_directive(token) : (struct tokens){0};
        const struct token *name =
            inner.count >= 2 && token_is(inner.items, "define") ? inner.items + 1 : token;

        if (name->kind == TOKEN_NAME && name->text != search->code + search->found->start &&
            text_starts(name->text, search->typed) &&
            !(token > tokens.items && token_is(token - 1, "%"))) {
            char *text = token_text(name);

            offer(search, text, token_among(name + 1, "( <") ? "function" : "instance");
            free(text);
        }
        tokens_release(&inner);
    }
    tokens_release(&tokens);
}

static void complete_code(struct search *search, const char *line)
{
    const char *quote = strchr(line, '"');
    const char *start = name_start(line, search->cursor);

    if (*line == '#' && quote && quote < search->cursor &&
        memmem(line, (size_t)(quote - line), "include", strlen("include"))) {
        begin_at(search, quote + 1);
        offer_files(search, false, false);
        return;
    }
    begin_at(search, start);
    if (start > line && start[-1] == '.') {
        offer_members(search, start - 1);
    } else if (start > line + 1 && text_starts(start - 2, "->")) {
        offer_members(search, start - 2);
    } else if (start > line + 2 && text_starts(start - 2, "::") && text_is_name_byte(start[-3])) {
        offer_qualified(search, start - 2);
    } else if (!isdigit((unsigned char)*search->typed)) {
        offer_definitions(search, false);
        if (*search->typed) {
            offer_api(search);
            offer_words(search, CPP_KEYWORDS, "keyword");
        }
        offer_names_in_cell(search);
    }
}

void completion_find(void *context, const char *code, size_t cursor, struct completions *found)
{
    struct search search = {
        .notebook = context, .code = code, .cursor = code + cursor, .found = found};
    const char *line = reference_line_at(code, search.cursor);
    enum magic_body body = magic_body_at(code, search.cursor);
    bool is_begun = line < search.cursor;
    const char *python;
    enum python_share share = reference_python_at(context, code, search.cursor, &python);

    if (share == PYTHON_SURELY) {
        begin_at(&search, search.cursor);
    } else if (body == BODY_OTHER) {
        begin_at(&search, name_start(line, search.cursor));
        offer_names_in_cell(&search);
    } else if (body == BODY_SHELL || (is_begun && *line == '!')) {
        complete_shell(&search, line);
    } else if (is_begun && (*line == '%' || text_starts(line, "cd "))) {
        complete_magic(&search, line);
    } else {
        complete_code(&search, line);
    }
    if (share != PYTHON_NONE)
        python_assist_complete(context, code, python, cursor, found);
    set_release(&search.offered);
    free(search.typed);
}
