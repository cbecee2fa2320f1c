/* gdb's variable objects tell what shape a value has. Its text comes from evaluating it. */
#include "debug/values.h"

#include "base/text.h"
#include "base/utf8.h"
#include "debug/mi.h"
#include "source/cxx/lexer.h"

#include <stdlib.h>
#include <string.h>

enum {
    PAGE = 100, /* elements in one list */
    PREVIEWED = 8,
    LONGEST_PREVIEW = 160,
    GUESSED_ELEMENTS = 10,
};

long long values_add_node(struct values *values, struct node node)
{
    node.frame = values->frame;
    node.expression = node.expression ? xstrdup(node.expression) : NULL;
    node.object = node.object ? xstrdup(node.object) : NULL;
    *APPEND(values->nodes, values->count) = node;
    return values->earlier + (long long)values->count;
}

const struct node *values_find_node(const struct values *values, long long reference)
{
    bool is_valid =
        reference > values->earlier && reference <= values->earlier + (long long)values->count;

    return is_valid ? &values->nodes[reference - values->earlier - 1] : NULL;
}

/* With a "type", JupyterLab's tree would show that in place of the value. */
json_t *values_plain(const char *name, const char *text, long long reference)
{
    return json_pack("{sososI}", "name", json_text(name), "value", json_text(text),
                     "variablesReference", (json_int_t)reference);
}

/* A new reference to gdb's description, or NULL. */
static json_t *make_object(struct values *values, const char *expression)
{
    json_t *object = gdb_ask_about(values->debuggee->gdb, "-var-create - *", "%s", expression);

    if (object)
        strv_push(&values->objects, json_get_text(object, "name", ""));
    return json_incref(object);
}

const char *values_evaluate(struct values *values, const char *expression)
{
    const char *text = gdb_evaluate(values->debuggee->gdb, "%s", expression);

    return text && text_starts(text, "@0x")
               ? gdb_evaluate(values->debuggee->gdb, "*&(%s)", expression)
               : text;
}

/* A new reference to the description of a pointer's or an array's first element, or NULL. */
static json_t *make_element(struct values *values, const char *expression)
{
    char *first = xasprintf("(%s)[0]", expression);
    json_t *element = make_object(values, first);

    free(first);
    return element;
}

static void add_preview(struct buf *text, const char *preview)
{
    size_t length = utf8_offset(preview, strlen(preview), LONGEST_PREVIEW);

    buf_add(text, preview, length);
    buf_adds(text, preview[length] ? "…" : "");
}

/* gdb writes any array of bytes as a string, and of those only plain chars are text. */
static void add_first_bytes(struct values *values, const char *expression, long long count,
                            struct buf *text)
{
    struct gdb *gdb = values->debuggee->gdb;
    json_t *element = make_element(values, expression);
    const char *type = json_get_text(element, "type", "");
    struct buf shown = BUF_INIT;

    if (text_has_word(type, "char") && !strstr(type, "signed")) {
        buf_addf(&shown, "(%s)[0]@%lld", expression,
                 count < LONGEST_PREVIEW ? count : LONGEST_PREVIEW);
    } else {
        for (long long i = 0; i < count && i < PREVIEWED; i++)
            buf_addf(&shown, "%s(int)(%s)[%lld]", i ? ", " : "{", expression, i);
        buf_addc(&shown, '}');
    }

    const char *preview = gdb_evaluate(gdb, "%s", shown.data);
    add_preview(text, preview ? preview : "");
    buf_release(&shown);
    json_decref(element);
}

static long long describe_elements(struct values *values, const char *expression, long long count,
                                   struct buf *text)
{
    buf_addf(text, "[%lld] ", count);
    if (count <= 0)
        return 0;

    const char *preview = gdb_evaluate(values->debuggee->gdb, "(%s)[0]@%lld", expression,
                                       count < PREVIEWED ? count : PREVIEWED);
    if (preview && preview[0] == '"')
        add_first_bytes(values, expression, count, text);
    else if (preview)
        add_preview(text, preview);
    if (count > PREVIEWED && text_ends(text->data, "}")) {
        buf_truncate(text, text->length - 1);
        buf_adds(text, ", …}");
    }
    return values_add_node(
        values, (struct node){NODE_ELEMENTS, .expression = (char *)expression, .count = count});
}

static long long size_of_element(struct values *values, const char *expression)
{
    const char *size = gdb_evaluate(values->debuggee->gdb, "sizeof((%s)[0])", expression);

    return size ? strtoll(size, NULL, 10) : 0;
}

/* Its size is 0 if there is none. */
static struct jc_debug_allocation allocation_at(const struct values *values, uint64_t address)
{
    const struct jc_debug_page *page = values->debuggee->page;

    for (unsigned i = 0; i < page->allocation_count && i < JC_DEBUG_ALLOCATIONS; i++)
        if (address - page->allocations[i].start < page->allocations[i].size)
            return page->allocations[i];
    return (struct jc_debug_allocation){0};
}

static uint64_t address_in(const json_t *object)
{
    bool is_pointer =
        text_starts(json_get_text(object, "value", ""), "0x") && mi_number(object, "numchild");

    return is_pointer ? (uint64_t)mi_number(object, "value") : 0;
}

/* Appends the pointer, with a cast where it needs one. */
static void add_reachable(struct values *values, const char *pointer, uint64_t address,
                          struct buf *out)
{
    const struct debuggee *debuggee = values->debuggee;
    const char *qualifier = debuggee->run.control->device_memory;
    bool is_unreachable =
        qualifier && !debuggee->stop.is_on_device && allocation_at(values, address).is_device_only;
    json_t *element = is_unreachable ? make_element(values, pointer) : NULL;
    const char *type = json_get_text(element, "type", NULL);
    if (type)
        buf_addf(out, "((%s %s *)(%s))", qualifier,
                 text_starts(type, "const ") ? text_after(type, "const ") : type, pointer);
    else
        buf_adds(out, pointer);
    json_decref(element);
}

static long long describe_pointer(struct values *values, const char *expression, uint64_t address,
                                  struct buf *text)
{
    struct jc_debug_allocation allocation = allocation_at(values, address);
    long long size = size_of_element(values, expression), reference = 0;
    struct buf reachable = BUF_INIT;

    add_reachable(values, expression, address, &reachable);
    if (allocation.size && size > 0) {
        buf_adds(text, " → ");
        reference = describe_elements(
            values, reachable.data,
            (long long)(allocation.start + allocation.size - address) / size, text);
    } else {
        reference =
            values_add_node(values, (struct node){NODE_ELEMENTS, .expression = reachable.data,
                                                  .count = size > (long long)sizeof(double) ||
                                                                   text_equal(expression, "this")
                                                               ? 1
                                                               : GUESSED_ELEMENTS});
    }
    buf_release(&reachable);
    return reference;
}

static long long describe_members(struct values *values, const char *expression,
                                  const json_t *object, struct buf *text)
{
    const char *preview = expression ? values_evaluate(values, expression) : NULL;

    add_preview(text, preview ? preview : json_get_text(object, "value", ""));
    return values_add_node(values,
                           (struct node){NODE_MEMBERS, .expression = (char *)expression,
                                         .object = (char *)json_get_text(object, "name", "")});
}

/* A part that a pretty printer has made up does not say whether it has parts. */
static bool has_members(const json_t *object)
{
    return mi_number(object, "numchild") || mi_number(object, "has_more") ||
           (mi_number(object, "dynamic") && !json_object_get(object, "has_more") &&
            !text_equal(json_get_text(object, "displayhint", ""), "string"));
}

static json_t *describe(struct values *values, const char *name, const char *expression,
                        const json_t *object)
{
    const char *value = json_get_text(object, "value", "");
    struct buf text = BUF_INIT;
    long long reference = 0;

    if (expression && value[0] == '[' && !mi_number(object, "dynamic")) {
        reference = describe_elements(values, expression, mi_number(object, "numchild"), &text);
    } else if (expression && text_starts(value, "0x")) {
        /* What follows the address of device memory is not its text, but what the host sees there.
         */
        buf_add(&text, value,
                allocation_at(values, address_in(object)).size ? strcspn(value, " ")
                                                               : strlen(value));
        reference = address_in(object)
                        ? describe_pointer(values, expression, address_in(object), &text)
                        : 0;
    } else if (has_members(object)) {
        reference = describe_members(values, expression, object, &text);
    } else {
        buf_adds(&text, *value ? value : "<cannot be read>");
    }

    json_t *variable = values_plain(name, buf_text(&text), reference);
    if (expression)
        json_object_set_new(variable, "evaluateName", json_text(expression));
    buf_release(&text);
    return variable;
}

json_t *values_describe(struct values *values, const char *name, const char *expression,
                        long long bytes)
{
    json_t *object = make_object(values, expression), *variable = NULL;
    long long size = object && bytes >= 0 ? size_of_element(values, expression) : 0;

    if (size > 0) {
        struct buf text = BUF_INIT;
        long long reference = describe_elements(values, expression, bytes / size, &text);

        variable = values_plain(name, text.data, reference);
        buf_release(&text);
    } else if (object) {
        variable = describe(values, name, expression, object);
    }
    json_decref(object);
    return variable;
}

static json_t *list_children(struct values *values, const char *object, long long first)
{
    struct buf command = BUF_INIT;

    buf_adds(&command, "-var-list-children --all-values ");
    mi_add_quoted(&command, object);

    json_t *listing =
        gdb_ask(values->debuggee->gdb, "%s %lld %lld", command.data, first, first + PAGE);
    buf_release(&command);
    return json_incref(listing);
}

static bool is_field(const char *name)
{
    while (text_is_name_byte(*name))
        name++;
    return !*name;
}

static void open_members(struct values *values, struct node node, json_t *variables)
{
    json_t *listing = list_children(values, node.object, node.first), *child;
    bool is_made_up = json_object_get(listing, "displayhint");
    bool has_keys = text_equal(json_get_text(listing, "displayhint", ""), "map");
    const json_t *children = json_object_get(listing, "children");
    size_t index;

    json_array_foreach(children, index, child) {
        if (has_keys && index % 2 == 0)
            continue;

        const char *name = has_keys
                               ? json_get_text(json_array_get(children, index - 1), "value", "")
                               : json_get_text(child, "exp", "");
        const char *type = json_get_text(child, "type", NULL);
        /* "public" and its kin, a base class, or a union with no name. */
        bool is_group =
            !is_made_up && (!type || text_equal(name, type) || text_starts(name, "<anon"));
        char *expression = node.expression && !is_made_up && is_field(name)
                               ? xasprintf("(%s).%s", node.expression, name)
                               : NULL;

        if (is_group)
            open_members(values,
                         (struct node){.expression = node.expression,
                                       .object = (char *)json_get_text(child, "name", "")},
                         variables);
        else
            json_array_append_new(variables, describe(values, name, expression, child));
        free(expression);
    }
    node.first += PAGE;
    if (mi_number(listing, "has_more"))
        json_array_append_new(variables, values_plain("more", "…", values_add_node(values, node)));
    json_decref(listing);
}

static void open_ranges(struct values *values, struct node node, json_t *variables)
{
    long long width = PAGE, end = node.first + node.count;

    while (node.count / width > PAGE)
        width *= PAGE;
    for (; node.first < end; node.first += width) {
        node.count = end - node.first < width ? end - node.first : width;

        char *name = xasprintf("[%lld … %lld]", node.first, node.first + node.count - 1);
        json_array_append_new(variables, values_plain(name, "", values_add_node(values, node)));
        free(name);
    }
}

static void open_elements(struct values *values, struct node node, json_t *variables)
{
    char *range = xasprintf("(%s)[%lld]@%lld", node.expression, node.first, node.count);
    json_t *object = make_object(values, range), *child;
    json_t *listing = object ? list_children(values, json_get_text(object, "name", ""), 0) : NULL;
    size_t index;

    if (!listing)
        json_array_append_new(variables,
                              values_plain("error", gdb_error(values->debuggee->gdb), 0));
    json_array_foreach(json_object_get(listing, "children"), index, child) {
        char *expression = xasprintf("(%s)[%lld]", node.expression, node.first + (long long)index);

        json_array_append_new(variables,
                              describe(values, strrchr(expression, '['), expression, child));
        free(expression);
    }
    json_decref(listing);
    json_decref(object);
    free(range);
}

void values_open(struct values *values, struct node node, json_t *variables)
{
    if (node.kind == NODE_MEMBERS)
        open_members(values, node, variables);
    else if (node.count > PAGE)
        open_ranges(values, node, variables);
    else
        open_elements(values, node, variables);
}

/* Finds the pointers that are written as a name, or as a name and its members. */
void values_translate(struct values *values, const char *expression, struct buf *out)
{
    struct tokens tokens = tokens_read(expression, strlen(expression));
    const char *copied = expression;

    for (const struct token *first = tokens.items, *last;
         values->debuggee->run.control->device_memory && first->kind != TOKEN_END;
         first = last + 1) {
        for (last = first; last->kind == TOKEN_NAME && token_among(last + 1, ". -> ::") &&
                           last[2].kind == TOKEN_NAME;)
            last += 2;
        if (first->kind != TOKEN_NAME || (first > tokens.items && token_among(first - 1, ". ->")))
            continue;

        char *pointer = xstrndup(first->text, (size_t)(last->text + last->length - first->text));
        json_t *object = make_object(values, pointer);

        buf_add(out, copied, (size_t)(first->text - copied));
        add_reachable(values, pointer, address_in(object), out);
        copied = last->text + last->length;
        json_decref(object);
        free(pointer);
    }
    buf_adds(out, copied);
    tokens_release(&tokens);
}

void values_forget(struct values *values)
{
    for (size_t i = 0; values->debuggee->gdb && i < values->objects.count; i++)
        gdb_ask_about(values->debuggee->gdb, "-var-delete", "%s", values->objects.items[i]);
    for (size_t i = 0; i < values->count; i++) {
        free(values->nodes[i].expression);
        free(values->nodes[i].object);
    }
    free(values->nodes);
    strv_release(&values->objects);
    *values =
        (struct values){values->debuggee, .earlier = values->earlier + (long long)values->count};
}
