/* Builds events, and says on stderr what cannot be sent. */
#include "common/event.h"

#include "common/delivery.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Kept free for the closing brackets and the request for an acknowledgement. */
enum { RESERVE = 32 };

static bool put(struct jc_event *event, const char *text, size_t length)
{
    if (event->length + length > sizeof event->text - RESERVE)
        return false;
    memcpy(event->text + event->length, text, length);
    event->length += length;
    return true;
}

static bool put_quoted(struct jc_event *event, const char *text)
{
    bool fits = put(event, "\"", 1);

    for (; *text && fits; text++) {
        char escape[8];

        if ((unsigned char)*text >= ' ' && *text != '"' && *text != '\\')
            fits = put(event, text, 1);
        else
            fits = put(event, escape, (size_t)snprintf(escape, sizeof escape, "\\u%04x", *text));
    }
    return fits && put(event, "\"", 1);
}

/* Adds the whole member or nothing. */
static bool put_member(struct jc_event *event, const char *key, const char *value, bool quoted)
{
    size_t start = event->length;
    bool is_first = strchr("{[", event->text[start - 1]);

    if (!event->dropped_depth && (is_first || put(event, ",", 1)) &&
        (!key || (put_quoted(event, key) && put(event, ":", 1))) &&
        (quoted ? put_quoted(event, value) : put(event, value, strlen(value))))
        return true;
    event->length = start;
    return false;
}

void jc_event_string(struct jc_event *event, const char *key, const char *value)
{
    if (value)
        put_member(event, key, value, true);
}

void jc_event_integer(struct jc_event *event, const char *key, long long value)
{
    char digits[24];

    snprintf(digits, sizeof digits, "%lld", value);
    put_member(event, key, digits, false);
}

void jc_event_bool(struct jc_event *event, const char *key, bool value)
{
    put_member(event, key, value ? "true" : "false", false);
}

void jc_event_members(struct jc_event *event, const char *members)
{
    put_member(event, NULL, members, false);
}

static void open_nested(struct jc_event *event, const char *key, const char *opener, char closer)
{
    if (event->depth < (int)sizeof event->closers && put_member(event, key, opener, false))
        event->closers[event->depth++] = closer;
    else
        event->dropped_depth++;
}

void jc_event_open_object(struct jc_event *event, const char *key)
{
    open_nested(event, key, "{", '}');
}

void jc_event_open_array(struct jc_event *event, const char *key)
{
    open_nested(event, key, "[", ']');
}

void jc_event_close(struct jc_event *event)
{
    if (event->dropped_depth)
        event->dropped_depth--;
    else if (event->depth)
        event->text[event->length++] = event->closers[--event->depth];
}

/* The library that this copy of the runtime is part of. Its path is empty in an executable. */
static struct link_map *own_module;
static char own_path[PATH_MAX];

/* Now, since the path that it was loaded by may be relative to a folder that Python then leaves. */
__attribute__((constructor(101))) static void find_own_module(void)
{
    int saved = errno;
    Dl_info unused;

    if (dladdr1(own_path, &unused, (void **)&own_module, RTLD_DL_LINKMAP) &&
        !realpath(own_module->l_name, own_path))
        own_path[0] = '\0';
    errno = saved;
}

void jc_event_begin(struct jc_event *event, enum jc_event_kind kind)
{
    char program[PATH_MAX];
    int saved = errno;
    ssize_t length = readlink("/proc/self/exe", program, sizeof program - 1);

    program[length > 0 ? length : 0] = '\0';
    event->text[0] = '{';
    event->length = 1;
    event->depth = event->dropped_depth = 0;
    jc_event_string(event, "event", jc_event_name(kind));
    jc_event_integer(event, "pid", getpid());
    jc_event_string(event, "program", program);
    jc_event_string(event, "library", own_path[0] ? own_path : NULL);
    errno = saved;
}

/* An address in the program is its offset; one in a library is [path, offset, symbol]. */
void jc_event_stack(struct jc_event *event, const struct jc_stack *stack)
{
    jc_event_open_array(event, "stack");
    for (int i = 0; i < stack->depth; i++) {
        const void *inside = (const void *)((uintptr_t)stack->addresses[i] - 1);
        struct link_map *module;
        Dl_info symbol;

        if (!dladdr1(inside, &symbol, (void **)&module, RTLD_DL_LINKMAP))
            continue;
        long long offset = (long long)((uintptr_t)inside - module->l_addr);
        if (!module->l_name[0]) {
            jc_event_integer(event, NULL, offset);
            continue;
        }
        jc_event_open_array(event, NULL);
        jc_event_string(event, NULL, module == own_module ? own_path : module->l_name);
        jc_event_integer(event, NULL, offset);
        jc_event_string(event, NULL, symbol.dli_sname);
        jc_event_close(event);
    }
    jc_event_close(event);
}

static enum jc_delivery deliver(struct jc_event *event, bool wait)
{
    const char *ending = wait ? ",\"wait\":true}\n" : "}\n";

    while (event->depth)
        jc_event_close(event);
    memcpy(event->text + event->length, ending, strlen(ending));
    event->length += strlen(ending);
    return jc_delivery_send(event->text, event->length, wait);
}

bool jc_event_send(struct jc_event *event)
{
    return deliver(event, false) >= JC_FILED;
}

bool jc_event_send_and_wait(struct jc_event *event)
{
    return deliver(event, true) == JC_SENT;
}

void jc_event_say(const char *format, ...)
{
    char line[1024] = JC_LINE_PREFIX;
    size_t length = strlen(line);
    int saved = errno;
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(line + length, sizeof line - length - 1, format, arguments);
    va_end(arguments);
    length = strlen(line);
    line[length++] = '\n';
    while (write(STDERR_FILENO, line, length) < 0 && errno == EINTR)
        continue;
    errno = saved;
}

void jc_event_send_failure(struct jc_event *event, bool ends_process, const char *words)
{
    enum jc_delivery delivery = deliver(event, false);

    /* A process that ends takes with it the Python that would have read the file. */
    if (delivery < JC_FILED || (delivery == JC_FILED && ends_process))
        jc_event_say("%s", words);
    if (delivery == JC_UNDELIVERED)
        jc_event_say("%s", JC_UNREPORTED_LINE);
}

static void remark(enum jc_event_kind kind, const char *text, const struct jc_stack *stack)
{
    struct jc_event event;

    jc_event_begin(&event, kind);
    jc_event_string(&event, "text", text);
    if (stack)
        jc_event_stack(&event, stack);
    if (!jc_event_send(&event))
        jc_event_say("%s", text);
}

void jc_event_note(const char *text, const struct jc_stack *stack)
{
    remark(JC_EVENT_NOTE, text, stack);
}

void jc_event_warn(const char *text, const struct jc_stack *stack)
{
    remark(JC_EVENT_WARNING, text, stack);
}
