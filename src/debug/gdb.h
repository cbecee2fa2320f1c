/* A gdb or cuda-gdb that is attached to one process. Knows nothing of cells or of CUDA. */
#ifndef DEBUG_GDB_H
#define DEBUG_GDB_H

#include "base/error.h"
#include "base/json.h"
#include "base/loop.h"

#include <sys/types.h>

struct gdb;

/* Waits until the process is stopped under it. NULL, with gdb's own words, if it cannot be. */
struct gdb *gdb_attach(struct loop *loop, const char *program, pid_t process, struct error *err);
/* Kills it without detaching, and without waiting. Accepts NULL. */
void gdb_free(struct gdb *gdb);

/*
 * These three wait for the result of a command, which is NULL if it failed, and lasts until the
 * next command. The second quotes its last argument; the third gives the value of an expression.
 */
json_t *gdb_ask(struct gdb *gdb, const char *format, ...) PRINTF_LIKE(2);
json_t *gdb_ask_about(struct gdb *gdb, const char *command, const char *format, ...) PRINTF_LIKE(3);
const char *gdb_evaluate(struct gdb *gdb, const char *format, ...) PRINTF_LIKE(2);
/* What the last command has written to the console. */
const char *gdb_console(const struct gdb *gdb);
/* Why the last command failed. */
const char *gdb_error(const struct gdb *gdb);

bool gdb_has_stop(const struct gdb *gdb);
/* Hands over the oldest *stopped record that has not been taken, or NULL. */
json_t *gdb_take_stop(struct gdb *gdb);
/* The same, after waiting for one. */
json_t *gdb_await_stop(struct gdb *gdb);

/* Whether it has ended, or has been given up for not answering. */
bool gdb_is_gone(const struct gdb *gdb);

#endif
