/* Reads a cell from the top: magics and shell lines, one at a time, until code begins. */
#ifndef SOURCE_CELL_STEPS_H
#define SOURCE_CELL_STEPS_H

/* A position in a cell's text, at the start of a line. */
struct cursor {
    const char *at;
    int line; /* counted from 1 */
};

enum step_kind {
    STEP_END,
    STEP_CODE, /* all that is left, from the cursor on */
    STEP_SHELL,
    STEP_LINE_MAGIC,
    STEP_CELL_MAGIC, /* its body is all that is left */
    STEP_HELP,       /* NAME? */
};

struct step {
    enum step_kind kind;
    char *name;      /* a magic's, in lower case and without its percent signs */
    char *arguments; /* the rest of the line: a magic's options, a command, a topic */
    int line;
};

/* Skips blank lines and comments, reads one step, and moves the cursor past it unless it is code.
 */
struct step steps_next(struct cursor *cursor);
void step_release(struct step *step);

/* Moves past every magic and shell line. */
void steps_skip_to_code(struct cursor *cursor);

#endif
