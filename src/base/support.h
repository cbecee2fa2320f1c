/* Where the installed tree is. Everything is found relative to the program, so the tree can move.
 */
#ifndef BASE_SUPPORT_H
#define BASE_SUPPORT_H

/* The running program's absolute path. */
const char *support_program(void);

/* The path of `name` in PREFIX/lib/jupyter-cuda. The caller frees it. */
char *support_path(const char *name);

#endif
