/* The line magics that show and change a notebook's defaults. A bad value changes nothing. */
#include "notebook/magics/defaults.h"

#include "base/files.h"
#include "notebook/state/site.h"
#include "source/cell/words.h"

#include <stdlib.h>
#include <string.h>

static bool has_one_value_at_most(struct cell *cell, const struct magic_call *call)
{
    return call->words.count <= 1 ||
           cell_usage_error(cell, "%s takes one value: %s %s", call->magic->name, call->magic->name,
                            call->magic->usage);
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

static bool show_or_set_arch(struct cell *cell, const struct target *target, const char *typed)
{
    struct strv notes = STRV_INIT;
    struct error err;

    if (typed && text_starts(typed, "-arch="))
        typed += strlen("-arch=");

    char *arch = typed ? arch_resolve(&target->archs, typed, &notes, &err)
                       : target_default_arch(target, &notes, &err);
    if (!arch)
        return cell_usage_error(cell, "%s", err.message);
    cell_notes(cell, &notes);
    if (!typed) {
        cell_say(cell, "%s", arch);
    } else {
        note_if_it_cannot_run(cell, target, arch);
        /* native stays a word, so that it follows a later %device gpu:N. */
        xreplace(&cell->notebook->settings.values[SETTING_ARCH],
                 strcasecmp(typed, "native") == 0 ? "native" : arch);
    }
    free(arch);
    strv_release(&notes);
    return true;
}

bool magic_arch(struct cell *cell, const struct magic_call *call)
{
    struct site site = {0};
    struct target target;
    bool ok = has_one_value_at_most(cell, call) && site_choose(&site, cell, NULL, NULL, &target) &&
              show_or_set_arch(cell, &target, call->words.count ? call->words.items[0] : NULL);

    site_release(&site);
    return ok;
}

static bool describe_site(struct cell *cell)
{
    struct notebook *notebook = cell->notebook;
    struct buf description = BUF_INIT;
    struct site site;

    if (!machine_probe_afresh(&notebook->machine, &notebook->workspace))
        return cell_interrupted(cell);

    const struct machine *machine = site_probe(&site, cell, NULL);
    if (machine && site.launcher.count) {
        buf_adds(&description, "Launcher:  ");
        words_join(&description, &site.launcher);
        buf_adds(&description, "\n           The GPUs and the driver are its node's.\n");
    }
    if (machine) {
        settings_describe_machine(&notebook->settings, machine, &description);
        cell_say(cell, "%s", description.data);
    }
    buf_release(&description);
    site_release(&site);
    return machine != NULL;
}

bool magic_device(struct cell *cell, const struct magic_call *call)
{
    struct target target;
    struct site site;

    if (!has_one_value_at_most(cell, call))
        return false;
    if (!call->words.count)
        return describe_site(cell);

    bool ok = site_choose(&site, cell, NULL, call->words.items[0], &target);
    if (ok)
        xreplace(&cell->notebook->settings.values[SETTING_DEVICE], call->words.items[0]);
    site_release(&site);
    return ok;
}

/* Leaves `line` empty for none. Without `typed`, it is the present one. */
static bool spell_launcher(struct cell *cell, const char *typed, struct buf *line)
{
    struct strv command = STRV_INIT;
    struct error err;
    bool ok = settings_launcher(&cell->notebook->settings, typed, &command, &err);

    words_join(line, &command);
    strv_release(&command);
    return ok || cell_usage_error(cell, "%s", err.message);
}

static bool show_launcher(struct cell *cell)
{
    struct buf line = BUF_INIT;
    bool ok = spell_launcher(cell, NULL, &line);

    if (ok)
        cell_say(cell, "%s", line.length ? line.data : "off: programs run on this machine.");
    buf_release(&line);
    return ok;
}

static bool set_launcher(struct cell *cell, const struct strv *words)
{
    struct notebook *notebook = cell->notebook;
    struct buf typed = BUF_INIT, line = BUF_INIT;

    /* In quotes, as after --launcher, unless that is one path with a blank in it. */
    if (words->count == 1 && !file_is_program(words->items[0]))
        buf_adds(&typed, words->items[0]);
    else
        words_join(&typed, words);

    bool ok = spell_launcher(cell, buf_text(&typed), &line);
    if (ok)
        xreplace(&notebook->settings.values[SETTING_LAUNCHER], line.length ? line.data : "off");
    if (ok && !line.length)
        json_object_clear(notebook->nodes);
    buf_release(&typed);
    buf_release(&line);
    return ok;
}

bool magic_launcher(struct cell *cell, const struct magic_call *call)
{
    return call->words.count ? set_launcher(cell, &call->words) : show_launcher(cell);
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
    struct site site;

    if (!site_choose(&site, cell, NULL, NULL, &target)) {
        site_release(&site);
        return false;
    }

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
    site_release(&site);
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
