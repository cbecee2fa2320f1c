/* What the kernel and the reaper, the small parent of every job, agree on. */
#ifndef PROCESS_REAPER_H
#define PROCESS_REAPER_H

/*
 * Usage: reaper FOLDER NICENESS SECONDS PROGRAM [ARGUMENT...]
 *
 * This descriptor is a socket to the kernel. The reaper sends one report on it and closes it once
 * no descendant is left. When the kernel's end closes, for whatever reason, all are killed. Unless
 * SECONDS is 0, the program first gets SIGTERM, and that long to end by itself.
 */
enum { REAPER_SOCKET = 3 };

struct reaper_report {
    enum { REAPER_ENDED, REAPER_NO_FOLDER, REAPER_NO_PROGRAM } kind;
    int value;        /* the wait status, or errno */
    int left_running; /* how many processes the program left behind, which were then killed */
};

#endif
