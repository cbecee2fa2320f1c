/* The hints that streams, launches and kernel nodes carry. They are checked and kept, no more. */
#ifndef JC_CPU_API_ATTRIBUTES_H
#define JC_CPU_API_ATTRIBUTES_H

#include "cpu/api/call.h"

enum { JC_LEAST_PRIORITY = 0, JC_GREATEST_PRIORITY = -5 };

/* A zeroed value has the defaults. */
struct jc_attributes {
    struct cudaAccessPolicyWindow window;
    int priority;
};

bool jc_attributes_include(cudaLaunchAttributeID id);

/* Each may fail the call. */
cudaError_t jc_attributes_set(struct jc_attributes *attributes, cudaLaunchAttributeID id,
                              const cudaLaunchAttributeValue *value);
cudaError_t jc_attributes_get(const struct jc_attributes *attributes, cudaLaunchAttributeID id,
                              cudaLaunchAttributeValue *value);
cudaError_t jc_attributes_set_persisting_limit(size_t bytes);

#endif
