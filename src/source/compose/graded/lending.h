/* Decides which of the student's code a test gets. */
#ifndef SOURCE_COMPOSE_GRADED_LENDING_H
#define SOURCE_COMPOSE_GRADED_LENDING_H

#include "source/compose/graded/realm.h"

/* The first has the remembered definitions, the last is the test, and programs lie between. */
struct realms {
    struct realm *items;
    size_t count;
};

/* Indexes the realms, and fills in their parts and what they lend. */
void lending_decide(struct realms *realms, const struct selection *like, struct strv *notes);
/* The realm that says what the name means in `realm`: that one, unless it is the test and borrows.
 */
struct realm *lending_home_of(const struct realms *realms, struct realm *realm, const char *name);

#endif
