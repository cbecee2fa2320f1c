/* Completes a run's events with what only the user's text can tell. */
#ifndef NOTEBOOK_EXECUTE_CODE_FACTS_H
#define NOTEBOOK_EXECUTE_CODE_FACTS_H

#include "events/log.h"

struct notebook;

/* The stacks have been resolved. Adds "ignored", "array" and "intended", as event_kinds.h says. */
void code_facts_add(const struct notebook *notebook, struct event_log *log);

#endif
