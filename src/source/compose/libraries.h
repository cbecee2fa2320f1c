/* What composing has to know about the headers and names of C, C++ and CUDA. */
#ifndef SOURCE_COMPOSE_LIBRARIES_H
#define SOURCE_COMPOSE_LIBRARIES_H

#include "base/set.h"
#include "base/strv.h"

/* Appends the C headers that every composed source gets. */
void libraries_list_always_included(struct strv *wanted);
/* Appends the headers that one of a `struct names`' uses calls for, among all those `uses`. */
void libraries_list_headers_for(const char *name, const struct set *uses, struct strv *wanted);
/* Appends the common names of a library's namespace, such as "std". */
void libraries_list_names(const char *library, struct strv *names);

bool libraries_know_header(const char *header);
/* Whether it is a large library's header, and none of these words could be that library's. */
bool libraries_can_do_without(const char *header, const struct set *words);

/* Whether a macro of this name may change a header that is known, or one that is not. */
bool libraries_is_setting(const char *macro, bool takes_arguments);
bool libraries_may_set_unknown_header(const char *macro);

/* Whether a function of this name may be called where the user's code does not spell it. */
bool libraries_call_unseen(const char *function);
/* Whether it is a type, constant or function whose use in an initialiser changes nothing else. */
bool libraries_is_quiet(const char *name);

#endif
