/* Whether nvcc can be given some flags. */
#ifndef TOOLCHAIN_FLAG_CHECK_H
#define TOOLCHAIN_FLAG_CHECK_H

#include "toolchain/flags.h"
#include "toolchain/toolkit.h"

/*
 * Refuses a flag that neither our table nor this nvcc knows, with the nearest of those and of
 * `other_spellings`; and one that the shell, to which nvcc hands its arguments, would act on.
 */
bool flag_check(const struct toolkit *toolkit, const struct flags *flags,
                const struct strv *other_spellings, struct error *err);

#endif
