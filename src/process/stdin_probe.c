/* Tells whether a job is blocked on reading its stdin. */
#include "process/stdin_probe.h"

#include "base/files.h"
#include "base/text.h"
#include "process/process_tree.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

struct search {
    ino_t pipe;
    pid_t process;
    bool found;
};

static bool read_syscall(pid_t process, pid_t thread, struct buf *line)
{
    char path[64];

    snprintf(path, sizeof path, "/proc/%d/task/%d/syscall", process, thread);
    return file_read(path, line) && line->length;
}

/* Our own file proves nothing, since the rules are about looking at another process. */
static bool child_is_visible(void)
{
    struct buf line = BUF_INIT;
    pid_t child = fork();

    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        sleep(1);
        _exit(0);
    }
    if (child < 0)
        return false;

    bool visible = read_syscall(child, child, &line);
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    buf_release(&line);
    return visible;
}

bool stdin_probe_works(void)
{
    static int visible = -1;

    if (visible < 0)
        visible = child_is_visible();
    return visible && !text_equal(getenv("JUPYTER_CUDA_STDIN"), "events");
}

static void inspect_thread(pid_t thread, void *context)
{
    struct search *search = context;
    struct buf line = BUF_INIT;
    struct stat file;
    char path[64], *rest;

    /* "NUMBER ARGUMENT..." while it is blocked; otherwise "running". */
    if (!search->found && read_syscall(search->process, thread, &line)) {
        long number = strtol(line.data, &rest, 10);

        if (rest != line.data &&
            (number == SYS_read || number == SYS_readv || number == SYS_splice)) {
            snprintf(path, sizeof path, "/proc/%d/fd/%ld", search->process, strtol(rest, NULL, 16));
            search->found =
                stat(path, &file) == 0 && S_ISFIFO(file.st_mode) && file.st_ino == search->pipe;
        }
    }
    buf_release(&line);
}

static void inspect_process(pid_t process, void *context)
{
    struct search *search = context;

    search->process = process;
    process_tree_each_thread(process, inspect_thread, search);
    if (!search->found)
        process_tree_each_child(process, inspect_process, search);
}

bool stdin_probe_finds_reader(pid_t root, ino_t pipe)
{
    struct search search = {.pipe = pipe};

    process_tree_each_child(root, inspect_process, &search);
    return search.found;
}
