/* User objects: a program's own data, destroyed when neither it nor any graph refers to them. */
#ifndef JC_CPU_API_USER_OBJECT_H
#define JC_CPU_API_USER_OBJECT_H

#include "cpu/api/call.h"

/* What one graph holds. A zeroed value is empty. */
struct jc_references {
    struct jc_reference *items;
    size_t count;
};

/* Either may call destructors. */
void jc_references_replace(struct jc_references *references, const struct jc_references *model);
void jc_references_release(struct jc_references *references);

#endif
