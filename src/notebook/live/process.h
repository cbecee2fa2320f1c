/* Starts, asks and ends the process of a live notebook. */
#ifndef NOTEBOOK_LIVE_PROCESS_H
#define NOTEBOOK_LIVE_PROCESS_H

#include "notebook/execute/cell_build.h"
#include "notebook/state/live.h"

/* Fails the cell if the variables are on another device than the build's. */
bool process_suits(struct cell_build *build);

/* Starts it unless it is there. With `is_needed`, a failure fails the cell. */
bool process_open(struct cell_build *build, bool is_needed);

/* The executable of such a process, to be freed; or NULL. `is_needed` is as above. */
char *process_link_program(struct cell_build *build, bool is_needed);

/* Appends the words that say how a module of that build is to run. */
void process_add_settings(const struct cell_build *build, struct strv *words);

/* The name for want of which a module was refused, to be freed; or NULL. */
char *process_missing_name(struct cell *cell, const char *refusal);

/* Appends the words that name the variables that are to be looked after. */
void process_add_current(const struct live *live, struct strv *words);

/* Appends the word that has the task "destroy" run its destructor, if it has one. */
void process_add_destruction(const struct variable *variable, struct strv *words);

/*
 * Has it do a task of its own, and takes over the words that go with that. Shows any output, and a
 * failure as a warning. Returns a new array of its news.
 */
json_t *process_do(struct cell *cell, const char *task, struct strv *words);

/* Runs the destructors of all variables, newest first, and frees all that the process holds. */
void process_end(struct cell *cell);

#endif
