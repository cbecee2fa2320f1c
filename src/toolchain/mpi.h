/* The installed MPI, as its own compiler wrapper describes it. */
#ifndef TOOLCHAIN_MPI_H
#define TOOLCHAIN_MPI_H

#include "process/tool.h"
#include "toolchain/flags.h"

/* Adds what the wrapper would, as nvcc's flags. With no wrapper it adds nothing, and succeeds. */
enum tool_result mpi_add_flags(struct loop *loop, struct flags *flags, struct buf *messages);
/* If a failed build's messages miss mpi.h, appends why. */
void mpi_explain_absence(struct buf *messages);

#endif
