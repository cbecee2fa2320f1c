/* Our stand-ins for the helper headers of NVIDIA's samples, which no toolkit has. */
#ifndef COMPILE_SAMPLES_H
#define COMPILE_SAMPLES_H

#include "toolchain/flags.h"

/*
 * If a failed build's messages miss one of them, puts their folder last on the include path and
 * appends a note. Returns whether the build is worth another try.
 */
bool samples_supply(const char *messages, struct flags *flags, struct strv *notes);

/* For an nvcc command that gets no second try. Any other header of that name still wins. */
void samples_offer_last(struct strv *argv);

/* Whether this is the flag that samples_supply() adds. */
bool samples_is_flag(const struct flag *flag);
/* The path of our header of that name, to be freed; NULL unless these flags have been supplied. */
char *samples_find_header(const struct flags *flags, const char *name);

#endif
