/* Reports the failed calls of cuBLAS, its kin and the driver, once for each place. */
#ifndef JC_COMMON_LIBRARY_STATUS_H
#define JC_COMMON_LIBRARY_STATUS_H

/*
 * `name` is that of the status, and `cause` is in plain words without a full stop. Where they are
 * NULL, what is known of the library's statuses serves. The kernel sees whether it was ignored.
 */
void jc_library_failed(const char *call, int status, const char *name, const char *cause);

#endif
