/* Writes one source from a cell and the remembered definitions that it needs. */
#ifndef SOURCE_COMPOSE_COMPOSE_H
#define SOURCE_COMPOSE_COMPOSE_H

#include "source/compose/composition.h"

/* Every line of the source maps back to the cell and line where it was written. */
void compose(struct composition *composition);
void composition_release(struct composition *composition);

/* The source of a program that stands alone: its own text, with its line numbers. */
char *compose_as_written(struct cursor code, struct cell_name cell);

#endif
