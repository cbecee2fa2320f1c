/* What is shown in the same way through any output. */
#include "frontend/output.h"

#include "base/text.h"

void output_note(struct output *output, const char *format, ...)
{
    struct buf note = BUF_INIT;
    va_list arguments;

    buf_adds(&note, "Note: ");
    va_start(arguments, format);
    buf_vaddf(&note, format, arguments);
    va_end(arguments);
    buf_trim_end(&note);
    output->display(output, json_pack("{so}", "text/plain", json_text(note.data)), false);
    buf_release(&note);
}

enum answer output_read_answer(const json_t *reply, struct buf *line)
{
    const json_t *value = json_object_get(reply, "value");

    /* The protocol has no end of file; by convention Ctrl-D stands for it. */
    if (!json_is_string(value) || text_equal(json_string_value(value), "\x04"))
        return ANSWER_END_OF_FILE;
    buf_add(line, json_string_value(value), json_string_length(value));
    return ANSWER_LINE;
}
