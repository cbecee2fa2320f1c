/* What a module's description owns, and two questions about it. */
#include "source/live/module.h"

#include <stdlib.h>

const struct variable *live_module_variable(const struct live_module *module, size_t position)
{
    return &module->contents->variables.items[position];
}

bool live_module_can_bind(const struct live_module *module, const struct variable *variable)
{
    return variable && !module->changes[variable - module->contents->variables.items];
}

void live_module_clear(struct live_module *module)
{
    for (size_t i = 0; i < module->change_count; i++)
        free(module->changes[i]);
    free(module->changes);
    free(module->bound.items);
    free(module->used.items);
    free(module->locals.items);
    variables_release(&module->made);
    strv_release(&module->request);
    strv_release(&module->aliases);
    json_decref(module->homes);
    stand_ins_end(&module->needed);
    fingerprints_end(&module->prints);
    *module = (struct live_module){module->contents, module->remakes, .cautions = module->cautions};
}

void live_module_release(struct live_module *module)
{
    live_module_clear(module);
    set_release(&module->cautions.unkept);
    set_release(&module->cautions.repeated);
}
