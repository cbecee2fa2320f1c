/* Hashes tokens, so that a new comment or indent changes nothing. */
#include "source/live/fingerprints.h"

#include "base/alloc.h"
#include "base/buf.h"
#include "base/text.h"
#include "source/compose/libraries.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static const struct item *item_at(const struct fingerprints *prints, size_t position)
{
    return prints->lineup->entries[position].item;
}

static void add_tokens(const struct tokens *tokens, struct buf *out)
{
    for (const struct token *token = tokens->items; token->kind != TOKEN_END; token++) {
        struct tokens inner =
            token->kind == TOKEN_DIRECTIVE ? tokens_of_directive(token) : (struct tokens){0};

        if (inner.items)
            add_tokens(&inner, out);
        else
            buf_add(out, token->text, token->length);
        buf_addc(out, inner.items ? '\n' : ' ');
        tokens_release(&inner);
    }
}

static struct hash hash_text(struct buf *text)
{
    struct hash hash = hash_of(buf_text(text), text->length);

    buf_release(text);
    return hash;
}

static struct hash hash_item(const struct item *item, size_t length)
{
    struct tokens tokens = tokens_read(item->text, length);
    struct buf text = BUF_INIT;

    buf_addf(&text, "%s%s\n", item->scope, item->condition ? item->condition : "");
    /* A guard's name comes from its cell's, and `condition` says all that it does. */
    if (!item->is_branch)
        add_tokens(&tokens, &text);
    tokens_release(&tokens);
    return hash_text(&text);
}

static const char *tokens_of(struct fingerprints *prints, size_t position)
{
    const struct item *item = item_at(prints, position);

    if (!prints->tokens[position].hex[0])
        prints->tokens[position] = hash_item(item, strlen(item->text));
    return prints->tokens[position].hex;
}

static bool can_shape_a_type(const struct item *item)
{
    return !item->is_declaration && !item->is_branch &&
           (item->kind == ITEM_TYPE || item->kind == ITEM_MACRO || item->kind == ITEM_CONSTANT ||
            (item->kind == ITEM_FUNCTION && !item->effects.acts));
}

typedef void definition_visitor(const struct item *item, void *context);

static void visit_if_shaping(const struct item *item, const char *name, definition_visitor *visit,
                             void *context)
{
    if (can_shape_a_type(item) && set_has(&item->defines, name))
        visit(item, context);
    for (size_t i = 0; i < item->included.parts.count; i++)
        visit_if_shaping(&item->included.parts.items[i], name, visit, context);
}

static void each_shaping(const struct fingerprints *prints, const char *name,
                         definition_visitor *visit, void *context)
{
    const struct multimap *indices[] = {&prints->reach.by_name, &prints->reach.by_macro};

    for (size_t i = 0; i < COUNT_OF(indices); i++) {
        struct positions found = multimap_find(indices[i], name);

        for (size_t j = 0; j < found.count; j++)
            visit_if_shaping(item_at(prints, found.items[j]), name, visit, context);
    }
}

/* Not `struct alignas(8) {`. */
static bool opens_method(const struct syntax *syntax, size_t at)
{
    size_t start = at;

    while (start > 0 && !syntax_is(syntax, start - 1, "; { }"))
        start--;
    return syntax_is(syntax, at - 1, ") const override final noexcept") &&
           !syntax_has(syntax, start, at, "struct class union enum constexpr auto");
}

/* An edit of a method leaves the objects of its class as they are. To be freed. */
static char *without_method_bodies(const char *text)
{
    struct syntax syntax = syntax_of(tokens_read(text, strlen(text)));
    struct buf out = BUF_INIT;
    const char *copied = text;

    for (size_t at = 0; at < syntax.tokens.count; at++) {
        if (!syntax_is(&syntax, at, "{") || !opens_method(&syntax, at))
            continue;
        buf_add(&out, copied, (size_t)(syntax_at(&syntax, at)->text - copied));
        at = syntax_skip(&syntax, at) - 1;
        copied = syntax_at(&syntax, at)->text;
    }
    buf_adds(&out, copied);
    syntax_release(&syntax);
    return buf_detach(&out);
}

static void add_meaning(const struct item *item, void *hashes)
{
    struct item shape = *item;

    shape.text = item->is_class ? without_method_bodies(item->text) : xstrdup(item->text);
    strv_push_unique(hashes, hash_item(&shape, strlen(shape.text)).hex);
    free(shape.text);
}

/* "" for a name that nothing defines. */
static const char *meaning_of(struct fingerprints *prints, const char *name)
{
    struct strv parts = STRV_INIT, flags = STRV_INIT;
    struct buf text = BUF_INIT;

    if (json_object_get(prints->meanings, name))
        return json_string_value(json_object_get(prints->meanings, name));
    each_shaping(prints, name, add_meaning, &parts);
    strv_split(&flags, prints->circumstances, "\n");
    for (size_t i = 0; i < flags.count; i++)
        if (text_starts(flags.items[i], "D ") && text_has_word(flags.items[i] + 1, name))
            strv_push(&parts, flags.items[i]);
    strv_sort(&parts);
    strv_join(&parts, "\n", &text);
    json_object_set_new_nocheck(prints->meanings, name,
                                json_string(parts.count ? hash_text(&text).hex : ""));
    buf_release(&text);
    strv_release(&flags);
    strv_release(&parts);
    return meaning_of(prints, name);
}

struct search {
    struct set names, tested;
};

static void add_names(const struct item *item, void *context)
{
    struct search *search = context;
    struct tokens condition = tokens_read(item->condition ? item->condition : "",
                                          item->condition ? strlen(item->condition) : 0);
    struct syntax syntax = syntax_of(condition);
    struct names asked = {0};

    SET_FOREACH(&item->names.uses, use)
        set_add(&search->names, names_plain(use));
    names_collect(&syntax, 0, syntax.tokens.count, &asked);
    set_add_all(&asked.tests, &item->names.tests);
    set_add_all(&search->names, &asked.tests);
    set_add_all(&search->tested, &asked.tests);
    names_release(&asked);
    syntax_release(&syntax);
}

json_t *fingerprints_layout(struct fingerprints *prints, const struct set *names)
{
    json_t *layout = json_object();
    struct search search = {0};

    SET_FOREACH(names, name)
        set_add(&search.names, names_plain(name));
    SET_FOREACH(&search.names, name)
        each_shaping(prints, name, add_names, &search);
    /* A name that is defined later changes a type only if an #if has asked about it. */
    SET_FOREACH(&search.names, name)
        if (*meaning_of(prints, name) || set_has(&search.tested, name))
            json_object_set_new_nocheck(layout, name, json_string(meaning_of(prints, name)));
    set_release(&search.tested);
    set_release(&search.names);
    return layout;
}

const char *fingerprints_find_change(struct fingerprints *prints, json_t *layout)
{
    const char *name;
    json_t *meant;

    json_object_foreach(layout, name, meant)
        if (!text_equal(json_string_value(meant), meaning_of(prints, name)))
            return name;
    return NULL;
}

static void look_for_code(const struct item *item, void *found)
{
    *(bool *)found |= item->kind == ITEM_TYPE &&
                      (text_has_word(item->text, "virtual") || strstr(item->text, "(*") ||
                       text_has_word(item->text, "function") || strstr(item->text, "cudaGraph"));
}

bool fingerprints_hold_code(const struct fingerprints *prints, json_t *layout)
{
    const char *name;
    json_t *unused;
    bool found = false;

    json_object_foreach(layout, name, unused)
        each_shaping(prints, name, look_for_code, &found);
    return found;
}

struct hash fingerprints_stamp(struct fingerprints *prints, const struct item *item,
                               bool with_serial)
{
    json_t *layout = fingerprints_layout(prints, &item->names.uses);
    char *dumped = json_dumps(layout, JSON_SORT_KEYS);
    struct buf text = BUF_INIT;

    buf_addf(&text, "%s %zu %s", hash_item(item, strlen(item->text)).hex,
             with_serial ? item->serial : 0, dumped ? dumped : "");
    free(dumped);
    json_decref(layout);
    return hash_text(&text);
}

/* Goes on through all of `found`, but not into the bodies of functions that are linked. */
static void close_over(const struct fingerprints *prints, size_t root, bool *seen,
                       struct positions *found)
{
    for (size_t i = 0; i < found->count; i++)
        if (found->items[i] == root || !prints->forms[found->items[i]].can_link)
            reach_follow(&prints->reach, &item_at(prints, found->items[i])->names, seen, found);
}

static struct positions closure_of(const struct fingerprints *prints, size_t position)
{
    bool *seen = xcalloc(prints->lineup->count, sizeof *seen);
    struct positions found = {0};

    seen[position] = true;
    *APPEND(found.items, found.count) = position;
    close_over(prints, position, seen, &found);
    free(seen);
    return found;
}

struct hash fingerprints_of_head(const struct fingerprints *prints, size_t position)
{
    return hash_item(item_at(prints, position), prints->forms[position].head_length);
}

static void describe(struct fingerprints *prints, size_t position, bool is_root, bool with_place,
                     struct strv *out)
{
    const struct item *item = item_at(prints, position);
    const struct form *form = &prints->forms[position];

    if (form->can_link && !is_root) {
        strv_pushf(out, "linked %s", fingerprints_of_head(prints, position).hex);
        return;
    }
    strv_pushf(out, "%s%s", tokens_of(prints, position), item->included.contents.hex);
    if (!with_place)
        return;
    if (item->kind >= ITEM_FUNCTION && !item->is_declaration)
        strv_pushf(out, "%s:%d", item->cell.text, item->line);
    if (item->kind == ITEM_VARIABLE || form->has_statics ||
        (item->kind == ITEM_TYPE && item->has_shared_member))
        strv_pushf(out, "serial %zu", item->serial);
    SET_FOREACH(&item->borrows, name) {
        const struct variable *local = variables_find_local(prints->variables, name);

        strv_pushf(out, "%s %ld", name, local ? local->number : -1);
    }
}

/* Sorted, since the order of definitions that do not name one another is of no account. */
static struct hash hash_all(struct strv *parts)
{
    struct buf text = BUF_INIT;

    strv_sort(parts);
    strv_join(parts, "\n", &text);
    strv_release(parts);
    return hash_text(&text);
}

struct hash fingerprints_of_code(struct fingerprints *prints, size_t position, bool as_built)
{
    const struct item *item = item_at(prints, position);
    struct strv parts = STRV_INIT;
    bool pastes = false;

    if (item_is_variable(item))
        return fingerprints_stamp(prints, item, true);

    struct positions found = closure_of(prints, position);
    for (size_t i = 0; i < found.count; i++) {
        describe(prints, found.items[i], i == 0, as_built, &parts);
        pastes |= item_at(prints, found.items[i])->names.pastes;
    }
    for (size_t i = 0; pastes && i < position; i++)
        describe(prints, i, false, as_built, &parts);
    if (as_built)
        strv_push_all(&parts, prints->ambient.hex, prints->circumstances, NULL);
    free(found.items);
    return hash_all(&parts);
}

static bool is_device_variable(const struct item *item)
{
    for (size_t i = 0; i < item->included.parts.count; i++)
        if (is_device_variable(&item->included.parts.items[i]))
            return true;
    return item->kind == ITEM_DEVICE_VARIABLE && !item->is_read_only;
}

static bool ties_to_module(const struct item *item)
{
    return is_device_variable(item) ||
           (item->kind == ITEM_VARIABLE && text_has_word(item->text, "thread_local"));
}

static bool reaches(const struct fingerprints *prints, size_t position,
                    bool (*is_sought)(const struct item *item))
{
    struct positions found = closure_of(prints, position);
    bool does = false;

    for (size_t i = 0; i < found.count; i++)
        does |= is_sought(item_at(prints, found.items[i]));
    free(found.items);
    return does;
}

bool fingerprints_reach_device_variable(const struct fingerprints *prints, size_t position)
{
    return reaches(prints, position, is_device_variable);
}

bool fingerprints_allow_linking(struct fingerprints *prints, size_t position)
{
    return prints->forms[position].can_link && !reaches(prints, position, ties_to_module);
}

static bool may_act_unnamed(const struct item *item, const struct form *form)
{
    const char *name = set_next(&item->defines, NULL);

    if (item->kind == ITEM_INCLUDE)
        return item->included.paths.count;
    if (item->kind == ITEM_MACRO)
        return name && !item->is_branch && libraries_is_setting(name, item->takes_arguments);
    return *item->text && (item_is_ambient(item) || (item->owner && !form->can_link) ||
                           (item->kind == ITEM_FUNCTION && name && libraries_call_unseen(name)));
}

static void hash_ambient(struct fingerprints *prints)
{
    bool *seen = xcalloc(prints->lineup->count + 1, sizeof *seen);
    struct positions found = {0};
    struct strv parts = STRV_INIT;

    for (size_t i = 0; i < prints->lineup->count; i++)
        if ((seen[i] = may_act_unnamed(item_at(prints, i), &prints->forms[i])))
            *APPEND(found.items, found.count) = i;
    close_over(prints, SIZE_MAX, seen, &found);
    for (size_t i = 0; i < found.count; i++)
        describe(prints, found.items[i], false, false, &parts);
    prints->ambient = hash_all(&parts);
    free(found.items);
    free(seen);
}

/* Device code can launch only a kernel of its own module. */
static void unlink_child_kernels(struct fingerprints *prints)
{
    struct set launched = {0};

    for (size_t i = 0; i < prints->lineup->count; i++) {
        const struct item *item = item_at(prints, i);

        if (item->kind == ITEM_KERNEL || text_has_word(item->text, "__device__"))
            set_add_all(&launched, &item->names.launches);
    }
    for (size_t i = 0; i < prints->lineup->count; i++)
        prints->forms[i].can_link &= !set_overlaps(&item_at(prints, i)->defines, &launched);
    set_release(&launched);
}

void fingerprints_begin(struct fingerprints *prints, const struct lineup *lineup,
                        const char *circumstances, const struct variables *variables)
{
    *prints = (struct fingerprints){lineup,
                                    circumstances,
                                    variables,
                                    .forms = xcalloc(lineup->count + 1, sizeof *prints->forms),
                                    .tokens = xcalloc(lineup->count + 1, sizeof *prints->tokens),
                                    .meanings = json_object()};
    reach_index(&prints->reach, lineup);
    for (size_t i = 0; i < lineup->count; i++)
        prints->forms[i] = form_of(item_at(prints, i), &prints->reach);
    unlink_child_kernels(prints);
    hash_ambient(prints);
}

void fingerprints_end(struct fingerprints *prints)
{
    reach_release(&prints->reach);
    json_decref(prints->meanings);
    free(prints->tokens);
    free(prints->forms);
    *prints = (struct fingerprints){0};
}
