/* Writes the one file that a cell and the remembered definitions make. */
#ifndef SOURCE_COMPOSE_COMPOSE_H
#define SOURCE_COMPOSE_COMPOSE_H

#include "source/cell/steps.h"
#include "source/compose/selection.h"

/* The file name under which the lines that show a result are compiled. */
#define COMPOSE_OUR_FILE "(added by the notebook)"

/*
 * Every other line of the source maps back to the cell and line where it was written. Without the
 * `result_helper`, the text of jc_result.h, a last expression is only evaluated. To be freed.
 */
char *compose(const struct selection *selection, const char *result_helper);

/* The source of a program that stands alone: its own text, with its line numbers. */
char *compose_as_written(struct cursor code, struct cell_name cell);

#endif
