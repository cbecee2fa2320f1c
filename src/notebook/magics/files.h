/* The magics for files, the current folder and the environment. */
#ifndef NOTEBOOK_MAGICS_FILES_H
#define NOTEBOOK_MAGICS_FILES_H

#include "notebook/magics/magic.h"

magic_function magic_writefile, magic_cd, magic_pwd, magic_env;

/* The words from `first` on as one path, so that spaces need no quotes. The caller frees it. */
char *files_path_of(struct cell *cell, const struct strv *words, size_t first);

/* Saves a cell's body. Source code loses the odd spaces that come with pasting. */
bool files_save(struct cell *cell, const char *path, const char *body, bool append);

/* Says, once a notebook, what /content stands for. */
void files_note_content(struct cell *cell);

#endif
