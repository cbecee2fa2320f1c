/* The engine behind the kernel and the terminal: a notebook's state, and what its cells mean. */
#ifndef NOTEBOOK_NOTEBOOK_H
#define NOTEBOOK_NOTEBOOK_H

#include "base/error.h"
#include "base/loop.h"
#include "frontend/language.h"

struct notebook;

/* The notebook's folder is the current one, and %cd and %env change the process's own. */
struct notebook *notebook_new(struct loop *loop, struct error *err);
void notebook_free(struct notebook *notebook);

struct language notebook_language(struct notebook *notebook);

/* Runs a file as a cell, as `words` say: [options of %%cu] FILE [-- arguments]. */
void notebook_run_file(struct notebook *notebook, const struct strv *words, struct output *output,
                       struct outcome *outcome);

/* A kernel runs `jupyter-cuda PREBUILD_COMMAND FILE asked|none` to have a queued cell built. */
#define PREBUILD_COMMAND "build-queued-cell"
bool prebuild_cell(struct notebook *notebook, const char *cell_text, bool input_is_asked);

/* What these commands do in the notebook's shell. Each returns the exit status. */
int notebook_act_as_nvcc(struct notebook *notebook, const struct strv *words);
int notebook_act_as_nvprof(struct notebook *notebook, const struct strv *words);
int notebook_act_as_nvidia_smi(struct notebook *notebook, const struct strv *words);

/* Appends what %device shows. Returns the number of problems found. */
int notebook_describe_machine(struct notebook *notebook, struct buf *out);

#endif
