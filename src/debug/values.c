/* gdb's variable objects tell what shape a value has. Its text comes from evaluating it. */
#include "debug/values.h"

#include "base/numbers.h"
#include "base/text.h"
#include "base/utf8.h"
#include "debug/mi.h"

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

/* gdb shows a half or a bfloat16 as a structure that holds its bits. */
void values_add_text(struct values *values, const char *expression, const char *text,
                     struct buf *out)
{
    static const char BITS[] = "{__x = ";
    char *copy = xstrdup(text), *rest = copy;
    /* Asking for its type evaluates it again. */
    bool may_store =
        strchr(expression, '=') || strstr(expression, "++") || strstr(expression, "--");
    json_t *object = strstr(copy, BITS) && !may_store ? make_object(values, expression) : NULL;
    const char *type = json_get_text(object, "type", "");
    char kind = (char)(strstr(type, "bfloat16") ? 'b' : strstr(type, "half") ? 'f' : 0);

    for (char *bits; kind && (bits = strstr(rest, BITS)); rest += *rest == '}') {
        buf_add(out, rest, (size_t)(bits - rest));

        uint16_t value = (uint16_t)strtoul(bits + strlen(BITS), &rest, 10);
        buf_addf(out, "%.5g", numbers_at(&(struct numbers){kind, sizeof value, 1, &value}, 0));
    }
    buf_adds(out, rest);
    json_decref(object);
    free(copy);
}

bool values_evaluate(struct values *values, const char *expression, struct buf *out)
{
    const char *text = gdb_evaluate(values->debuggee->gdb, "%s", expression);

    if (text && text_starts(text, "@0x"))
        text = gdb_evaluate(values->debuggee->gdb, "*&(%s)", expression);
    if (text)
        values_add_text(values, expression, text, out);
    return text != NULL;
}

/* A new reference to the description of a pointer's or an array's first element, or NULL. */
static json_t *make_element(struct values *values, const char *expression)
{
    char *first = xasprintf("(%s)[0]", expression);
    json_t *element = make_object(values, first);

    free(first);
    return element;
}

static long long size_of_element(struct values *values, const char *expression)
{
    const char *size = gdb_evaluate(values->debuggee->gdb, "sizeof((%s)[0])", expression);

    return size ? strtoll(size, NULL, 10) : 0;
}

/* Returns false if gdb cannot read it. */
static bool add_preview(struct values *values, const char *expression, struct buf *text)
{
    size_t start = text->length;
    bool ok = values_evaluate(values, expression, text);
    size_t end = start + utf8_offset(buf_text(text) + start, text->length - start, LONGEST_PREVIEW);

    if (end < text->length) {
        buf_truncate(text, end);
        buf_adds(text, "…");
    }
    return ok;
}

/* gdb writes any array of bytes as a string, and of those only plain chars are text. */
static void add_first_elements(struct values *values, const char *expression, long long count,
                               struct buf *out)
{
    json_t *element =
        size_of_element(values, expression) == 1 ? make_element(values, expression) : NULL;
    const char *type = json_get_text(element, "type", "");
    bool is_text = text_has_word(type, "char") && !strstr(type, "signed");
    long long most = is_text ? LONGEST_PREVIEW : PREVIEWED;

    count = count < most ? count : most;
    if (is_text || !strchr(json_get_text(element, "value", ""), '\''))
        buf_addf(out, "(%s)[0]@%lld", expression, count);
    else
        for (long long i = 0; i < count; i++)
            buf_addf(out, "%s(int)(%s)[%lld]%s", i ? ", " : "{", expression, i,
                     i == count - 1 ? "}" : "");
    json_decref(element);
}

static long long describe_elements(struct values *values, const char *expression, long long count,
                                   struct buf *text)
{
    struct buf first = BUF_INIT;

    buf_addf(text, "[%lld] ", count);
    if (count <= 0)
        return 0;
    add_first_elements(values, expression, count, &first);
    if (add_preview(values, first.data, text) && count > PREVIEWED && text_ends(text->data, "}")) {
        buf_truncate(text, text->length - 1);
        buf_adds(text, ", …}");
    }
    buf_release(&first);
    return values_add_node(
        values, (struct node){NODE_ELEMENTS, .expression = (char *)expression, .count = count});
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
    if (!expression || !add_preview(values, expression, text))
        buf_adds(text, json_get_text(object, "value", ""));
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

void values_add_reachable(struct values *values, const char *expression, struct buf *out)
{
    json_t *object =
        values->debuggee->run.control->device_memory ? make_object(values, expression) : NULL;

    add_reachable(values, expression, address_in(object), out);
    json_decref(object);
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
