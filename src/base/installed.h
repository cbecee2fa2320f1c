/* Where the installed tree is. Everything is found relative to the program, so the tree can move.
 */
#ifndef BASE_INSTALLED_H
#define BASE_INSTALLED_H

/* The running program's absolute path. */
const char *installed_program(void);

/* The path of `name` in PREFIX/lib/jupyter-cuda. The caller frees it. */
char *installed_path(const char *name);
/* That file's text, which is empty if it is missing. The caller frees it. */
char *installed_text(const char *name);

#endif
