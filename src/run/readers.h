/* Tells whether a job is blocked on reading its stdin, from /proc/PID/task/TID/syscall. */
#ifndef RUN_READERS_H
#define RUN_READERS_H

#include <stdbool.h>
#include <sys/types.h>

/* False under gVisor, a strict Yama policy, or JUPYTER_CUDA_STDIN=events. */
bool readers_are_visible(void);

/* Whether a thread of a descendant of `root` is inside a read of the pipe with that inode. */
bool readers_are_waiting(pid_t root, ino_t pipe);

#endif
