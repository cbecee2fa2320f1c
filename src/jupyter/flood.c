/* The text of one cell, for when there is more than a notebook can hold. */
#include "jupyter/flood.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define KEPT_VARIABLE "JUPYTER_CUDA_OUTPUT_KEPT_MB"
#define LIMIT_VARIABLE "JUPYTER_CUDA_OUTPUT_LIMIT_MB"

enum {
    MEGABYTE = 1 << 20,
    DEFAULT_KEPT_MB = 2,
    DEFAULT_LIMIT_MB = 256,

    /* Two ends, with every byte escaped in JSON, still fit into the margin that pacing leaves. */
    LONGEST_END = 32768,
    /* How far a cut moves to fall between two lines. */
    LONGEST_LINE = 1024,
    /* A cell with no more than this never touches the disk. */
    MOST_UNSAVED = DEFAULT_KEPT_MB * MEGABYTE,
    /* The temporary folder is often in memory. */
    FILES_KEPT = 3,
};

static double in_megabytes(size_t bytes)
{
    return (double)bytes / MEGABYTE;
}

static size_t read_setting(const char *variable, int default_mb, struct buf *note)
{
    const char *text = getenv(variable);
    char *rest;

    if (!text || !*text)
        return (size_t)default_mb * MEGABYTE;

    double bytes = strtod(text, &rest) * MEGABYTE;
    if (!*rest && bytes >= 1)
        return bytes < (double)SIZE_MAX ? (size_t)bytes : SIZE_MAX;
    buf_addf(note, "Note: %s=%.100s is not a number of megabytes above 0, so it counts as %d.\n",
             variable, text, default_mb);
    return (size_t)default_mb * MEGABYTE;
}

static char *path_of(const struct flood_files *files, int number)
{
    return xasprintf("%s/output-%d.txt", files->folder.path, number);
}

void flood_files_remove(struct flood_files *files)
{
    if (files->folder.path)
        scratch_remove(&files->folder);
}

/* Half a file is of no use, and takes the room that the next build needs. */
static void give_up_file(struct flood *flood)
{
    error_set(&flood->trouble, "%s", strerror(errno));
    file_close(&flood->fd);
    unlink(flood->path);
}

static void open_file(struct flood *flood)
{
    struct flood_files *files = flood->files;

    if (files->folder.path && !file_is_folder(files->folder.path))
        scratch_remove(&files->folder);
    if (!files->folder.path && !scratch_create(&files->folder, &flood->trouble))
        return;

    char *oldest = path_of(files, ++files->count - FILES_KEPT);
    unlink(oldest);
    free(oldest);
    flood->path = path_of(files, files->count);
    flood->fd = open(flood->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (flood->fd < 0)
        give_up_file(flood);
}

static void save(struct flood *flood, const char *bytes, size_t length)
{
    if (flood->fd < 0 && !flood->trouble.message[0])
        open_file(flood);
    if (flood->fd >= 0 && !(file_write_all(flood->fd, flood->unsaved.data, flood->unsaved.length) &&
                            file_write_all(flood->fd, bytes, length)))
        give_up_file(flood);
    buf_release(&flood->unsaved);
}

void flood_begin(struct flood *flood, struct flood_files *files)
{
    *flood = (struct flood){.files = files, .fd = -1};
}

size_t flood_record(struct flood *flood, const char *bytes, size_t length, struct buf *note)
{
    /* As late as this, so that a %env at the top of the same cell counts. */
    if (!flood->kept) {
        flood->kept = read_setting(KEPT_VARIABLE, DEFAULT_KEPT_MB, note);
        flood->limit = read_setting(LIMIT_VARIABLE, DEFAULT_LIMIT_MB, note);
    }

    size_t room = flood->is_cut ? 0 : flood->kept - flood->total;
    flood->total += length;
    if (flood->is_cut || flood->total > MOST_UNSAVED)
        save(flood, bytes, length);
    else
        buf_add(&flood->unsaved, bytes, length);
    if (flood->total > flood->limit && !flood->overflow.message[0])
        error_set(&flood->overflow,
                  "The program was stopped because the cell's output passed %g MB. Is it in an "
                  "endless loop? If not, have it write to a file, or raise the limit with "
                  "%%env " LIMIT_VARIABLE "=N.",
                  in_megabytes(flood->limit));
    if (length <= room)
        return length;

    const char *line_end = memrchr(bytes, '\n', room);
    return line_end && bytes + room - line_end <= LONGEST_LINE ? (size_t)(line_end + 1 - bytes)
                                                               : room;
}

void flood_cut(struct flood *flood, struct buf *note)
{
    flood->is_cut = true;
    save(flood, "", 0);
    if (flood->total > flood->kept)
        buf_addf(note, "Note: the output has passed %g MB (" KEPT_VARIABLE ")",
                 in_megabytes(flood->kept));
    else
        buf_adds(note, "Note: the interrupt came before all of the output had been sent");
    buf_adds(note, ", so of the rest only the end is shown, when the cell ends. ");
    if (flood->fd >= 0)
        buf_addf(note, "All of it goes to %s\n", flood->path);
    else
        buf_addf(note, "It cannot be saved in a file: %s.\n", flood->trouble.message);
}

static size_t end_length(const struct flood *flood)
{
    return flood->kept / 4 < LONGEST_END ? flood->kept / 4 : LONGEST_END;
}

void flood_hold(struct flood *flood, enum stream stream, const char *bytes, size_t length)
{
    struct buf *end = &flood->ends[stream];

    buf_add(end, bytes, length);
    /* Not at every call, since a program may write a byte at a time. */
    if (end->length > 3 * (size_t)LONGEST_END)
        buf_drop_front(end, end->length - 2 * (size_t)LONGEST_END);
}

/* At the start of a line if one is near, and else of a character. */
static void trim_end(struct buf *end, size_t length)
{
    size_t start = end->length - length;
    const char *line_end = memchr(end->data + start, '\n', length);

    if (line_end && line_end - (end->data + start) < LONGEST_LINE &&
        line_end + 1 < end->data + end->length)
        start = (size_t)(line_end + 1 - end->data);
    for (int i = 0; i < 3 && ((unsigned char)end->data[start] & 0xC0) == 0x80; i++)
        start++;
    buf_drop_front(end, start);
}

void flood_prepare_ends(struct flood *flood, struct buf *note)
{
    bool has_gap = false;

    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        if (flood->ends[stream].length > end_length(flood)) {
            trim_end(&flood->ends[stream], end_length(flood));
            has_gap = true;
        }
    }
    if (has_gap && flood->fd >= 0)
        buf_addf(note, "Note: output is left out here. All %.1f MB are in %s\n",
                 in_megabytes(flood->total), flood->path);
    else if (has_gap)
        buf_addf(note, "Note: output is left out here. Its %.1f MB could not be saved: %s.\n",
                 in_megabytes(flood->total), flood->trouble.message);
}

void flood_release(struct flood *flood)
{
    if (flood->path && !flood->is_cut)
        unlink(flood->path);
    file_close(&flood->fd);
    free(flood->path);
    buf_release(&flood->unsaved);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        buf_release(&flood->ends[stream]);
}
