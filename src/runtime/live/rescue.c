/* Decides which variables can go along, and hands them to the next process. */
#include "live/rescue.h"

#include "common/event.h"
#include "live/device.h"
#include "live/device_variables.h"
#include "live/frames.h"
#include "live/request.h"
#include "live/state_file.h"
#include "live/variables.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { STATE_FILE = 3, ALIGNMENT = 256 };

/* A smaller word is taken for two ints: no heap, library or allocation lies so low. */
static const uintptr_t LOWEST_POINTER = (uintptr_t)1 << 40;
static char RESTARTED[] = "JUPYTER_CUDA_RESTARTED=1";

struct header {
    char cause[16];
    struct jc_cell_end end;
    struct jc_frames frames;
    long variable_count;
};

static char **first_argv, **first_env;

void jc_rescue_prepare(char **argv)
{
    size_t count = 0;

    while (environ[count])
        count++;
    first_argv = argv;
    first_env = calloc(count + 2, sizeof *first_env);
    if (!first_env)
        abort();
    first_env[0] = RESTARTED;
    memcpy(first_env + 1, environ, count * sizeof *environ);
}

static bool is_in_frames(uintptr_t address)
{
    return address >= (uintptr_t)jc_frames.floor && address < (uintptr_t)jc_frames.top;
}

/* One that is lost keeps its address, and is no longer plain. */
static bool is_in_lost_variable(uintptr_t address)
{
    for (const struct jc_kept *each = jc_variables; each < jc_variables + jc_variable_count; each++)
        if (!each->is_plain && address - (uintptr_t)each->address < each->size)
            return true;
    return false;
}

static bool would_dangle(uintptr_t word)
{
    unsigned char unused;

    if (word < LOWEST_POINTER || word >> 48 || jc_live_device_saves(word))
        return false;
    if (is_in_frames(word))
        return is_in_lost_variable(word);
    return mincore((void *)(word - word % getpagesize()), 1, &unused) == 0;
}

static bool can_go(const struct jc_kept *variable)
{
    uintptr_t *words;

    if (variable->is_reference)
        return is_in_frames((uintptr_t)variable->address) &&
               !is_in_lost_variable((uintptr_t)variable->address);
    for (size_t i = jc_variables_words(variable, &words); i--;)
        if (would_dangle(words[i]))
            return false;
    return true;
}

static void find_losses(void)
{
    for (bool found = true; found;) {
        found = false;
        for (struct jc_kept *each = jc_variables; each < jc_variables + jc_variable_count; each++) {
            if (each->is_plain && !can_go(each)) {
                each->is_plain = false;
                found = true;
            }
        }
    }
}

static void save_variables(int file)
{
    struct jc_event event;

    find_losses();
    jc_state_write(file, jc_frames.floor, (size_t)(jc_frames.top - jc_frames.floor));
    JC_REQUEST_FOREACH("current", number) {
        const struct jc_kept *variable = jc_variables_find(number);
        long index = strtol(number, NULL, 10);

        if (variable && variable->is_plain) {
            jc_state_write(file, &index, sizeof index);
            jc_state_write(file, variable, sizeof *variable);
            if (!is_in_frames((uintptr_t)variable->address))
                jc_state_write(file, variable->address, variable->size);
        } else {
            jc_event_begin(&event, JC_EVENT_LOST);
            jc_event_integer(&event, "number", index);
            jc_event_send(&event);
        }
    }
    jc_state_write(file, &(long){-1}, sizeof(long));
}

void jc_rescue_restart(const char *cause, struct jc_cell_end end)
{
    static atomic_flag has_begun = ATOMIC_FLAG_INIT;
    struct header header = {.end = end, .frames = jc_frames, .variable_count = jc_variable_count};

    while (atomic_flag_test_and_set(&has_begun))
        pause();
    snprintf(header.cause, sizeof header.cause, "%s", cause);
    /* The context lasts for as long as any of the driver's descriptors does. */
    for (int fd = STATE_FILE; fd < JC_RESCUE_MOST_DESCRIPTORS && fd < getdtablesize(); fd++)
        fcntl(fd, F_SETFD, FD_CLOEXEC);
    dup2(memfd_create("state", MFD_CLOEXEC), STATE_FILE);
    jc_state_write(STATE_FILE, &header, sizeof header);
    save_variables(STATE_FILE);
    jc_device_variables_save(STATE_FILE);
    jc_live_device_save(STATE_FILE);
    lseek(STATE_FILE, 0, SEEK_SET);
    execve(first_argv[0], first_argv, first_env);
    jc_cell_end_process(EXIT_FAILURE);
}

/* One that lay in a module's data moves among the frames. */
static bool restore_variables(int file)
{
    long index;

    if (!jc_state_read(file, jc_frames.floor, (size_t)(jc_frames.top - jc_frames.floor)))
        return false;
    while (jc_state_read(file, &index, sizeof index)) {
        if (index < 0)
            return true;

        struct jc_kept *variable = &jc_variables[index];
        if (!jc_state_read(file, variable, sizeof *variable))
            break;
        variable->destroy = NULL;
        if (is_in_frames((uintptr_t)variable->address))
            continue;
        variable->address = jc_frames_take(variable->size, ALIGNMENT);
        if (!variable->address || !jc_state_read(file, variable->address, variable->size))
            break;
    }
    return false;
}

const char *jc_rescue_arrive(struct jc_cell_end *end)
{
    static struct header header;
    bool is_restart = getenv("JUPYTER_CUDA_RESTARTED");
    bool ok = !is_restart || jc_state_read(STATE_FILE, &header, sizeof header);

    unsetenv("JUPYTER_CUDA_RESTARTED");
    ok = ok && jc_variables_open() && jc_frames_open(is_restart ? &header.frames : NULL);
    if (ok && is_restart) {
        jc_variable_count = header.variable_count;
        ok = restore_variables(STATE_FILE) && jc_device_variables_restore(STATE_FILE) &&
             jc_live_device_restore(STATE_FILE);
    }
    if (!ok)
        jc_cell_end_process(EXIT_FAILURE);
    /* The number stays taken, so that no saved descriptor gets it. */
    dup2(STDIN_FILENO, STATE_FILE);
    *end = header.end;
    return is_restart ? header.cause : NULL;
}
