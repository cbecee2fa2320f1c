/* What is shown in the same way through any output. */
#include "frontend/output.h"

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
