/* The magics that explain the others. */
#include "notebook/magics/help.h"

#include "notebook/assist/help.h"

bool magic_help(struct cell *cell, const struct magic_call *call)
{
    return help_show(cell, call->words.count ? call->words.items[0] : "");
}

bool magic_lsmagic(struct cell *cell, const struct magic_call *call)
{
    struct buf lines = BUF_INIT, cells = BUF_INIT;

    (void)call;
    for (size_t i = 0; i < magic_count; i++)
        buf_addf(text_starts(magic_table[i].name, "%%") ? &cells : &lines, " %s",
                 magic_table[i].name);
    cell_say(cell, "Line magics:%s\nCell magics:%s", buf_text(&lines), buf_text(&cells));
    buf_release(&cells);
    buf_release(&lines);
    return true;
}
