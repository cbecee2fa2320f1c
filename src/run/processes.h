/* The process tree, as /proc shows it. Uses libc only, because the reaper links it. */
#ifndef RUN_PROCESSES_H
#define RUN_PROCESSES_H

#include <sys/types.h>

typedef void processes_visitor(pid_t pid, void *context);

void processes_each_thread(pid_t process, processes_visitor *visit, void *context);
void processes_each_child(pid_t parent, processes_visitor *visit, void *context);

#endif
