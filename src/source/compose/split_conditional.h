/* Makes items of an #if and what its branches hold. */
#ifndef SOURCE_COMPOSE_SPLIT_CONDITIONAL_H
#define SOURCE_COMPOSE_SPLIT_CONDITIONAL_H

#include "source/compose/splitter.h"

/* For the #if at `start`. Returns the index after what it took. */
size_t split_conditional(struct splitter *splitter, size_t start, size_t end);
/* The same for code with an #if or a #pragma in its middle; 0 if it has none. */
size_t split_conditional_within(struct splitter *splitter, size_t start, size_t end);

#endif
