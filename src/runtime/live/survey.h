/* What the notebook's variables point to, and the memory that none of them leads to. */
#ifndef JC_LIVE_SURVEY_H
#define JC_LIVE_SURVEY_H

#include <stddef.h>

size_t jc_survey_bytes_held(void);

/* Sends a "pointee" event for each variable that points into an allocation, and then "memory". */
void jc_survey_send(void);

#endif
