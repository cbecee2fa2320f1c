/* Puts each of a cell's items in the place of its older form, or else at the end. */
#ifndef SOURCE_COMPOSE_SLOTS_H
#define SOURCE_COMPOSE_SLOTS_H

#include "source/compose/lineup.h"

/* Fills in the lineup, whatever the items need from one another. order.h sees to that. */
void slots_assign(struct lineup *lineup, struct items *known);

#endif
