/* Lines up the remembered items and a cell's own as one file would have them. */
#ifndef SOURCE_COMPOSE_ORDER_H
#define SOURCE_COMPOSE_ORDER_H

#include "source/compose/lineup.h"

/*
 * A new form stands where the old one did. Whatever it needs from further down is brought up before
 * it, so that the code that uses it keeps all that it had.
 */
void order_arrange(struct lineup *lineup, struct items *known);
void order_release(struct lineup *lineup);

#endif
