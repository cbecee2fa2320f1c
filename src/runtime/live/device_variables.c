/* Carries the contents of device variables from module to module, and into a new process. */
#include "live/device_variables.h"

#include "common/debug.h"
#include "common/event.h"
#include "live/device.h"
#include "live/request.h"
#include "live/state_file.h"
#include "live/variables.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_BACKUP = 64 << 20 };

struct variable {
    struct variable *next;
    char symbol[512], stamp[320];
    size_t size;
    char *holder; /* the copy that has the contents; NULL if only the backup has */
    char *backup;
};

struct copy {
    struct copy *next;
    const void *module;
    struct variable *variable;
    char *address;
};

static struct variable *variables;
static struct copy *copies;
static const void *active;

static void move_to(const struct copy *copy)
{
    struct variable *variable = copy->variable;
    const char *contents = variable->holder ? variable->holder : variable->backup;

    if (contents && contents != copy->address &&
        !jc_live_device_copy(copy->address, contents, variable->size))
        jc_event_warn("A device variable has lost its contents, which could not be copied while a "
                      "stream is being captured. Begin and end a capture in one cell.",
                      NULL);
    if (variable->holder && variable->holder != copy->address)
        jc_variables_redirect((uintptr_t)variable->holder, variable->size,
                              (uintptr_t)copy->address);
    variable->holder = copy->address;
}

static void forget(struct variable *variable)
{
    free(variable->backup);
    variable->backup = variable->holder = NULL;
}

static bool is_remembered(const struct variable *variable)
{
    JC_REQUEST_FOREACH("remembered", stamp)
        if (strcmp(stamp, variable->stamp) == 0)
            return true;
    return false;
}

void jc_device_variables_activate(const void *module)
{
    active = module;
    for (struct variable *variable = variables; variable; variable = variable->next)
        if ((variable->holder || variable->backup) && !is_remembered(variable))
            forget(variable);
    for (const struct copy *copy = copies; copy; copy = copy->next)
        if (copy->module == module)
            move_to(copy);
    for (const struct variable *variable = variables; variable; variable = variable->next)
        if (variable->holder)
            jc_debug_add_variable(variable->symbol, (uintptr_t)variable->holder, variable->size);
}

static struct variable *variable_for(const char *symbol, const char *stamp, size_t size)
{
    struct variable *variable = variables;

    while (variable && (strcmp(variable->symbol, symbol) != 0 ||
                        strcmp(variable->stamp, stamp) != 0 || variable->size != size))
        variable = variable->next;
    if (variable || !(variable = calloc(1, sizeof *variable)))
        return variable;
    snprintf(variable->symbol, sizeof variable->symbol, "%s", symbol);
    snprintf(variable->stamp, sizeof variable->stamp, "%s", stamp);
    variable->size = size;
    variable->next = variables;
    return variables = variable;
}

const void *jc_device_variables_active(void)
{
    return active;
}

static const char *stamp_of(const char *symbol)
{
    JC_REQUEST_FOREACH("device", stamp)
        if (jc_request_stamp_names(stamp, symbol))
            return stamp;
    return NULL;
}

bool jc_device_variables_wants(const char *symbol)
{
    return stamp_of(symbol) != NULL;
}

void jc_device_variables_add(const char *symbol, void *address, size_t size)
{
    const char *stamp = stamp_of(symbol);
    struct variable *variable = stamp ? variable_for(symbol, stamp, size) : NULL;
    struct copy *copy = variable ? malloc(sizeof *copy) : NULL;
    if (!copy)
        return;
    *copy = (struct copy){copies, active, variable, address};
    copies = copy;
    move_to(copy);
}

void jc_device_variables_back_up(void)
{
    for (const struct copy *copy = copies; copy; copy = copy->next) {
        struct variable *variable = copy->variable;

        if (copy->module != active || !variable->holder || variable->size > LARGEST_BACKUP)
            continue;
        if (!variable->backup)
            variable->backup = malloc(variable->size);
        if (variable->backup)
            jc_live_device_copy(variable->backup, variable->holder, variable->size);
    }
}

void jc_device_variables_reset(void)
{
    for (struct variable *variable = variables; variable; variable = variable->next)
        forget(variable);
    while (copies) {
        struct copy *copy = copies;

        copies = copy->next;
        free(copy);
    }
}

void jc_device_variables_save(int file)
{
    struct jc_event event;

    for (const struct variable *variable = variables; variable; variable = variable->next) {
        if (variable->backup) {
            jc_state_write(file, variable, sizeof *variable);
            jc_state_write(file, variable->backup, variable->size);
        } else if (variable->holder) {
            jc_event_begin(&event, JC_EVENT_LOST);
            jc_event_string(&event, "stamp", variable->stamp);
            jc_event_send(&event);
        }
    }
    jc_state_write(file, &(struct variable){0}, sizeof(struct variable));
}

bool jc_device_variables_restore(int file)
{
    struct variable saved;

    while (jc_state_read(file, &saved, sizeof saved)) {
        if (!saved.backup)
            return true;

        struct variable *variable = variable_for(saved.symbol, saved.stamp, saved.size);
        if (!variable || !(variable->backup = malloc(saved.size)) ||
            !jc_state_read(file, variable->backup, saved.size))
            break;
    }
    return false;
}
