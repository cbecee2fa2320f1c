/* The process tree, as /proc shows it. Uses libc only, because the reaper links it. */
#ifndef PROCESS_PROCESS_TREE_H
#define PROCESS_PROCESS_TREE_H

#include <sys/types.h>

typedef void process_tree_visitor(pid_t pid, void *context);

void process_tree_each_thread(pid_t process, process_tree_visitor *visit, void *context);
void process_tree_each_child(pid_t parent, process_tree_visitor *visit, void *context);

#endif
