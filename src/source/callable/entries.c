/* The text after the definitions. What it stands for is in runtime/include/jc_python.h. */
#include "source/callable/entries.h"

#include "base/text.h"
#include "source/callable/traits.h"
#include "source/compose/compose.h"
#include "source/compose/libraries.h"
#include "source/cxx/lexer.h"

#include <stdint.h>
#include <stdlib.h>

static const uint64_t DESCRIPTION_MARK = 0x9ec7a11ab1e5c0deULL;

/* An instance may be the first to name a type such as half. */
static void add_headers(const char *instance, struct buf *out)
{
    struct tokens tokens = tokens_read(instance, strlen(instance));
    struct strv headers = STRV_INIT;

    for (size_t i = 0; i < tokens.count; i++) {
        char *name = token_text(&tokens.items[i]);

        if (i > 0)
            libraries_list_headers_for(name, &(struct set){0}, &headers);
        free(name);
    }
    for (size_t i = 0; i < headers.count; i++)
        buf_addf(out, "#include <%s>\n", headers.items[i]);
    strv_release(&headers);
    tokens_release(&tokens);
}

/* The parameters' types mean what they do in the function's own namespace. */
static void add_shape(const struct unit_entry *entry, size_t number, struct buf *out)
{
    struct strv scopes = STRV_INIT;

    strv_split(&scopes, entry->item->qualifier, ":");
    for (size_t i = 0; i < scopes.count; i++)
        buf_addf(out, "namespace %s { ", scopes.items[i]);
    buf_addf(out, "typedef void jc_shape_%zu(%s);", number, entry->callable->parameter_list);
    for (size_t i = 0; i < scopes.count; i++)
        buf_adds(out, " }");
    buf_addc(out, '\n');
    strv_release(&scopes);
}

/* To be freed. For a host function it is only of the right parameters. */
static char *address_of(const struct unit_entry *entry, size_t number)
{
    if (entry->instance)
        return xasprintf("&::%s", entry->instance);

    const char *kernel =
        entry->callable && entry->item->kind == ITEM_KERNEL ? entry->callable->name : NULL;
    return xasprintf("(%sjc_shape_%zu *)%s%s", entry->item->qualifier, number, kernel ? "::" : "",
                     kernel ? kernel : "0");
}

static void add_host_function(const char *name, size_t number, struct buf *out)
{
    buf_addf(out, "JC_PYTHON_FUNCTION(%zu, ::%s)\n", number, name);
    buf_addf(out, "JC_PYTHON_DESCRIBE(%zu, jc_host_%zu::jc_result)\n", number, number);
}

static void add_parameters(const char *address, size_t number, struct buf *out)
{
    buf_addf(out, "typedef decltype(jc_python::jc_parameters_of(%s)) jc_parameters_%zu;\n", address,
             number);
}

static void add_callable(const struct unit_entry *entry, size_t number, struct buf *out)
{
    char *address = address_of(entry, number);

    if (!entry->instance)
        add_shape(entry, number, out);
    add_parameters(address, number, out);
    if (entry->item->kind == ITEM_KERNEL)
        buf_addf(out, "JC_PYTHON_DESCRIBE(%zu, void)\n", number);
    else
        add_host_function(entry->instance ? entry->instance : entry->callable->name, number, out);
    free(address);
}

static void add_variable(const struct item *item, size_t number, struct buf *out)
{
    char *name = xasprintf("jc_variable_%zu", number);

    buf_addf(out,
             "static unsigned long long %s(void *jc_bytes, int jc_task) "
             "{ return jc_python::jc_move_%s(::%s%s, jc_bytes, jc_task); }\n",
             name, item->kind == ITEM_VARIABLE ? "host" : "device", item->qualifier,
             set_next(&item->defines, NULL));
    add_parameters(name, number, out);
    add_host_function(name, number, out);
    free(name);
}

/* Only the guard of a cell's own #if is a macro of the source. */
static void open_guard(const struct unit_entry *entry, struct buf *out)
{
    if (entry->holder->guard)
        buf_addf(out, "#ifdef %s\n", entry->holder->guard);
    else
        buf_adds(out, "#if 1\n");
}

static void add_table(const struct unit *unit, struct buf *out)
{
    buf_adds(out, "extern \"C\" __attribute__((visibility(\"default\"))) "
                  "const jc_python::jc_entry *jc_python_entries() {\n"
                  "static const jc_python::jc_entry jc_table[] = {\n");
    for (size_t i = 0; i < unit->entry_count; i++) {
        const struct unit_entry *entry = &unit->entries[i];
        char *address = entry->item->kind == ITEM_KERNEL ? address_of(entry, i) : NULL;

        open_guard(entry, out);
        if (address)
            buf_addf(out, "{(const void *)%s, 0},\n", address);
        else
            buf_addf(out, "{0, jc_host_%zu::jc_enter},\n", i);
        buf_adds(out, "#else\n{0, 0},\n#endif\n");
        free(address);
    }
    buf_adds(out, "{0, 0}}; return jc_table; }\n");
}

char *entries_write(const struct unit *unit, enum entries_form form, const char *header)
{
    struct buf source = BUF_INIT, preamble = BUF_INIT;

    for (size_t i = 0; i < unit->entry_count; i++)
        if (unit->entries[i].instance)
            add_headers(unit->entries[i].instance, &preamble);
    buf_adds(&preamble, header);

    char *definitions = compose(&unit->selection, &(struct additions){.preamble = preamble.data});
    /* The staged build knows where the library's headers end by a cell's name. */
    buf_addf(&source, "#line 1 \"%s\"\n",
             unit->entry_count ? unit->entries[0].holder->cell.text : COMPOSE_OUR_FILE);
    buf_addf(&source, "%s\n#line 1 \"" COMPOSE_OUR_FILE "\"\n", definitions);
    for (size_t i = 0; i < unit->entry_count; i++) {
        open_guard(&unit->entries[i], &source);
        if (unit->entries[i].callable)
            add_callable(&unit->entries[i], i, &source);
        else
            add_variable(unit->entries[i].item, i, &source);
        buf_adds(&source, "#endif\n");
    }
    if (form != ENTRIES_KERNELS)
        add_table(unit, &source);
    if (form == ENTRIES_PROGRAM)
        buf_adds(&source, "int main(int jc_count, char **jc_words) "
                          "{ return jc_python_serve(jc_python_entries(), jc_count, jc_words); }\n");
    free(definitions);
    buf_release(&preamble);
    return buf_detach(&source);
}

void entries_list_kernels(const struct unit *unit, struct strv *addresses)
{
    for (size_t i = 0; i < unit->entry_count; i++)
        strv_take(addresses, address_of(&unit->entries[i], i));
}

/* It changes with the variable's definition, and with all that that names. */
static struct hash stamp_of(const struct unit *unit, const struct item *variable)
{
    struct buf text = BUF_INIT;
    struct set named = {0};

    buf_adds(&text, variable->text);
    set_add_all(&named, &variable->names.uses);
    set_remove_all(&named, &variable->defines);
    for (size_t i = unit->lineup.count; i-- > 0;) {
        const struct item *item = unit->lineup.entries[i].item;

        if (item != variable && set_overlaps(&item->defines, &named)) {
            buf_adds(&text, item->text);
            set_add_all(&named, &item->names.uses);
        }
    }

    struct hash stamp = hash_of(text.data, text.length);
    set_release(&named);
    buf_release(&text);
    return stamp;
}

static json_t *describe(const struct unit *unit, const struct unit_entry *entry)
{
    const struct item *item = entry->item;

    if (!entry->callable) {
        char *name = xasprintf("%s%s", item->qualifier, set_next(&item->defines, NULL));
        json_t *variable =
            json_pack("{soss}", "variable", json_text(name), "stamp", stamp_of(unit, item).hex);

        free(name);
        return variable;
    }

    json_t *description = json_copy(entry->callable->description);
    if (entry->instance)
        json_object_set_new(description, "name", json_text(entry->instance));
    traits_add(unit, entry, description);
    return description;
}

static uint64_t word_at(const char *start, size_t index)
{
    uint64_t word;

    memcpy(&word, start + index * sizeof word, sizeof word);
    return word;
}

json_t *entries_read(const struct unit *unit, const struct buf *built)
{
    enum { NUMBER = 1, COUNT, TYPES };
    const char *at = buf_text(built), *end = at + built->length;
    bool *is_seen = xcalloc(unit->entry_count + 1, sizeof(bool));
    json_t *entries = json_array();

    for (; (at = memmem(at, (size_t)(end - at), &DESCRIPTION_MARK, sizeof(uint64_t))); at++) {
        size_t room = (size_t)(end - at) / sizeof(uint64_t);
        size_t number = room > TYPES ? word_at(at, NUMBER) : SIZE_MAX;

        if (number >= unit->entry_count || is_seen[number] || word_at(at, COUNT) > room - TYPES)
            continue;

        json_t *entry = describe(unit, &unit->entries[number]), *types = json_array();
        for (size_t i = 0; i < word_at(at, COUNT); i++)
            json_array_append_new(types, json_integer((json_int_t)word_at(at, TYPES + i)));
        json_object_set_new(entry, "number", json_integer((json_int_t)number));
        json_object_set_new(entry, "types", types);
        json_array_append_new(entries, entry);
        is_seen[number] = true;
    }
    free(is_seen);
    return entries;
}
