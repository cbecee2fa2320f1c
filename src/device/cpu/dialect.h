/*
 * nvcc accepts some C++ that g++ takes only with -fpermissive. That option turns many more errors
 * into warnings, so it serves for a second try, and the others are made errors again. Users
 * who give the option themselves get all of its leniency.
 */
#ifndef DEVICE_CPU_DIALECT_H
#define DEVICE_CPU_DIALECT_H

#include "base/buf.h"

#include <stdbool.h>

/* Whether one of the errors is of a kind that nvcc lets pass. */
bool dialect_may_forgive(const char *messages);

/* Rewrites the compiler's output as described. False if it then has an error that it lacked. */
bool dialect_judge(struct buf *output);

#endif
