/* Works out what a later cell needs to name a variable's type, and what that type depends on. */
#include "source/live/made.h"

#include "base/alloc.h"
#include "base/text.h"
#include "source/compose/libraries.h"
#include "source/live/binding.h"
#include "source/live/needs.h"

#include <stdlib.h>
#include <string.h>

/* The local that the declaration in that slot has seen under that name, or NULL. */
static const struct variable *local_seen(const struct live_module *module, size_t slot,
                                         const char *name)
{
    if (module->made.items[slot].place != VARIABLE_LOCAL)
        return NULL;
    for (size_t i = slot; i-- > 0;) {
        const struct variable *earlier = &module->made.items[i];

        if (earlier->place == VARIABLE_LOCAL && earlier->type && text_equal(earlier->name, name))
            return earlier;
    }
    for (size_t i = 0; i < module->locals.count; i++)
        if (text_equal(live_module_variable(module, module->locals.items[i])->name, name))
            return live_module_variable(module, module->locals.items[i]);
    return NULL;
}

/* Puts references to the locals that it has seen before the declaration, so that it stands alone.
 */
static void close_declaration(struct live_module *module, size_t slot, struct set *libraries)
{
    struct variable *variable = &module->made.items[slot];
    struct buf types = BUF_INIT, references = BUF_INIT;
    struct set uses = {0};
    size_t count = 0;

    SET_FOREACH(&variable->declaration_uses, name) {
        const struct variable *local = local_seen(module, slot, name);

        if (!local) {
            set_add(&uses, name);
            continue;
        }
        binding_add_type(&types, local, count, needs_repeating(module, local));
        binding_add_blank(&references, local, count++);
        set_add_all(&uses, needs_of_type(module, local));
        set_remove(&variable->type_names, name);
    }
    buf_addf(&types, "%s%s", buf_text(&references), variable->declaration);
    free(variable->declaration);
    variable->declaration = buf_detach(&types);
    set_release(&variable->declaration_uses);
    variable->declaration_uses = uses;
    set_add_all(libraries, &uses);
    buf_release(&references);
}

/* A compiler's name for a type is seldom the one for which a header would be included. */
static void add_library_names(struct variable *variable, const struct set *candidates)
{
    SET_FOREACH(candidates, name) {
        struct strv headers = STRV_INIT;
        char *library = xstrndup(name, strcspn(name, ":"));

        libraries_list_headers_for(name, candidates, &headers);
        if (headers.count && (!strchr(name, ':') || text_has_word(variable->type, library)))
            set_add(&variable->uses, name);
        strv_release(&headers);
        free(library);
    }
}

static void complete(struct live_module *module, size_t slot)
{
    struct variable *variable = &module->made.items[slot];
    struct syntax syntax = syntax_of(tokens_read(variable->type, strlen(variable->type)));
    struct set libraries = {0};
    struct names names = {0};

    close_declaration(module, slot, &libraries);
    names_collect(&syntax, 0, syntax.tokens.count, &names);
    set_add_all(&variable->uses, &names.uses);
    if (variable->uses.members)
        add_library_names(variable, &libraries);
    set_add_all(&variable->type_names, &variable->uses);
    /* What a lambda captures depends on all of its text. */
    if (!variable_has_spelled_type(variable))
        set_add_all(&variable->type_names, &variable->declaration_uses);
    variable->layout = fingerprints_layout(&module->prints, &variable->type_names);
    names_release(&names);
    set_release(&libraries);
    syntax_release(&syntax);
}

void made_complete(struct live_module *module)
{
    for (size_t slot = 0; slot < module->made.count; slot++)
        if (module->made.items[slot].type)
            complete(module, slot);
}
