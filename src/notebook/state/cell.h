/* One cell while it runs, and the ways in which the kernel speaks under it. */
#ifndef NOTEBOOK_STATE_CELL_H
#define NOTEBOOK_STATE_CELL_H

#include "frontend/language.h"
#include "notebook/state/relabeler.h"
#include "notebook/state/state.h"
#include "report/layout/view.h"
#include "run/replay.h"

/* What %%capture hides. */
struct muting {
    bool streams[STREAM_COUNT];
    bool displays;
};

/* What %%timeit asks of the steps below it, and what they answer. */
struct timeit_request {
    size_t runs;          /* 0 for as many as there is time for */
    struct replay replay; /* the output of its commands */
    bool ran_program, ran_command;
};

/* Must not move between begin and end. */
struct cell {
    struct output output; /* the client's, with labels put in for cell names */
    struct output *client;
    struct notebook *notebook;
    struct outcome *outcome;
    struct cell_name name;
    const char *id; /* NULL if the client sends none */
    int count;      /* the N of In[N] */
    struct relabeler relabeler;
    struct muting muted;
    struct timeit_request *timeit; /* NULL outside %%timeit */
    int depth;                     /* of magics that are running */
    /* Graders take stderr for a failure and a result for a mark, so a test has neither. */
    bool is_test;
    bool stderr_line_open;
    bool may_run_python; /* not for a cell that comes from Python */
};

/* Fails the outcome if the bytes cannot be a cell's text. */
bool cell_is_readable(const char *code, size_t size, struct outcome *outcome);

/* `text` is the execution's code with its line ends unified. */
void cell_begin(struct cell *cell, struct notebook *notebook, const struct execution *execution,
                const char *text, const char *label, struct outcome *outcome);
/* Puts the labels into the outcome. */
void cell_end(struct cell *cell);
/* Once no cell is running. */
void cell_drop_old_labels(struct notebook *notebook);

/* Whole lines on stderr. */
void cell_warn(struct cell *cell, const char *text);
/* The same for likely bugs, each after "Warning: ". */
void cell_warn_of(struct cell *cell, const struct strv *warnings);
/* A display, for something that the user should know although nothing is wrong. */
void cell_note(struct cell *cell, const char *format, ...) PRINTF_LIKE(2);
void cell_notes(struct cell *cell, const struct strv *notes);
/* A display, for an answer or for plain news. */
void cell_say(struct cell *cell, const char *format, ...) PRINTF_LIKE(2);

/* Displays the view, and releases it. */
void cell_show(struct cell *cell, struct view *view);

/* Each of these returns false. */
bool cell_usage_error(struct cell *cell, const char *format, ...) PRINTF_LIKE(2);
bool cell_interrupted(struct cell *cell);

/* Shows the failure, and lets the cell succeed. */
void cell_show_and_forgive(struct cell *cell);

/* Fails the cell if the probe is interrupted. */
bool cell_probe_machine(struct cell *cell);

#endif
