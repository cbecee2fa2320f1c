/* Drops a name's return type and parameters, and what is too long to read. */
#include "report/layout/kernel_name.h"

#include "base/buf.h"
#include "base/text.h"
#include "base/utf8.h"

#include <string.h>

enum { LONGEST = 64 };

static void drop_parameters(struct buf *name)
{
    int depth = 0;

    for (size_t at = name->length; text_ends(buf_text(name), ")") && at-- > 1;) {
        depth += (name->data[at] == ')') - (name->data[at] == '(');
        if (depth == 0) {
            buf_truncate(name, at);
            return;
        }
    }
}

char *kernel_name_shorten(const char *demangled)
{
    const char *after_type = text_after(demangled, "void ");
    struct buf name = BUF_INIT;

    buf_adds(&name, after_type ? after_type : demangled);
    buf_replace(&name, "(anonymous namespace)::", "");
    drop_parameters(&name);

    const char *arguments = strchr(buf_text(&name), '<');
    if (name.length > LONGEST && arguments) {
        buf_truncate(&name, (size_t)(arguments - name.data));
        buf_adds(&name, "<…>");
    }

    size_t kept = utf8_offset(buf_text(&name), name.length, LONGEST + LONGEST / 2);
    if (kept < name.length) {
        buf_truncate(&name, kept);
        buf_adds(&name, "…");
    }
    return buf_detach(&name);
}
