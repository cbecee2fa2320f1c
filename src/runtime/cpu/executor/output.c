/* Device printf, whose output waits, as on a GPU, until the host next synchronises. */
#include "cpu/executor/output.h"

#include "cpu/check/taint.h"
#include "cpu/executor/block.h"
#include "cpu/util.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A GPU would drop the oldest output; here it comes out early. */
enum { MOST_BYTES_HELD = 8 << 20 };

/* Consecutive output of one block. */
struct piece {
    uint64_t cut, block;
    size_t start, length;
};

static struct {
    pthread_mutex_t lock;
    char *text;
    size_t length, capacity;
    struct piece *pieces;
    size_t piece_count;
    uint64_t cut;
} held = {.lock = PTHREAD_MUTEX_INITIALIZER};

__thread bool jc_output_has_printed;

static int compare_pieces(const void *left_piece, const void *right_piece)
{
    const struct piece *left = left_piece, *right = right_piece;

    if (left->cut != right->cut)
        return left->cut < right->cut ? -1 : 1;
    if (left->block != right->block)
        return left->block < right->block ? -1 : 1;
    return left->start < right->start ? -1 : 1;
}

static void write_held(void)
{
    char *sorted = jc_calloc(held.length, 1), *end = sorted;

    qsort(held.pieces, held.piece_count, sizeof *held.pieces, compare_pieces);
    for (size_t i = 0; i < held.piece_count; i++)
        end = mempcpy(end, held.text + held.pieces[i].start, held.pieces[i].length);
    fwrite(sorted, 1, held.length, stdout);
    fflush(stdout);
    free(sorted);
    held.length = held.piece_count = 0;
}

static void hold(const char *text, size_t length, uint64_t block)
{
    struct piece *last = held.piece_count ? &held.pieces[held.piece_count - 1] : NULL;

    if (held.length + length > held.capacity) {
        held.capacity = 2 * (held.length + length);
        held.text = realloc(held.text, held.capacity);
        if (!held.text)
            jc_die("ran out of memory");
    }
    if (last && last->cut == held.cut && last->block == block) {
        last->length += length;
    } else {
        held.pieces = jc_grow(held.pieces, held.piece_count, sizeof *held.pieces);
        held.pieces[held.piece_count++] = (struct piece){held.cut, block, held.length, length};
    }
    memcpy(held.text + held.length, text, length);
    held.length += length;
    if (held.length > MOST_BYTES_HELD)
        write_held();
}

static int count_conversions(const char *format)
{
    int count = 0;

    for (; (format = strchr(format, '%')) && format[1]; format += 2)
        count += format[1] != '%';
    return count;
}

/* Returns the number of arguments, as a GPU's printf does. */
int jc_device_printf(const char *format, ...)
{
    char *text;
    va_list arguments;

    if (!format)
        return -1;
    jc_block_converge(JC_CALLER);
    if (jc_self && jc_block_held_taint(jc_self)->use && strchr(format, '%'))
        jc_taint_let_out(jc_self);
    /* A bad string may fault, and so is read before the lock is taken. */
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        return -2;
    pthread_mutex_lock(&held.lock);
    if (length > 0)
        hold(text, (size_t)length, jc_self ? jc_self->number : 0);
    pthread_mutex_unlock(&held.lock);
    free(text);
    jc_output_has_printed = true;
    return count_conversions(format);
}

void jc_output_cut(void)
{
    pthread_mutex_lock(&held.lock);
    held.cut++;
    pthread_mutex_unlock(&held.lock);
    jc_output_has_printed = false;
}

bool jc_output_is_waiting(void)
{
    pthread_mutex_lock(&held.lock);
    bool is_waiting = held.length > 0;
    pthread_mutex_unlock(&held.lock);
    return is_waiting;
}

void jc_output_flush(void)
{
    pthread_mutex_lock(&held.lock);
    if (held.length)
        write_held();
    pthread_mutex_unlock(&held.lock);
}
