/* The folders that conda and pip may have installed into, the most likely first. */
#ifndef TOOLCHAIN_ENVIRONMENTS_H
#define TOOLCHAIN_ENVIRONMENTS_H

#include "base/strv.h"

#define ENVIRONMENTS_PACKAGES "lib/python3*/{site,dist}-packages"

/* Appends the value of that variable, followed by `suffix`, unless it is empty. */
void environments_add_variable(struct strv *folders, const char *name, const char *suffix);

/* The active conda environment, and the tree that this program is in. */
void environments_add_prefixes(struct strv *folders);

/* Those, and the other folders below which pip may have made ENVIRONMENTS_PACKAGES. */
void environments_add_python(struct strv *folders);

#endif
