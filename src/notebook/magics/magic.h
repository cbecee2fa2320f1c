/* What a magic is, and the one table of them, which dispatch, help and completion all read. */
#ifndef NOTEBOOK_MAGICS_MAGIC_H
#define NOTEBOOK_MAGICS_MAGIC_H

#include "notebook/state/cell.h"
#include "notebook/state/options.h"
#include "source/cell/steps.h"

struct magic_call {
    const struct magic *magic;
    const char *line;        /* what follows the name */
    struct strv words;       /* the same, split; empty for a magic that takes its line raw */
    struct cursor body;      /* of a cell magic */
    struct options *options; /* those of an enclosing %%cu or of the command line; or NULL */
};

/* Returns whether the cell goes on. */
typedef bool magic_function(struct cell *cell, const struct magic_call *call);

enum magic_arguments {
    ARGUMENTS_OTHER,
    ARGUMENTS_OPTIONS, /* those of options.h */
    ARGUMENTS_ARCH,
    ARGUMENTS_FLAGS,
    ARGUMENTS_FILE,
    ARGUMENTS_FOLDER,
    ARGUMENTS_DEFINITIONS,
    ARGUMENTS_TOPIC,
};

/* What stands below a cell magic's line. */
enum magic_body { BODY_CODE, BODY_SHELL, BODY_FILE, BODY_OTHER };

struct magic {
    const char *name; /* with its percent signs */
    const char *usage;
    const char *summary;
    magic_function *run;
    enum magic_arguments arguments;
    enum magic_body body;
    enum options_dialect dialect;
    const char *choices; /* space-separated words to complete; or NULL */
    bool raw;            /* its line is not split into words */
};

extern const struct magic magic_table[];
extern const size_t magic_count;

/* `name` has its percent signs. */
const struct magic *magic_find(const char *name);

/* The magic that a step calls, or NULL. */
const struct magic *magic_of_step(const struct step *step);

/* What the text at `at` in a cell is: never BODY_FILE, for a file's name tells what it holds. */
enum magic_body magic_body_at(const char *code, const char *at);

/* The name that a step calls, with its percent signs. The caller frees it. */
char *magic_name_of_step(const struct step *step);

#endif
