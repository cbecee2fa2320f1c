/* A kernel's name, cut down to what tells it from others in a table. */
#ifndef REPORT_LAYOUT_KERNEL_NAME_H
#define REPORT_LAYOUT_KERNEL_NAME_H

/* "scale<float>" for "void scale<float>(float*, int)". The caller frees it. */
char *kernel_name_shorten(const char *demangled);

#endif
