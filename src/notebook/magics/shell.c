/* Runs a cell's text in a shell or another interpreter. */
#include "notebook/magics/shell.h"

#include "base/files.h"
#include "notebook/execute/judge.h"
#include "notebook/magics/files.h"
#include "notebook/magics/shell_tools.h"
#include "notebook/modes/profile.h"
#include "notebook/python/guest.h"
#include "notebook/shims/environment.h"
#include "run/process_runner.h"
#include "source/cell/plugin_install.h"
#include "source/cell/shell_script.h"
#include "source/cell/words.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct script {
    const char *text;
    struct strv *argv; /* the interpreter */
    const struct strv *arguments;
    bool is_line; /* a ! line: given with -c */
    bool status_is_a_note;
};

/* As a file, so that stdin stays the script's; with blank lines, so that its lines are the cell's.
 */
static bool write_script(struct cell *cell, const struct script *script, const char *folder)
{
    char *path = path_join(folder, cell->name.text);
    bool ok = file_write(path, script->text, strlen(script->text)) ||
              cell_usage_error(cell, "Cannot write to the temporary folder: %s.", strerror(errno));

    strv_push(script->argv, path);
    strv_extend(script->argv, script->arguments);
    xreplace(&cell->relabeler.script, path);
    free(path);
    return ok;
}

static void run_command(struct cell *cell, const struct script *script, const char *folder)
{
    struct runner *runner = process_runner_new(cell->notebook->workspace.loop);
    struct run_plan plan = {.folder = folder, .output = &cell->output, .terminal = true};
    struct ending ending;

    if (cell->timeit) {
        cell->timeit->ran_command = true;
        plan.output = &cell->timeit->replay.output;
    }
    strv_extend(&plan.argv, script->argv);
    shim_environment_add(cell->notebook, &plan.env);
    runner->run(runner, &plan, &ending);
    runner->close(runner);
    judge_ending(cell, &(struct verdict_rules){.status_is_a_note = script->status_is_a_note},
                 &ending);
    if (ending.kind != ENDING_INTERRUPTED)
        profile_show_nvprof(cell, &ending.log);
    if (ending.left_others_running && strchr(script->text, '&'))
        cell_note(cell,
                  "what was started in the background has been stopped: nothing outlives its ! "
                  "line or script. Add \"wait\" to let it finish, or start it in a terminal.");
    event_log_release(&ending.log);
    run_plan_release(&plan);
}

static bool run_script(struct cell *cell, const struct script *script)
{
    struct error err;
    char *folder = scratch_subfolder(cell->notebook->scratch.path, &err);

    if (!folder)
        return cell_usage_error(cell, "%s", err.message);
    if (script->is_line)
        strv_push_all(script->argv, "-c", script->text, NULL);
    if (script->is_line || write_script(cell, script, folder))
        run_command(cell, script, folder);
    xreplace(&cell->relabeler.script, NULL);
    folder_remove(folder);
    free(folder);
    return !cell->outcome->failure;
}

static bool run_in_shell(struct cell *cell, const char *shell, struct script script)
{
    char *rest = plugin_install_remove(script.text);

    if (rest) {
        cell_say(
            cell,
            "Skipped installing the nvcc4jupyter plugin: this kernel has its magics built in.");
        script.text = rest;
    }

    char *redirected = file_exists("/content")
                           ? NULL
                           : shell_script_redirect_content(script.text, CONTENT_VARIABLE);
    char *found = path_find_program(shell);
    struct strv argv = STRV_INIT;

    if (redirected) {
        files_note_content(cell);
        script.text = redirected;
    }
    strv_push(&argv, found ? shell : "/bin/sh");
    script.argv = &argv;

    bool ok = run_script(cell, &script);
    /* A script that sets its own PATH may well have found the tool. */
    if ((ok || cell->outcome->failure == FAILURE_EXIT_STATUS) && !strstr(script.text, "PATH="))
        shell_tools_explain_missing(cell, script.text);
    strv_release(&argv);
    free(found);
    free(redirected);
    free(rest);
    return ok;
}

bool shell_run_line(struct cell *cell, const char *line)
{
    if (shell_script_endanger_cuda(line)) {
        cell_note(cell,
                  "not run, because it would remove or replace this machine's CUDA or driver "
                  "packages: !%s\nNothing needs installing for this kernel. If you mean it, "
                  "%%%%bash runs anything.",
                  line);
        return true;
    }

    char *command = shell_tools_with_our_nvcc(cell, line);
    bool ok = run_in_shell(
        cell, "bash", (struct script){.text = command, .is_line = true, .status_is_a_note = true});
    free(command);
    return ok;
}

/* The caller frees it. */
static char *body_at_its_lines(const struct magic_call *call)
{
    struct buf text = BUF_INIT;

    for (int line = 1; line < call->body.line; line++)
        buf_addc(&text, '\n');
    buf_addf(&text, "%s\n", call->body.at);
    return buf_detach(&text);
}

static bool run_body_in_shell(struct cell *cell, const struct magic_call *call, const char *shell)
{
    char *text = body_at_its_lines(call);
    struct strv arguments = STRV_INIT;

    /* IPython's way to pass arguments is -s, which asks bash to read the script from stdin. */
    for (size_t i = 0; i < call->words.count; i++)
        if (i || !text_equal(call->words.items[i], "-s"))
            strv_push(&arguments, call->words.items[i]);

    bool ok = run_in_shell(cell, shell, (struct script){.text = text, .arguments = &arguments});
    strv_release(&arguments);
    free(text);
    return ok;
}

bool magic_bash(struct cell *cell, const struct magic_call *call)
{
    return run_body_in_shell(cell, call, text_equal(call->magic->name, "%%sh") ? "sh" : "bash");
}

bool magic_python(struct cell *cell, const struct magic_call *call)
{
    /* Run so, a script finds modules in the notebook's folder rather than in ours. */
    static const char LAUNCHER[] =
        "import sys, traceback; sys.argv.pop(0); "
        "sys.excepthook = lambda kind, error, frames, show=traceback.print_exception: "
        "show(kind, error, frames and frames.tb_next); del traceback; "
        "exec(compile(open(sys.argv[0], 'rb').read(), sys.argv[0], 'exec'))";
    char *text = body_at_its_lines(call);
    struct strv argv = STRV_INIT;

    strv_take(&argv, guest_find_python());
    strv_push_all(&argv, "-c", LAUNCHER, NULL);

    bool ok = run_script(cell, &(struct script){.text = text, &argv, &call->words});
    if ((strstr(text, "matplotlib") || strstr(text, "seaborn") || strstr(text, ".plot(")) &&
        (strstr(text, ".show(") || !strstr(text, "savefig")))
        cell_note(cell,
                  "%%%%python is a process of its own, and cannot show a plot. Start the cell "
                  "with %%%%py instead.");
    strv_release(&argv);
    free(text);
    return ok;
}

/* As in IPython, an interpreter that we do not know reads the cell from its stdin. */
static bool run_interpreter(struct cell *cell, const struct strv *command, const char *body,
                            bool status_is_a_note)
{
    struct strv argv = STRV_INIT;
    char *found = path_find_program(command->items[0]);

    if (!found)
        return cell_usage_error(cell, "There is no program %.200s on PATH.", command->items[0]);
    free(found);

    char *text = xasprintf("%s\n", body);

    strv_push_all(&argv, "/bin/sh", "-c", "exec \"$@\" <\"$0\"", NULL);

    bool ok = run_script(cell, &(struct script){text, &argv, command, false, status_is_a_note});
    free(text);
    strv_release(&argv);
    return ok;
}

bool magic_script(struct cell *cell, const struct magic_call *call)
{
    static const char FORGIVE[] = "--no-raise-error";
    struct magic_call bare = {.magic = call->magic, .body = call->body};
    struct strv command = STRV_INIT;
    bool ok;

    for (size_t i = 0; i < call->words.count; i++)
        if (!text_equal(call->words.items[i], FORGIVE))
            strv_push(&command, call->words.items[i]);

    const char *alone = call->words.count == 1 ? call->words.items[0] : "";
    if (!command.count || command.items[0][0] == '-')
        ok = cell_usage_error(
            cell, "Name the program first: %s %s. Of IPython's options, only %s works here.",
            call->magic->name, call->magic->usage, FORGIVE);
    else if (text_is_among(alone, "bash sh"))
        ok = run_body_in_shell(cell, &bare, alone);
    else if (text_is_among(alone, "python python3"))
        ok = magic_python(cell, &bare);
    else
        ok = run_interpreter(cell, &command, call->body.at, command.count < call->words.count);
    strv_release(&command);
    return ok;
}

static bool run_with_arguments(struct cell *cell, struct buf *command, const char *arguments)
{
    buf_addf(command, " %s", arguments);

    bool ok = shell_run_line(cell, command->data);
    buf_release(command);
    return ok;
}

bool magic_pip(struct cell *cell, const struct magic_call *call)
{
    struct buf command = BUF_INIT;
    char *python = guest_find_python();

    words_quote(&command, python);
    buf_adds(&command, " -m pip");
    free(python);
    return run_with_arguments(cell, &command, call->line);
}

bool magic_command(struct cell *cell, const struct magic_call *call)
{
    struct buf command = BUF_INIT;

    buf_adds(&command, call->magic->name + 1);
    return run_with_arguments(cell, &command, call->line);
}
