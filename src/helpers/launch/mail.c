/* Writes and reads records. Uses libc only. */
#include "helpers/launch/mail.h"

#include "base/files.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

struct head {
    int64_t nanoseconds;
    uint64_t length;
    uint32_t kind, checksum;
};

/* On NFS, a file that is being written can show zeros where bytes are still on their way. */
static uint32_t checksum_of(struct head head, const void *bytes)
{
    uint32_t sum = (uint32_t)head.nanoseconds + head.kind + 1;

    for (size_t i = 0; i < head.length; i++)
        sum = 31 * sum + ((const unsigned char *)bytes)[i];
    return sum;
}

bool mail_create(const char *path)
{
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);

    return file >= 0 && close(file) == 0;
}

void mail_add(struct buf *records, enum record_kind kind, const void *bytes, size_t length)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);

    struct head head = {now.tv_sec * 1000000000LL + now.tv_nsec, length, .kind = kind};
    head.checksum = checksum_of(head, bytes);
    buf_add(records, &head, sizeof head);
    buf_add(records, bytes, length);
}

bool mail_send(const char *path, off_t *offset, struct buf *records)
{
    int file = open(path, O_WRONLY | O_CLOEXEC);
    bool ok = file >= 0 && lseek(file, *offset, SEEK_SET) == *offset &&
              file_write_all(file, records->data, records->length);

    /* A quota may show only here. */
    ok = file >= 0 && close(file) == 0 && ok;
    *offset += (off_t)records->length;
    buf_release(records);
    return ok;
}

static bool read_from(const char *path, off_t offset, struct buf *out)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    char chunk[65536];

    if (file < 0)
        return false;
    for (ssize_t got; (got = pread(file, chunk, sizeof chunk, offset + (off_t)out->length)) > 0;)
        buf_add(out, chunk, (size_t)got);
    close(file);
    return true;
}

bool mail_receive(const char *path, off_t *offset, struct record **records, size_t *count)
{
    struct buf fresh = BUF_INIT;
    bool is_there = read_from(path, *offset, &fresh);
    size_t at = 0;

    for (struct head head; fresh.length - at >= sizeof head; at += sizeof head + head.length) {
        const char *bytes = fresh.data + at + sizeof head;

        memcpy(&head, fresh.data + at, sizeof head);
        if (head.length > fresh.length - at - sizeof head ||
            head.checksum != checksum_of(head, bytes))
            break;

        struct record *record = APPEND(*records, *count);
        *record = (struct record){head.kind, .nanoseconds = head.nanoseconds};
        buf_add(&record->bytes, bytes, head.length);
    }
    *offset += (off_t)at;
    buf_release(&fresh);
    return is_there;
}

off_t mail_size(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    off_t size = file >= 0 ? lseek(file, 0, SEEK_END) : -1;

    file_close(&file);
    return size;
}

int mail_number(const struct record *record)
{
    int number = 0;

    if (record->bytes.length == sizeof number)
        memcpy(&number, record->bytes.data, sizeof number);
    return number;
}

void mail_release(struct record *records, size_t count)
{
    for (size_t i = 0; i < count; i++)
        buf_release(&records[i].bytes);
    free(records);
}
