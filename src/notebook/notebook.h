/* The engine behind the kernel and the terminal: a notebook's state, and what its cells mean. */
#ifndef NOTEBOOK_NOTEBOOK_H
#define NOTEBOOK_NOTEBOOK_H

#include "base/error.h"
#include "base/loop.h"
#include "frontend/language.h"
#include "frontend/peer.h"

struct notebook;

/* The notebook's folder is the current one, and %cd and %env change the process's own. */
struct notebook *notebook_new(struct loop *loop, struct error *err);
void notebook_free(struct notebook *notebook);

/* Python cells run in a kernel that `open_peer` connects to. */
struct language notebook_language(struct notebook *notebook, peer_opener *open_peer);

/* Runs a file as a cell, as `words` say: [options of %%cu] FILE [-- arguments]. */
void notebook_run_file(struct notebook *notebook, const struct strv *words, struct output *output,
                       struct outcome *outcome);
/* The same for text that is in no file. Messages call it `label`. */
void notebook_run_text(struct notebook *notebook, const char *label, const struct buf *text,
                       const char *option_line, struct output *output, struct outcome *outcome);

/* Appends what %device shows. Returns the number of problems found. */
int notebook_describe_machine(struct notebook *notebook, struct buf *out);

#endif
