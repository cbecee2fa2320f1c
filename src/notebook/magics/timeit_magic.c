/* Leaves a cell's program to the mode of --timeit. A cell with only commands is repeated here. */
#include "notebook/magics/timeit_magic.h"

#include "notebook/magics/dispatch.h"
#include "notebook/modes/timeit.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_RUNS = 1000000 };

static const char BLANKS[] = " \t";

static bool read_count(struct cell *cell, char option, const char **at, long *count)
{
    const char *value = *at + strspn(*at, BLANKS);
    size_t length = strcspn(value, BLANKS);

    *count = strtol(value, NULL, 10);
    *at = value + length;
    if (strspn(value, "0123456789") == length && *count >= (option != 'p') && *count <= MOST_RUNS)
        return true;
    return cell_usage_error(cell, "-%c takes a whole number from 1 to %d, not \"%.*s\".", option,
                            MOST_RUNS, length < 100 ? (int)length : 100, value);
}

/* options = { "-" { "q" | "o" | "t" | "c" } [ ( "n" | "r" | "p" ) { blank } number ] } */
static bool read_options(struct cell *cell, const char **at, size_t *runs)
{
    long loops = 0, rounds = 0, unused;

    for (; **at == '-'; *at += strspn(*at, BLANKS)) {
        const char *word = (*at)++;

        do {
            char option = **at;

            if (!option || !strchr("nrpqotc", option))
                return cell_usage_error(cell,
                                        "Unknown option %.*s. timeit takes -n N and -r R; options "
                                        "for the build go on a %%%%cu line below it.",
                                        (int)strcspn(word, BLANKS), word);
            ++*at;
            if (strchr("nrp", option) && !read_count(cell, option, at,
                                                     option == 'n'   ? &loops
                                                     : option == 'r' ? &rounds
                                                                     : &unused))
                return false;
            if (!strchr("nr", option))
                cell_note(cell, "timeit's -%c has no effect in this kernel.", option);
        } while (**at && !strchr(BLANKS, **at));
    }
    *runs = loops && rounds ? (size_t)loops * (size_t)rounds : (size_t)(loops + rounds);
    return *runs <= MOST_RUNS ||
           cell_usage_error(cell, "-n times -r is more than %d runs.", MOST_RUNS);
}

/* All of them together, since one command may prepare for the next. */
static void repeat_commands(struct cell *cell, struct cursor text, struct options *options)
{
    struct muting before = cell->muted;
    struct timing timing = {0};
    struct view view = {0};
    double first_start = loop_now();

    cell->muted = (struct muting){.streams = {true, true}, .displays = true};
    while (timeit_wants_another(cell, timing.wall.count, loop_now() - first_start)) {
        double start = loop_now();

        replay_rewind(&cell->timeit->replay);
        if (!dispatch_steps(cell, text, options))
            break;
        timing_add_run(&timing, &(struct profile){0}, loop_now() - start);
    }
    cell->muted = before;
    timeit_explain_failure(cell, timing.wall.count + 1);
    if (timing.wall.count) {
        timing_report_commands(&timing, &view);
        cell_show(cell, &view);
    }
    timing_release(&timing);
}

static bool run_timed(struct cell *cell, size_t runs, struct cursor text, struct options *options)
{
    struct timeit_request request = {.runs = runs};

    if (cell->timeit)
        return cell_usage_error(cell, "One timeit cannot stand inside another.");
    replay_record(&request.replay, &cell->output);
    cell->timeit = &request;

    bool ok = dispatch_steps(cell, text, options);
    if (ok && !request.ran_program && request.ran_command)
        repeat_commands(cell, text, options);
    else if (ok && !request.ran_program)
        cell_note(cell, "nothing was timed, because no program or command was run.");
    cell->timeit = NULL;
    replay_release(&request.replay);
    return ok && !cell->outcome->failure;
}

bool magic_timeit(struct cell *cell, const struct magic_call *call)
{
    const char *rest = call->line;
    size_t runs = 0;

    if (!read_options(cell, &rest, &runs))
        return false;
    if (*rest && *rest != '#')
        return cell_usage_error(cell, "%%%%timeit takes only -n N and -r R on its line; put the "
                                      "code below it.");
    return run_timed(cell, runs, call->body, call->options);
}

bool magic_timeit_line(struct cell *cell, const struct magic_call *call)
{
    const char *rest = call->line;
    size_t runs = 0;

    if (!read_options(cell, &rest, &runs))
        return false;
    if (*rest)
        return run_timed(cell, runs, (struct cursor){rest, call->body.line - 1}, call->options);
    cell_note(cell, "%%timeit times what stands on its own line. %%%%timeit times the whole cell.");
    return true;
}
