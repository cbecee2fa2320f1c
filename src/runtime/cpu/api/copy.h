/* Checks a copy or a fill as a device would, and turns it into work. Each may fail the call. */
#ifndef JC_CPU_API_COPY_H
#define JC_CPU_API_COPY_H

#include "cpu/api/work.h"

cudaError_t jc_copy_linear(void *dst, const void *src, size_t bytes, enum cudaMemcpyKind kind,
                           struct jc_work *work);
cudaError_t jc_copy_3d(const struct cudaMemcpy3DParms *params, struct jc_work *work);
cudaError_t jc_copy_to_symbol(const void *symbol, const void *src, size_t bytes, size_t offset,
                              enum cudaMemcpyKind kind, struct jc_work *work);
cudaError_t jc_copy_from_symbol(void *dst, const void *symbol, size_t bytes, size_t offset,
                                enum cudaMemcpyKind kind, struct jc_work *work);
cudaError_t jc_copy_fill(struct jc_fill fill, struct jc_work *work);

#endif
