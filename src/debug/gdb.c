/* Sends commands, and sorts what comes back. */
#include "debug/gdb.h"

#include "base/text.h"
#include "debug/mi.h"
#include "process/job.h"

#include <stdlib.h>
#include <string.h>

/* An interrupt does not end a wait at once, since a live process must be left in good order. */
static const double PATIENCE = 120, INTERRUPTED_PATIENCE = 5;

struct gdb {
    struct loop *loop;
    struct job *job;
    struct buf unread, console, complaints;
    long token;
    json_t *result; /* of the latest command, once it has come */
    bool has_failed, is_given_up;
    json_t *stops;
};

static void take_line(struct gdb *gdb, const char *line, size_t length)
{
    struct mi_record record = mi_read(line, length);

    if (record.kind == '^' && record.token == gdb->token && !gdb->result) {
        gdb->result = json_incref(record.results);
        gdb->has_failed = text_equal(record.class, "error");
    } else if (record.kind == '*' && text_equal(record.class, "stopped")) {
        json_array_append(gdb->stops, record.results);
    } else if (record.kind == '=' && text_equal(record.class, "thread-group-exited")) {
        /* cuda-gdb 13.0 often fails before it has written the stop that should follow. */
        json_array_append_new(gdb->stops, json_pack("{ss}", "reason", "exited"));
    } else if (record.kind == '~' && !gdb->result) {
        buf_adds(&gdb->console, json_get_text(record.results, "text", ""));
    } else if (gdb->token == 1 && record.kind == '&') {
        buf_adds(&gdb->complaints, json_get_text(record.results, "text", ""));
    } else if (gdb->token == 1 && !record.kind && !text_starts(line, "(gdb)")) {
        buf_add(&gdb->complaints, line, length + 1);
    }
    json_decref(record.results);
}

static void on_output(void *context, enum stream stream, const char *bytes, size_t length)
{
    struct gdb *gdb = context;
    size_t taken = 0;

    (void)stream;
    buf_add(&gdb->unread, bytes, length);
    for (const char *end;
         (end = memchr(gdb->unread.data + taken, '\n', gdb->unread.length - taken));
         taken = (size_t)(end + 1 - gdb->unread.data))
        take_line(gdb, gdb->unread.data + taken, (size_t)(end - gdb->unread.data) - taken);
    buf_drop_front(&gdb->unread, taken);
}

bool gdb_is_gone(const struct gdb *gdb)
{
    return gdb->is_given_up || job_finished(gdb->job);
}

static bool has_result(const struct gdb *gdb)
{
    return gdb->result;
}

bool gdb_has_stop(const struct gdb *gdb)
{
    return json_array_size(gdb->stops);
}

static void await(struct gdb *gdb, bool (*has_come)(const struct gdb *))
{
    double start = loop_now();

    while (!has_come(gdb) && !gdb_is_gone(gdb)) {
        double patience = loop_interrupted(gdb->loop) ? INTERRUPTED_PATIENCE : PATIENCE;

        if (loop_quitting(gdb->loop) || loop_now() >= start + patience)
            gdb->is_given_up = true;
        else
            loop_step(gdb->loop, start + patience - loop_now());
    }
}

/* Releases the command. */
static json_t *send_command(struct gdb *gdb, struct buf *command)
{
    char *line = xasprintf("%ld%s\n", ++gdb->token, buf_text(command));

    json_decref(gdb->result);
    gdb->result = NULL;
    buf_release(&gdb->console);
    if (!gdb_is_gone(gdb))
        job_send_input(gdb->job, line, strlen(line));
    free(line);
    buf_release(command);
    await(gdb, has_result);
    return gdb->has_failed ? NULL : gdb->result;
}

json_t *gdb_ask(struct gdb *gdb, const char *format, ...)
{
    struct buf command = BUF_INIT;
    va_list arguments;

    va_start(arguments, format);
    buf_vaddf(&command, format, arguments);
    va_end(arguments);
    return send_command(gdb, &command);
}

static json_t *ask_about(struct gdb *gdb, const char *start, const char *format, va_list arguments)
{
    struct buf command = BUF_INIT, argument = BUF_INIT;

    buf_vaddf(&argument, format, arguments);
    buf_addf(&command, "%s ", start);
    mi_add_quoted(&command, buf_text(&argument));
    buf_release(&argument);
    return send_command(gdb, &command);
}

json_t *gdb_ask_about(struct gdb *gdb, const char *command, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    json_t *result = ask_about(gdb, command, format, arguments);
    va_end(arguments);
    return result;
}

const char *gdb_evaluate(struct gdb *gdb, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const json_t *result = ask_about(gdb, "-data-evaluate-expression", format, arguments);
    va_end(arguments);
    return json_get_text(result, "value", NULL);
}

const char *gdb_console(const struct gdb *gdb)
{
    return buf_text(&gdb->console);
}

const char *gdb_error(const struct gdb *gdb)
{
    return json_get_text(gdb->result, "msg", "The debugger does not answer.");
}

json_t *gdb_take_stop(struct gdb *gdb)
{
    json_t *stop = json_incref(json_array_get(gdb->stops, 0));

    json_array_remove(gdb->stops, 0);
    return stop;
}

json_t *gdb_await_stop(struct gdb *gdb)
{
    await(gdb, gdb_has_stop);
    return gdb_take_stop(gdb);
}

static bool has_attached(struct gdb *gdb, struct error *err)
{
    if (json_array_size(json_object_get(gdb_ask(gdb, "-thread-info"), "threads")))
        return true;
    if (job_finished(gdb->job) && !job_started(gdb->job, err))
        return false;
    buf_trim_end(&gdb->complaints);
    return error_set(err, "%s",
                     gdb->complaints.length ? gdb->complaints.data : "it gave no reason");
}

struct gdb *gdb_attach(struct loop *loop, const char *program, pid_t process, struct error *err)
{
    struct gdb *gdb = xcalloc(1, sizeof *gdb);
    struct strv argv = STRV_INIT, env = STRV_INIT;

    strv_push_all(&argv, program, "-nx", "-q", "-i=mi3", "-iex", "set mi-async on", NULL);
    /* A name that the user's code lacks would otherwise be found among the statics of libm. */
    strv_push_all(&argv, "-iex", "set debug-file-directory /dev/null", NULL);
    /* The printers for std::vector and its kin, which only the system's own gdb knows of. */
    strv_push_all(&argv, "-iex", "add-auto-load-scripts-directory /usr/share/gdb/auto-load", "-iex",
                  "add-auto-load-safe-path /usr/share/gdb/auto-load", NULL);
    /* With -target-attach instead, cuda-gdb 13.0 crashes on a process that already uses the GPU. */
    strv_push(&argv, "-p");
    strv_pushf(&argv, "%d", process);
    strv_push_all(&env, "DEBUGINFOD_URLS=", "LC_ALL=C.UTF-8", NULL);
    *gdb = (struct gdb){loop, .stops = json_array()};
    gdb->job =
        job_start(loop,
                  &(struct job_spec){&argv, &env, .input = JOB_INPUT_PIPE, .merge_streams = true,
                                     .on_output = on_output, .context = gdb},
                  err);
    strv_release(&argv);
    strv_release(&env);
    if (gdb->job && has_attached(gdb, err)) {
        json_array_clear(gdb->stops);
        return gdb;
    }
    gdb_free(gdb);
    return NULL;
}

void gdb_free(struct gdb *gdb)
{
    if (!gdb)
        return;
    job_abandon(gdb->job);
    buf_release(&gdb->unread);
    buf_release(&gdb->console);
    buf_release(&gdb->complaints);
    json_decref(gdb->result);
    json_decref(gdb->stops);
    free(gdb);
}
