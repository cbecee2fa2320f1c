/* Writes the one file that a cell and the remembered definitions make. */
#ifndef SOURCE_COMPOSE_COMPOSE_H
#define SOURCE_COMPOSE_COMPOSE_H

#include "source/cell/steps.h"
#include "source/compose/selection.h"

/* The file name under which the lines that show a result are compiled. */
#define COMPOSE_OUR_FILE "(added by the notebook)"

/* Text of our own. Each is optional. */
struct additions {
    const char *result_helper; /* jc_result.h; without it, a last expression is only evaluated */
    const char *preamble;      /* before the definitions */
    const char *ending;        /* after the statements */
    bool is_for_debugger;
};

/* Every other line of the source maps back to the cell and line where it was written. To be freed.
 */
char *compose(const struct selection *selection, const struct additions *additions);

/* The source of a program that stands alone: its own text, with its line numbers. */
char *compose_as_written(struct cursor code, struct cell_name cell);

#endif
