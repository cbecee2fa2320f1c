/* The line magics that show and change a notebook's defaults. A bad value changes nothing. */
#include "notebook/magics/defaults.h"

#include "source/cell/words.h"

#include <stdlib.h>
#include <string.h>

static bool has_one_value_at_most(struct cell *cell, const struct magic_call *call)
{
    return call->words.count <= 1 ||
           cell_usage_error(cell, "%s takes one value: %s %s", call->magic->name, call->magic->name,
                            call->magic->usage);
}

static bool find_target(struct cell *cell, const char *device, struct target *target)
{
    struct error err;

    return cell_probe_machine(cell) &&
           (settings_target(&cell->notebook->settings, &cell->notebook->machine, device, target,
                            &err) ||
            cell_usage_error(cell, "%s", err.message));
}

static void note_if_it_cannot_run(struct cell *cell, const struct target *target, const char *arch)
{
    struct flags flags = {0};
    struct obstacles obstacles;

    flags_add(&flags, "arch", arch);
    target_foresee(target, &flags, &obstacles);
    if (obstacles.wrong_arch.message[0])
        cell_note(cell, "%s", obstacles.wrong_arch.message);
    flags_release(&flags);
}

bool magic_arch(struct cell *cell, const struct magic_call *call)
{
    const char *typed = call->words.count ? call->words.items[0] : NULL;
    struct strv notes = STRV_INIT;
    struct target target;
    struct error err;

    if (!has_one_value_at_most(cell, call) || !find_target(cell, NULL, &target))
        return false;
    if (typed && text_starts(typed, "-arch="))
        typed += strlen("-arch=");

    char *arch = typed ? arch_resolve(&target.archs, typed, &notes, &err)
                       : target_default_arch(&target, &notes, &err);
    if (!arch)
        return cell_usage_error(cell, "%s", err.message);
    cell_notes(cell, &notes);
    if (!typed) {
        cell_say(cell, "%s", arch);
    } else {
        note_if_it_cannot_run(cell, &target, arch);
        /* native stays a word, so that it follows a later %device gpu:N. */
        xreplace(&cell->notebook->settings.values[SETTING_ARCH],
                 strcasecmp(typed, "native") == 0 ? "native" : arch);
    }
    free(arch);
    strv_release(&notes);
    return true;
}

bool magic_device(struct cell *cell, const struct magic_call *call)
{
    struct buf description = BUF_INIT;
    struct target target;

    if (!has_one_value_at_most(cell, call))
        return false;
    if (call->words.count) {
        if (!find_target(cell, call->words.items[0], &target))
            return false;
        xreplace(&cell->notebook->settings.values[SETTING_DEVICE], call->words.items[0]);
        return true;
    }
    settings_describe_machine(&cell->notebook->settings, &cell->notebook->machine,
                              &cell->notebook->workspace, &description);
    if (!description.length)
        return cell_interrupted(cell);
    cell_say(cell, "%s", description.data);
    buf_release(&description);
    return true;
}

static bool flags_are_valid(struct cell *cell, struct flags *flags, const struct target *target,
                            struct error *err)
{
    struct strv notes = STRV_INIT;
    bool ok = options_check_flags(&cell->notebook->machine, flags, err) &&
              arch_resolve_flags(&target->archs, flags, &notes, err);

    strv_release(&notes);
    return ok;
}

bool defaults_set_flags(struct cell *cell, const struct strv *words)
{
    struct settings *settings = &cell->notebook->settings;
    struct flags flags = {0};
    struct buf line = BUF_INIT;
    struct target target;
    struct error err;

    if (!find_target(cell, NULL, &target))
        return false;

    bool ok = flags_parse(&flags, words, &err);
    bool has_arch = flags_find(&flags, "arch") || flags_find(&flags, "gencode");
    ok = ok && flags_are_valid(cell, &flags, &target, &err);
    if (ok) {
        words_join(&line, words);
        xreplace(&settings->values[SETTING_FLAGS], buf_text(&line));
        if (has_arch)
            xreplace(&settings->values[SETTING_ARCH], NULL);
    }
    buf_release(&line);
    flags_release(&flags);
    return ok || cell_usage_error(cell, "%s", err.message);
}

bool magic_flags(struct cell *cell, const struct magic_call *call)
{
    const char *present = settings_get(&cell->notebook->settings, SETTING_FLAGS);

    if (call->words.count == 1 && !call->words.items[0][0])
        return defaults_set_flags(cell, &STRV_INIT);
    if (call->words.count)
        return defaults_set_flags(cell, &call->words);
    cell_say(cell, "%s", present && *present ? present : "No flags are set.");
    return true;
}

bool magic_errors(struct cell *cell, const struct magic_call *call)
{
    struct settings *settings = &cell->notebook->settings, trial = *settings;
    struct error err;
    bool go_on;

    if (!has_one_value_at_most(cell, call))
        return false;
    if (call->words.count)
        trial.values[SETTING_ERRORS] = call->words.items[0];
    if (!settings_continue_on_error(&trial, &go_on, &err))
        return cell_usage_error(cell, "%s", err.message);
    if (call->words.count)
        xreplace(&settings->values[SETTING_ERRORS], call->words.items[0]);
    else
        cell_say(cell, "%s", go_on ? "continue" : "stop");
    return true;
}
