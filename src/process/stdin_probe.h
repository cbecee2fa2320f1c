/* Tells whether a job is blocked on reading its stdin, from /proc/PID/task/TID/syscall. */
#ifndef PROCESS_STDIN_PROBE_H
#define PROCESS_STDIN_PROBE_H

#include <stdbool.h>
#include <sys/types.h>

/* False under gVisor, a strict Yama policy, or JUPYTER_CUDA_STDIN=events. */
bool stdin_probe_works(void);

/* Whether a thread of a descendant of `root` is inside a read of the pipe with that inode. */
bool stdin_probe_finds_reader(pid_t root, ino_t pipe);

#endif
