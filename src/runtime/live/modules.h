/* The cells' shared objects. None is ever unloaded: a variable may point into any of them. */
#ifndef JC_LIVE_MODULES_H
#define JC_LIVE_MODULES_H

#include "live/image.h"

#include <stdint.h>

struct jc_live_module {
    struct jc_live_module *next;
    char *identity; /* the same for two requests that one loaded copy can serve */
    char *base;
    struct jc_range code, data, constructors;
    int (*main)(int argc, char **argv, char **env); /* NULL in a cell of definitions */
    struct jc_definition *definitions;
    size_t definition_count;
    bool is_constructed;
};

/* The newest first. */
extern struct jc_live_module *_Atomic jc_modules;

/*
 * The request's module, loaded into `folder` unless it is there already, with its definitions in
 * force. None of its code is run. NULL, with the reason, if it cannot be loaded.
 */
struct jc_live_module *jc_modules_activate(const char *folder, const char **why_not);

bool jc_modules_hold_code(uintptr_t address);

/* While forbidden, any thread faults as soon as it comes to a cell's code. Safe in a handler. */
void jc_modules_forbid_code(bool forbids);

#endif
