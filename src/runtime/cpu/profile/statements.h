/* Counts each kernel's statements for --hotspots, as the calls of jc/counting.h announce them. */
#ifndef JC_CPU_PROFILE_STATEMENTS_H
#define JC_CPU_PROFILE_STATEMENTS_H

#include "cpu/executor/launch.h"

/* Around the calling thread's share of a grid. At other times those calls do nothing. */
void jc_statements_begin(const struct jc_launch *launch);
void jc_statements_end(void);

/* Around a block whose lanes are to be followed too. They do nothing unless counting has begun. */
void jc_statements_begin_sample(void);
void jc_statements_end_sample(void);

void jc_statements_send(void);
void jc_statements_reset(void);

#endif
