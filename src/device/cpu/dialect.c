/* The C++ that nvcc accepts and g++ does not. */
#include "device/cpu/dialect.h"

#include "base/alloc.h"
#include "base/strv.h"
#include "base/text.h"

#include <string.h>

static const char WARNING[] = ": warning: ", TAG[] = " [-fpermissive]";

static const struct leniency {
    const char *words;
    bool warns;
} leniencies[] = {
    {"changes meaning of", false}, /* using Cell = Cell<T>; */
    {"return-statement with no value", true},
    {"loses precision", true}, /* (int)pointer */
};

static const struct leniency *leniency_in(const char *text)
{
    for (size_t i = 0; i < COUNT_OF(leniencies); i++)
        if (strstr(text, leniencies[i].words))
            return &leniencies[i];
    return NULL;
}

bool dialect_may_forgive(const char *messages)
{
    return leniency_in(messages) != NULL;
}

bool dialect_judge(struct buf *output)
{
    struct strv lines = STRV_INIT;
    bool passes = true, is_dropped = false;

    if (!strstr(buf_text(output), TAG) && !dialect_may_forgive(buf_text(output)))
        return true;
    strv_split(&lines, buf_text(output), "\n");
    buf_truncate(output, 0);
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i], *verdict = line[0] == ' ' ? NULL : strstr(line, WARNING);
        const struct leniency *leniency = verdict ? leniency_in(verdict) : NULL;

        /* Quoted source and notes go with the message before them. */
        if (line[0] != ' ' && !strstr(line, ": note: "))
            is_dropped = leniency && !leniency->warns;
        if (verdict && !leniency && text_ends(line, TAG)) {
            buf_addf(output, "%.*s: error: %s\n", (int)(verdict - line), line,
                     verdict + strlen(WARNING));
            passes = false;
        } else if (!is_dropped) {
            buf_addf(output, "%s\n", line);
        }
    }
    strv_release(&lines);
    return passes;
}
