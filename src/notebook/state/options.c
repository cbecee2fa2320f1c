/* The options of %%cu and its relatives. What is not in the table is taken for nvcc's. */
#include "notebook/state/options.h"

#include "base/files.h"
#include "device/target.h"
#include "source/cell/characters.h"
#include "source/cell/words.h"
#include "toolchain/flag_check.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define PROFILERS "ncu nsys"
#define SWITCH(member) .switch_offset = offsetof(struct options, member)
#define CHECK_TOOLS "memcheck racecheck initcheck synccheck"

static const char NOT_A_PROGRAM[] = "o odir c dc dw dlink lib shared run cuda cubin fatbin ptx "
                                    "optix-ir ltoir E r M MM dryrun clean h V code-ls arch-ls";

static bool set_arch(struct options *options, const char *value, struct error *err)
{
    (void)err;
    flags_add(&options->flags, "arch", value);
    return true;
}

static bool set_device(struct options *options, const char *value, struct error *err)
{
    struct device_request device;

    xreplace(&options->device, value);
    return device_request_parse(value, &device, err);
}

static bool set_launcher(struct options *options, const char *value, struct error *err)
{
    (void)err;
    xreplace(&options->launcher, value);
    return true;
}

static bool set_timeout(struct options *options, const char *value, struct error *err)
{
    char *rest;

    options->timeout = strtod(value, &rest);
    if ((*rest && !text_equal(rest, "s")) || !(options->timeout > 0) || isinf(options->timeout))
        return error_set(err, "--timeout takes a number of seconds above 0, not %.100s.", value);
    return true;
}

static bool is_one_of(const char *value, const char *choices, const char *option, struct error *err)
{
    struct strv valid = STRV_INIT;
    struct nearest nearest = {.typed = value};

    strv_split(&valid, choices, " ");
    for (size_t i = 0; i < valid.count; i++)
        nearest_offer(&nearest, valid.items[i]);

    bool ok = strv_contains(&valid, value) ||
              error_set(err, "%s does not take %.100s.%s It takes one of: %s.", option, value,
                        nearest_hint(&nearest), choices);
    strv_release(&valid);
    return ok;
}

static bool set_check(struct options *options, const char *value, struct error *err)
{
    options->checks = CHECKS_ALL;
    xreplace(&options->check_tool, value);
    return !value || is_one_of(value, CHECK_TOOLS, "--check", err);
}

static bool set_no_check(struct options *options, const char *value, struct error *err)
{
    (void)value, (void)err;
    options->checks = CHECKS_OFF;
    xreplace(&options->check_tool, NULL);
    return true;
}

static bool add_compiler_arguments(struct options *options, const char *value, struct error *err)
{
    struct strv words = STRV_INIT;
    bool ok = words_split(value, &words, err) && flags_parse(&options->flags, &words, err);

    strv_release(&words);
    return ok;
}

static bool is_truth_value(const char *value)
{
    return strcasecmp(value, "true") == 0 || strcasecmp(value, "false") == 0;
}

static bool set_also_run(struct options *options, const char *value, struct error *err)
{
    options->also_run = strcasecmp(value, "true") == 0;
    return is_truth_value(value) ||
           error_set(err, "--compile takes true or false, not %.100s.", value);
}

/* The old plugin's -c was short for --compile, and the new one's is for --compiler-args. */
static bool set_either_c(struct options *options, const char *value, struct error *err)
{
    return (is_truth_value(value) ? set_also_run : add_compiler_arguments)(options, value, err);
}

static bool set_name(struct options *options, const char *value, struct error *err)
{
    (void)err;
    xreplace(&options->name, value);
    return true;
}

static bool set_group(struct options *options, const char *value, struct error *err)
{
    (void)err;
    xreplace(&options->group, value);
    return true;
}

static bool ignore(struct options *options, const char *value, struct error *err)
{
    (void)options, (void)value, (void)err;
    return true;
}

static bool set_profiler(struct options *options, const char *value, struct error *err)
{
    options->profile = true;
    xreplace(&options->profiler, value);
    return is_one_of(value, PROFILERS, "--profiler", err);
}

static bool set_profiler_arguments(struct options *options, const char *value, struct error *err)
{
    strv_release(&options->profiler_arguments);
    return words_split(value, &options->profiler_arguments, err);
}

static bool add_sweep(struct options *options, const char *value, struct error *err)
{
    return grid_add_axis(&options->sweep, value, err);
}

/* index = [ "(" ] number [ "," number [ "," number ] ] [ ")" ] */
static bool read_index(const char *value, const char *option, unsigned index[3], struct error *err)
{
    char *rest = (char *)value + (*value == '(');
    bool ok = true;

    memset(index, 0, 3 * sizeof *index);
    for (int axis = 0; ok && axis < 3 && (!axis || *rest == ','); axis++) {
        rest += strspn(rest + (axis > 0), " ") + (axis > 0);
        ok = isdigit((unsigned char)*rest);

        unsigned long long number = strtoull(rest, &rest, 10);
        ok = ok && number <= INT_MAX;
        index[axis] = (unsigned)number;
    }
    return (ok && text_equal(rest, *value == '(' ? ")" : "")) ||
           error_set(err, "%s takes an index such as 37 or 5,2,0, not %.100s.", option, value);
}

static bool set_thread(struct options *options, const char *value, struct error *err)
{
    options->chooses_thread = true;
    return read_index(value, "--thread", options->debugged.thread, err);
}

static bool set_block(struct options *options, const char *value, struct error *err)
{
    options->chooses_thread = true;
    return read_index(value, "--block", options->debugged.block, err);
}

const struct option_entry option_table[] = {
    {"-arch", "--arch", "ARCH", "the target, such as sm_90, compute_80 or native",
     .apply = set_arch},
    {"--device", NULL, "DEVICE", "where it runs: auto, gpu, gpu:N or cpu", .apply = set_device,
     .choices = "auto gpu gpu:0 cpu"},
    {"--launcher", NULL, "\"COMMAND\"", "start the program through srun, mpirun or the like",
     .apply = set_launcher, .choices = "off"},
    {"--compile-only", NULL, NULL, "build, and do not run", SWITCH(compile_only)},
    {"--timeout", NULL, "SECONDS", "stop the program after this long", .apply = set_timeout},
    {"--expect-error", NULL, NULL, "show the failure and succeed; fail if there is none",
     SWITCH(expect_error)},
    {"--test", NULL, NULL, "a grading cell: checked, and apart from the notebook's settings",
     SWITCH(is_test)},
    {"--check", NULL, "[=TOOL]", "look for overruns, races, missing waits and unwritten memory",
     .apply = set_check, .choices = CHECK_TOOLS},
    {"--no-check", NULL, NULL, "on the CPU device, run unchecked, at full speed",
     .apply = set_no_check},
    {"--compiler-args", "-c", "\"FLAGS\"", "nvcc flags as one word, as nvcc4jupyter takes them",
     .apply = set_either_c},
    {"--name", "-n", "FILE", "the file to save the cell as", .apply = set_name,
     .dialects = OPTIONS_CUDA | OPTIONS_GROUP | OPTIONS_CPP},
    {"--compile", NULL, "true|false", "whether to build and run the saved file too",
     .apply = set_also_run, .dialects = OPTIONS_CUDA, .choices = "true false"},
    {"--group", "-g", "GROUP", "the group", .apply = set_group, .dialects = OPTIONS_GROUP},
    {"--style", "-s", "STYLE", "accepted and ignored: the editor does the highlighting",
     .apply = ignore, .dialects = OPTIONS_CPP},
    {"--profile", "-p", NULL, "show the kernels and copies that ran", SWITCH(profile)},
    {"--timeit", "-t", NULL, "run repeatedly, and show each kernel's time", SWITCH(timeit)},
    {"--hotspots", NULL, NULL, "show the cost of each line of the kernels", SWITCH(hotspots)},
    {"--sweep", NULL, "NAME=A,B,C", "build and time the cell with each value of a macro",
     .apply = add_sweep},
    {"--thread", NULL, "X[,Y[,Z]]", "the thread that the debugger stops in; the first by default",
     .apply = set_thread},
    {"--block", NULL, "X[,Y[,Z]]", "the block of that thread", .apply = set_block},
    {"--profiler", "-l", "TOOL", "run under NVIDIA's ncu or nsys", .apply = set_profiler,
     .choices = PROFILERS},
    {"--profiler-args", "-a", "ARGUMENTS", "pass these to ncu or nsys",
     .apply = set_profiler_arguments},
    {"--ptx", NULL, NULL, "show the kernels' PTX under their source lines", SWITCH(ptx)},
    {"--sass", NULL, NULL, "show the kernels' machine code likewise", SWITCH(sass)},
    {"--resources", NULL, NULL, "show registers, spills, shared memory and occupancy",
     SWITCH(resources)},
};
const size_t option_count = COUNT_OF(option_table);

static const struct option_entry *entry_of(const char *word, enum options_dialect dialect)
{
    size_t length = strcspn(word, "=");

    for (const struct option_entry *entry = option_table; entry < option_table + option_count;
         entry++)
        if ((!entry->dialects || entry->dialects & dialect) &&
            (text_among(word, length, entry->name) ||
             (entry->alias && text_among(word, length, entry->alias))))
            return entry;
    return NULL;
}

/* People put a blank after a comma, and several macros after one --sweep. */
static bool parse_sweep(struct options *options, const char *value, const struct strv *words,
                        size_t *index, struct error *err)
{
    struct buf axis = BUF_INIT;
    bool ok = true;

    buf_adds(&axis, value);
    for (const char *next; ok && (next = words->items[*index]); ++*index) {
        if (grid_starts_axis(next)) {
            ok = add_sweep(options, buf_text(&axis), err);
            buf_truncate(&axis, 0);
        } else if (text_starts(next, "--") ||
                   (!text_ends(buf_text(&axis), ",") && next[0] != ',')) {
            break;
        }
        buf_adds(&axis, next);
    }
    ok = ok && add_sweep(options, buf_text(&axis), err);
    buf_release(&axis);
    return ok;
}

/* The value is the next word even if that starts with a dash. An optional one needs its = sign. */
static bool parse_own(struct options *options, const struct option_entry *entry,
                      const struct strv *words, size_t *index, struct error *err)
{
    const char *word = words->items[(*index)++], *equals = strchr(word, '=');
    const char *value = equals ? equals + 1 : NULL;
    bool required = entry->value && entry->value[0] != '[';

    if (value && !entry->value)
        return error_set(err, "%s takes no value.", entry->name);
    if (required && !value && *index < words->count)
        value = words->items[(*index)++];
    if (required && (!value || (equals && !*value)))
        return error_set(err, "%s needs a value: %s %s", word, entry->name, entry->value);
    if (entry->apply == add_sweep)
        return parse_sweep(options, value, words, index, err);
    if (entry->apply)
        return entry->apply(options, value, err);
    *(bool *)((char *)options + entry->switch_offset) = true;
    return true;
}

/* Before anything but a profiler's name, -l is nvcc's flag for a library. */
static bool names_library(const struct strv *words, size_t index)
{
    const char *word = words->items[index];
    const char *value = text_equal(word, "-l") ? words->items[index + 1] : text_after(word, "-l=");

    return text_starts(word, "-l") && !(value && text_is_among(value, PROFILERS));
}

static bool was_quoted(const char *line, const char *word)
{
    size_t length = strlen(word);

    if (!length || strchr(word, ' '))
        return true;
    for (const char *at = line; at && (at = strpbrk(at, "\"'")); at++)
        if (text_starts(at + 1, word) && at[1 + length] == *at)
            return true;
    return false;
}

/* On %%cu, as in the plugin that first had it, -a takes all that follows up to a --. */
static bool takes_rest_of_line(const struct options *options, const struct option_entry *entry,
                               const struct strv *words, size_t index)
{
    return entry->apply == set_profiler_arguments && !strchr(words->items[index], '=') &&
           index + 1 < words->count && !was_quoted(options->line, words->items[index + 1]);
}

static void take_rest_of_line(struct options *options, const struct strv *words, size_t *index)
{
    strv_release(&options->profiler_arguments);
    while (++*index < words->count && !text_equal(words->items[*index], "--"))
        strv_push(&options->profiler_arguments, words->items[*index]);
}

bool options_parse(struct options *options, const struct strv *words, enum options_dialect dialect,
                   struct error *err)
{
    size_t index = 0;
    bool ok = true;

    while (ok && index < words->count && !text_equal(words->items[index], "--")) {
        const struct option_entry *entry = entry_of(words->items[index], dialect);

        if (!entry || names_library(words, index))
            ok = flags_parse_one(&options->flags, words, &index, err);
        else if (dialect == OPTIONS_CU && takes_rest_of_line(options, entry, words, index))
            take_rest_of_line(options, words, &index);
        else
            ok = parse_own(options, entry, words, &index, err);
    }
    while (ok && ++index < words->count)
        strv_push(&options->arguments, words->items[index]);
    options->line = NULL;
    return ok;
}

bool options_parse_line(struct options *options, const char *line, enum options_dialect dialect,
                        struct error *err)
{
    struct strv words = STRV_INIT;
    bool ok = words_split(line, &words, err) && options_parse(options, &words, dialect, err);

    strv_release(&words);
    return ok;
}

static bool refuse_input(const char *word, struct error *err)
{
    struct buf lookalike = BUF_INIT;

    if (characters_name_lookalike(word, strlen(word), &lookalike))
        error_set(err, "In %.200s, %s", word, lookalike.data);
    else
        error_set(err,
                  "%.200s is neither an option nor a file. An arch goes after -arch=, and the "
                  "program's arguments after --.",
                  word);
    buf_release(&lookalike);
    return false;
}

static bool knows_flags(const struct machine *machine, const struct flags *flags, struct error *err)
{
    struct strv spellings = STRV_INIT;

    options_list_spellings(OPTIONS_CU, &spellings);
    bool ok = flag_check(&machine->toolkit, flags, &spellings, err);
    strv_release(&spellings);
    return ok;
}

bool options_flag_suits_cell(const struct flag *flag, struct error *err)
{
    if (flag->kind == FLAG_INPUT && !file_exists(flag->value))
        return refuse_input(flag->value, err);
    if (flag->name && text_is_among(flag->name, NOT_A_PROGRAM))
        return error_set(err,
                         "nvcc's -%s does not apply to a cell, which is built into a "
                         "temporary program. Use --compile-only, or %%%%writefile and !nvcc.",
                         flag->name);
    return true;
}

bool options_check_flags(const struct machine *machine, const struct flags *flags,
                         struct error *err)
{
    bool ok = knows_flags(machine, flags, err);

    for (size_t i = 0; ok && i < flags->count; i++)
        ok = options_flag_suits_cell(&flags->items[i], err);
    return ok;
}

void options_list_spellings(enum options_dialect dialect, struct strv *spellings)
{
    for (size_t i = 0; i < option_count; i++) {
        if (option_table[i].dialects && !(option_table[i].dialects & dialect))
            continue;
        strv_push(spellings, option_table[i].name);
        if (option_table[i].alias)
            strv_push(spellings, option_table[i].alias);
    }
}

void options_release(struct options *options)
{
    flags_release(&options->flags);
    strv_release(&options->arguments);
    free(options->device);
    free(options->launcher);
    free(options->name);
    free(options->group);
    free(options->check_tool);
    free(options->profiler);
    strv_release(&options->profiler_arguments);
    grid_release(&options->sweep);
    *options = (struct options){0};
}
