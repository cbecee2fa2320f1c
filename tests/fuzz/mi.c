/* gdb's output: any line can be read, and any text comes back from being quoted. */
#include "debug/mi.h"
#include "fuzz.h"

static void read_line(const char *line, size_t length)
{
    struct mi_record record = mi_read(line, length);
    char *written = record.kind ? json_dumps(record.results, 0) : NULL;

    assert(record.kind ? written != NULL : !record.results);
    free(written);
    json_decref(record.results);
}

static void quote(const char *text)
{
    struct buf line = BUF_INIT;
    json_t *expected = json_text(text);

    buf_addc(&line, '~');
    mi_add_quoted(&line, text);
    assert(!strpbrk(line.data, "\r\n"));

    struct mi_record record = mi_read(line.data, line.length);
    assert(json_equal(json_object_get(record.results, "text"), expected));
    json_decref(record.results);
    json_decref(expected);
    buf_release(&line);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size);

    for (size_t start = 0, at = 0; size && at <= size; at++) {
        if (at == size || data[at] == '\n') {
            read_line((const char *)data + start, at - start);
            start = at + 1;
        }
    }
    quote(text);
    free(text);
    return 0;
}
