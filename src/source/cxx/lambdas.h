/* Finds lambdas among tokens. */
#ifndef SOURCE_CXX_LAMBDAS_H
#define SOURCE_CXX_LAMBDAS_H

#include "base/buf.h"
#include "source/cxx/syntax.h"

/* The index after the body of the lambda that starts at `at`, or 0 if none does. */
size_t lambdas_end(const struct syntax *syntax, size_t at);

/* Whether the tokens [start, end) hold a __device__ lambda, which only a function may. */
bool lambdas_need_function(const struct syntax *syntax, size_t start, size_t end);

/*
 * The text as it has to be written at file scope, where a lambda reaches variables without
 * capturing them; NULL if it can stay as it is. To be freed.
 */
char *lambdas_for_file_scope(const char *text);

#endif
