/* What Shift-Tab, NAME? and %help show. */
#include "notebook/assist/help.h"

#include "notebook/assist/reference.h"
#include "notebook/magics/magic.h"

#include <stdlib.h>
#include <string.h>

enum { SHOWN_LINES = 40, SHOWN_DECLARATIONS = 6, DEEPEST_CALL = 8 };

static void describe_option(const struct option_entry *entry, struct buf *out)
{
    const char *value = entry->value ? entry->value : "";
    char *usage =
        xasprintf("%s%s%s%s%s", entry->name, entry->alias ? ", " : "",
                  entry->alias ? entry->alias : "", *value && *value != '[' ? " " : "", value);

    buf_addf(out, "  %-30s %s\n", usage, entry->summary);
    free(usage);
}

static void describe_magic(const struct magic *magic, struct buf *out)
{
    buf_addf(out, "%s %s\n  %s\n", magic->name, magic->usage, magic->summary);
    if (magic->arguments == ARGUMENTS_OPTIONS)
        buf_adds(out, "\nOptions:\n");
    for (size_t i = 0; magic->arguments == ARGUMENTS_OPTIONS && i < option_count; i++)
        if (!option_table[i].dialects || option_table[i].dialects & magic->dialect)
            describe_option(&option_table[i], out);
}

static bool describe_magic_or_option(const char *topic, bool bare_too, struct buf *out)
{
    const char *name = topic + strspn(topic, "%");

    for (size_t i = 0; (name > topic || bare_too) && i < magic_count; i++) {
        const char *candidate = magic_table[i].name;

        if (!out->length && strcasecmp(candidate + strspn(candidate, "%"), name) == 0)
            describe_magic(&magic_table[i], out);
    }
    for (size_t i = 0; i < option_count; i++)
        if (text_equal(option_table[i].name, topic) || text_equal(option_table[i].alias, topic))
            describe_option(&option_table[i], out);
    return out->length > 0;
}

static void describe_item(const struct item *item, const char *place, struct buf *out)
{
    const char *start = item->text + strspn(item->text, " "), *end = start;

    for (int lines = 0; *end && lines < SHOWN_LINES; end++)
        lines += *end == '\n';
    buf_addf(out, "%s%.*s%s\n\nDefined %s, line %d.\n", out->length ? "\n" : "", (int)(end - start),
             start, *end ? "..." : "", place, item->line);
}

static bool describe_definitions(const struct items *items, const char *name, bool is_remembered,
                                 struct buf *out)
{
    for (const struct item *item = items->items; item && item < items->items + items->count;
         item++) {
        char *place = xasprintf("in %s", is_remembered ? item->cell.text : "this cell");

        if (item->kind > ITEM_USING && set_has(&item->defines, name))
            describe_item(item, place, out);
        free(place);
    }
    return out->length > 0;
}

static void describe_members(const struct header_index *api, const char *type, struct buf *out)
{
    struct strv members = STRV_INIT;

    for (size_t i = 0; i < api->count; i++) {
        const char *member = text_after(api->entries[i].name, type);

        if (member && *member == '.')
            strv_push_unique(&members, member + 1);
    }
    if (members.count) {
        buf_trim_end(out);
        buf_adds(out, "\n\nMembers: ");
        strv_join(&members, ", ", out);
    }
    strv_release(&members);
}

/* Our own note is shown only where the headers have no documentation. */
static bool describe_api(const struct header_index *api, const char *name, struct buf *out)
{
    const struct header_entry *documented = NULL;
    struct strv declarations = STRV_INIT;

    for (size_t i = 0; i < api->count && !documented; i++)
        if (text_equal(api->entries[i].name, name) && api->entries[i].comment)
            documented = &api->entries[i];
    if (documented)
        strv_push(&declarations, documented->declaration);
    for (size_t i = 0; !documented && i < api->count && declarations.count < SHOWN_DECLARATIONS;
         i++)
        if (text_equal(api->entries[i].name, name))
            strv_push_unique(&declarations, api->entries[i].declaration);
    strv_join(&declarations, "\n", out);
    if (documented) {
        buf_adds(out, "\n\n");
        header_index_add_comment(documented->comment, out);
    }
    describe_members(api, name, out);
    strv_release(&declarations);
    return out->length > 0;
}

static bool describe_name(struct notebook *notebook, const char *name, struct buf *out)
{
    if (!describe_definitions(&notebook->definitions.current, name, true, out))
        return describe_api(reference_of(notebook), name, out);
    labels_apply(&notebook->labels, out);
    return true;
}

static void add_overview(struct buf *out)
{
    buf_adds(
        out,
        "A cell is CUDA C++: a whole program, statements to run, or definitions to remember.\n"
        "!command runs in a shell. NAME? or Shift-Tab explains a name; %help %%cu, a magic.\n\n");
    for (size_t i = 0; i < magic_count; i++)
        buf_addf(out, "%-21s %s\n", magic_table[i].name, magic_table[i].summary);
}

static bool refuse_topic(struct cell *cell, const char *topic)
{
    const struct header_index *api = reference_of(cell->notebook);
    struct nearest nearest = {.typed = topic};

    for (size_t i = 0; i < magic_count; i++)
        nearest_offer(&nearest, magic_table[i].name);
    for (size_t i = 0; i < api->count; i++)
        nearest_offer(&nearest, api->entries[i].name);
    return cell_usage_error(cell, "There is no help on %.100s.%s %%help lists the magics.", topic,
                            nearest_hint(&nearest));
}

static bool inspect_word(struct notebook *notebook, const char *code, const char *at,
                         struct buf *text);

bool help_show(struct cell *cell, const char *topic)
{
    struct buf text = BUF_INIT;

    if (!*topic)
        add_overview(&text);
    else if (!describe_name(cell->notebook, topic, &text) &&
             !describe_magic_or_option(topic, true, &text) &&
             !inspect_word(cell->notebook, topic, topic + strlen(topic), &text))
        return refuse_topic(cell, topic);
    cell_say(cell, "%s", text.data);
    buf_release(&text);
    return true;
}

static bool is_word_byte(char byte, bool on_magic_line)
{
    return text_is_name_byte(byte) || (on_magic_line && (byte == '%' || byte == '-'));
}

/* A member is looked up as Type.member. */
static bool inspect_word(struct notebook *notebook, const char *code, const char *at,
                         struct buf *text)
{
    const char *line = reference_line_at(code, at), *start = at, *end = at;
    bool on_magic_line = *line == '%';

    while (start > line && is_word_byte(start[-1], on_magic_line))
        start--;
    while (is_word_byte(*end, on_magic_line))
        end++;

    if (start == end)
        return false;

    const char *owner = start > code && start[-1] == '.' ? start - 1 : start;
    while (owner < start && owner > code && text_is_name_byte(owner[-1]))
        owner--;

    char *word = xstrndup(start, (size_t)(end - start));
    char *variable = xstrndup(owner, owner < start ? (size_t)(start - owner - 1) : 0);
    char *type = *variable ? reference_type_of(notebook, code, variable) : NULL;
    char *member = xasprintf("%s.%s", type ? type : "", word);
    struct items own = reference_items_of(code);
    bool found =
        describe_magic_or_option(word, false, text) ||
        (*variable &&
         describe_name(notebook, type && text_ends(type, "3") ? variable : member, text)) ||
        describe_definitions(&own, word, false, text) || describe_name(notebook, word, text);
    items_release(&own);
    free(member);
    free(type);
    free(variable);
    free(word);
    return found;
}

/* The ( or <<< that is still open at `at`; or NULL. */
static const char *enclosing_bracket(const char *code, const char *at)
{
    int calls = 0, launches = 0;

    for (const char *end = at; at > code && !strchr(";{}", at[-1]);) {
        at--;
        calls += (*at == ')') - (*at == '(');
        if (end - at >= 3)
            launches += text_starts(at, ">>>") - text_starts(at, "<<<");
        if (calls < 0 || launches < 0)
            return at;
    }
    return NULL;
}

/* The end of the name before a bracket, past any launch parameters and template arguments. */
static const char *callee_before(const char *code, const char *at)
{
    for (int depth = 0; at > code && (depth || at[-1] == '>' || at[-1] == ' ') && at[-1] != ';';
         at--)
        depth += (at[-1] == '>') - (at[-1] == '<');
    return at;
}

static bool inspect_call(struct notebook *notebook, const char *code, const char *bracket,
                         struct buf *text)
{
    struct buf callee = BUF_INIT;

    inspect_word(notebook, code, callee_before(code, bracket), &callee);
    if (*bracket == '<' && describe_api(reference_of(notebook), "<<<", text))
        buf_adds(text, "\n");
    buf_adds(text, buf_text(&callee));
    buf_release(&callee);
    return text->length > 0;
}

bool help_inspect(void *context, const char *code, size_t cursor, struct buf *text)
{
    const char *at = code + cursor, *python;
    enum python_share share = reference_python_at(context, code, at, &python);

    if (share == PYTHON_SURELY)
        return python_assist_inspect(context, code, python, cursor, text);
    if (magic_body_at(code, at) != BODY_CODE)
        return false;

    bool found = inspect_word(context, code, at, text);
    for (int depth = 0; !found && depth < DEEPEST_CALL && (at = enclosing_bracket(code, at));
         depth++)
        found = inspect_call(context, code, at, text);
    return found ||
           (share == PYTHON_PERHAPS && python_assist_inspect(context, code, python, cursor, text));
}
