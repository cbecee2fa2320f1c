/* Makes a compiler's spelling of a type or a function read as a user would write it. */
#ifndef SOURCE_CXX_TYPE_NAME_H
#define SOURCE_CXX_TYPE_NAME_H

#include "base/buf.h"

/* Appends the text without its inline namespaces, such as __cxx11:: and CUB_300001_SM_900_NS::. */
void type_name_add_plain(struct buf *out, const char *text, size_t length);

#endif
