/* One program and all its descendants, under a reaper. Leaves the meaning of output to others. */
#include "process/job.h"

#include "base/files.h"
#include "base/installed.h"
#include "process/reaper.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

/* A killed program can spend a while in the GPU driver. Its reaper sees to it without us. */
static const double STOP_PATIENCE = 0.3;

static const double STRAGGLER_PATIENCE = 3, STRAGGLER_LOOK = 0.002;

/* Mild, because a user may come to wait for such a job, and only root can raise it again. */
static const char BACKGROUND_NICENESS[] = "5";

enum { TIDYING_SECONDS = 20 };
enum { CHUNK_SIZE = 65536, CHILD_FD_COUNT = REAPER_SOCKET + 1 };

struct outlet {
    struct watch watch;
    struct job *job;
};

struct job {
    struct loop *loop;
    struct job_spec spec;
    char *program;
    pid_t reaper;
    struct watch socket;
    struct watch input;
    struct outlet outlets[STREAM_COUNT];
    struct buf unsent;
    struct reaper_report report;
    bool reported;
    bool finished;
    bool reaper_has_exited;
};

/* Reapers that were still at work when their job was freed. */
static pid_t *stragglers;
static size_t straggler_count;

static void collect_stragglers(void)
{
    size_t kept = 0;

    for (size_t i = 0; i < straggler_count; i++)
        if (waitpid(stragglers[i], NULL, WNOHANG) == 0)
            stragglers[kept++] = stragglers[i];
    straggler_count = kept;
}

static void wake_owner(struct job *job)
{
    if (job->spec.wake)
        job->spec.wake->deadline = loop_now();
}

static size_t read_outlet(struct outlet *outlet)
{
    struct job *job = outlet->job;
    char chunk[CHUNK_SIZE];

    if (outlet->watch.fd < 0)
        return 0;
    ssize_t got = read(outlet->watch.fd, chunk, sizeof chunk);
    if (got > 0) {
        job->spec.on_output(job->spec.context, (enum stream)(outlet - job->outlets), chunk,
                            (size_t)got);
        return (size_t)got;
    }
    if (got == 0 || (errno != EAGAIN && errno != EINTR)) {
        file_close(&outlet->watch.fd);
        wake_owner(job);
    }
    return 0;
}

static void on_outlet_ready(void *context)
{
    read_outlet(context);
}

void job_drain(struct job *job)
{
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        struct outlet *outlet = &job->outlets[stream];
        int capacity = fcntl(outlet->watch.fd, F_GETPIPE_SZ);
        /* Bounded, since a program that is still writing could keep us here for ever. */
        size_t limit = capacity > 0 ? (size_t)capacity : 2 * (size_t)CHUNK_SIZE;

        for (size_t total = 0, got = 1; got && total < limit; total += got)
            got = read_outlet(outlet);
    }
}

void job_pause_output(struct job *job, bool paused)
{
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        job->outlets[stream].watch.events = paused ? 0 : POLLIN;
}

static void close_all(struct job *job)
{
    file_close(&job->socket.fd);
    file_close(&job->input.fd);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        file_close(&job->outlets[stream].watch.fd);
}

static void finish(struct job *job)
{
    job_drain(job);
    close_all(job);
    job->finished = true;
    wake_owner(job);
}

static void on_report(void *context)
{
    struct job *job = context;
    struct reaper_report report;
    ssize_t got = recv(job->socket.fd, &report, sizeof report, MSG_DONTWAIT);

    if (got == sizeof report && !job->reported) {
        job->report = report;
        job->reported = true;
    } else if (got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR)) {
        job->reaper_has_exited = got == 0 && job->reported && job->report.kind == REAPER_ENDED;
        finish(job);
    }
}

static void write_input(void *context)
{
    struct job *job = context;
    ssize_t written = write(job->input.fd, buf_text(&job->unsent), job->unsent.length);

    if (written >= 0)
        buf_drop_front(&job->unsent, (size_t)written);
    else if (errno != EAGAIN && errno != EINTR)
        job_close_input(job);
    job->input.events = job->unsent.length ? POLLOUT : 0;
}

void job_send_input(struct job *job, const char *bytes, size_t length)
{
    buf_add(&job->unsent, bytes, length);
    write_input(job);
}

void job_close_input(struct job *job)
{
    buf_release(&job->unsent);
    file_close(&job->input.fd);
}

void job_replace_input(struct job *job, int pipe)
{
    job_close_input(job);
    job->input.fd = pipe;
    job->input.events = 0;
}

ino_t job_starved_input(const struct job *job)
{
    struct stat pipe;
    int unread;

    if (job->unsent.length || ioctl(job->input.fd, FIONREAD, &unread) != 0 || unread > 0 ||
        fstat(job->input.fd, &pipe) != 0)
        return 0;
    return pipe.st_ino;
}

static bool open_pipe(int *reader, int *writer)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    *reader = ends[0];
    *writer = ends[1];
    return true;
}

static bool open_raw_terminal(int *reader, int *writer)
{
    struct termios modes;
    char name[64];

    *reader = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (*reader >= 0 && unlockpt(*reader) == 0 && ptsname_r(*reader, name, sizeof name) == 0)
        *writer = open(name, O_WRONLY | O_NOCTTY | O_CLOEXEC);
    if (*writer < 0 || tcgetattr(*writer, &modes) != 0) {
        file_close(reader);
        file_close(writer);
        return false;
    }
    cfmakeraw(&modes);
    tcsetattr(*writer, TCSANOW, &modes);
    ioctl(*writer, TIOCSWINSZ, &(struct winsize){.ws_row = 24, .ws_col = 100});
    return true;
}

/* Opens our ends in `job` and the child's in `theirs`, indexed by the number each will have. */
static bool open_channels(struct job *job, int theirs[CHILD_FD_COUNT])
{
    int *out = &job->outlets[STREAM_OUT].watch.fd, *err = &job->outlets[STREAM_ERR].watch.fd;
    int pair[2];

    if (job->spec.input == JOB_INPUT_PIPE)
        open_pipe(&theirs[STDIN_FILENO], &job->input.fd);
    else if (job->spec.input == JOB_INPUT_INHERITED)
        theirs[STDIN_FILENO] = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, CHILD_FD_COUNT);
    else
        theirs[STDIN_FILENO] = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (theirs[STDIN_FILENO] < 0)
        return false;

    if (!(job->spec.terminal && open_raw_terminal(out, &theirs[STDOUT_FILENO])) &&
        !open_pipe(out, &theirs[STDOUT_FILENO]))
        return false;
    if (job->spec.merge_streams)
        theirs[STDERR_FILENO] = fcntl(theirs[STDOUT_FILENO], F_DUPFD_CLOEXEC, CHILD_FD_COUNT);
    else
        open_pipe(err, &theirs[STDERR_FILENO]);
    if (theirs[STDERR_FILENO] < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) != 0)
        return false;
    job->socket.fd = pair[0];
    theirs[REAPER_SOCKET] = pair[1];

    fcntl(job->input.fd, F_SETFL, O_NONBLOCK);
    fcntl(*out, F_SETFL, O_NONBLOCK);
    fcntl(*err, F_SETFL, O_NONBLOCK);
    return true;
}

void job_merge_environment(const struct strv *changes, struct strv *merged)
{
    if (changes)
        strv_extend(merged, changes);

    size_t changed = merged->count;
    for (char **entry = environ; *entry; entry++) {
        size_t name_length = strcspn(*entry, "=") + 1, i = 0;

        while (i < changed && strncmp(merged->items[i], *entry, name_length) != 0)
            i++;
        if (i == changed)
            strv_push(merged, *entry);
    }
}

static bool spawn_reaper(struct job *job, const int theirs[CHILD_FD_COUNT], struct error *err)
{
    struct strv argv = STRV_INIT, env = STRV_INIT;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t all;

    strv_take(&argv, installed_path("reaper"));
    strv_push(&argv, job->spec.folder ? job->spec.folder : ".");
    strv_push(&argv, job->spec.background ? BACKGROUND_NICENESS : "0");
    strv_pushf(&argv, "%d", job->spec.tidies_up ? TIDYING_SECONDS : 0);
    strv_extend(&argv, job->spec.argv);
    job_merge_environment(job->spec.env, &env);

    posix_spawn_file_actions_init(&actions);
    for (int fd = 0; fd < CHILD_FD_COUNT; fd++)
        posix_spawn_file_actions_adddup2(&actions, theirs[fd], fd);
    posix_spawnattr_init(&attributes);
    sigfillset(&all);
    posix_spawnattr_setsigdefault(&attributes, &all);
    /* Its own session: Jupyter's SIGKILL to our process group must leave it to clean up. */
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);

    int failure = posix_spawn(&job->reaper, argv.items[0], &actions, &attributes, argv.items,
                              env.items ? env.items : environ);
    if (failure)
        error_set(err, "cannot start %s: %s", argv.items[0], strerror(failure));
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    strv_release(&env);
    strv_release(&argv);
    return !failure;
}

struct job *job_start(struct loop *loop, const struct job_spec *spec, struct error *err)
{
    struct job *job = xcalloc(1, sizeof *job);
    int theirs[CHILD_FD_COUNT] = {-1, -1, -1, -1};

    collect_stragglers();
    job->loop = loop;
    job->spec = *spec;
    job->report = (struct reaper_report){REAPER_ENDED, W_EXITCODE(0, SIGKILL), 0};
    job->socket = (struct watch){.fd = -1, .events = POLLIN, .callback = on_report, .context = job};
    job->input = (struct watch){.fd = -1, .callback = write_input, .context = job};
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        struct outlet *outlet = &job->outlets[stream];

        outlet->job = job;
        outlet->watch = (struct watch){
            .fd = -1, .events = POLLIN, .callback = on_outlet_ready, .context = outlet};
    }

    bool started = open_channels(job, theirs)
                       ? spawn_reaper(job, theirs, err)
                       : error_set_errno(err, "cannot open pipes to %s", spec->argv->items[0]);
    for (int fd = 0; fd < CHILD_FD_COUNT; fd++)
        file_close(&theirs[fd]);
    if (!started) {
        close_all(job);
        free(job);
        return NULL;
    }
    job->program = xstrdup(spec->argv->items[0]);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        loop_add(loop, &job->outlets[stream].watch);
    loop_add(loop, &job->input);
    loop_add(loop, &job->socket);
    return job;
}

bool job_finished(const struct job *job)
{
    return job->finished;
}

bool job_output_has_ended(const struct job *job)
{
    return job->outlets[STREAM_OUT].watch.fd < 0 && job->outlets[STREAM_ERR].watch.fd < 0;
}

bool job_started(const struct job *job, struct error *err)
{
    if (job->report.kind == REAPER_NO_FOLDER)
        return error_set(err, "cannot enter the working folder: %s", strerror(job->report.value));
    if (job->report.kind == REAPER_NO_PROGRAM)
        return error_set(err, "cannot run %s: %s", job->program, strerror(job->report.value));
    return true;
}

int job_status(const struct job *job)
{
    return job->report.value;
}

bool job_left_others_running(const struct job *job)
{
    return job->report.left_running > 0;
}

pid_t job_root(const struct job *job)
{
    return job->reaper;
}

static double patience_for(const struct job *job)
{
    return job->spec.tidies_up && !loop_quitting(job->loop) ? TIDYING_SECONDS : STOP_PATIENCE;
}

void job_stop(struct job *job)
{
    double start = loop_now();

    if (job->finished)
        return;
    shutdown(job->socket.fd, SHUT_WR);
    if (job->spec.tidies_up)
        job_pause_output(job, false);
    for (double left; !job->finished && (left = start + patience_for(job) - loop_now()) > 0;)
        loop_step(job->loop, left);
    finish(job);
}

void job_free(struct job *job)
{
    if (job)
        job_stop(job);
    job_abandon(job);
}

void job_await_stragglers(struct loop *loop)
{
    double deadline = loop_now() + STRAGGLER_PATIENCE;

    for (collect_stragglers(); straggler_count && !loop_interrupted(loop) && loop_now() < deadline;
         collect_stragglers())
        loop_step(loop, STRAGGLER_LOOK);
}

void job_abandon(struct job *job)
{
    if (!job)
        return;
    close_all(job);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        loop_remove(job->loop, &job->outlets[stream].watch);
    loop_remove(job->loop, &job->input);
    loop_remove(job->loop, &job->socket);
    /* Its socket closes a moment before it can be collected. */
    if (job->reaper_has_exited)
        waitpid(job->reaper, NULL, 0);
    else
        *APPEND(stragglers, straggler_count) = job->reaper;
    collect_stragglers();
    buf_release(&job->unsent);
    free(job->program);
    free(job);
}
