/* Lines and tables are set in a typewriter font, so that their width is known without TeX. */
#include "report/layout/latex.h"

#include "base/strv.h"
#include "base/utf8.h"
#include "source/cell/cell_name.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In points. The page is that of nbconvert's template. */
static const double PAGE_WIDTH = 469, LARGEST_FONT = 9, SMALLEST_FONT = 7;
/* As a share of the font's size, rounded up. */
static const double CHARACTER_WIDTH = 0.535;

/* In characters. A PAGE of them fits in the smallest font, and a ROOMY_PAGE in the largest. */
enum { PAGE = 124, ROOMY_PAGE = 97, GAP = 2, NARROWEST_WRAPPED = 18 };

static void add_character(struct buf *out, const char *at)
{
    static const char *const names[128] = {
        ['\\'] = "textbackslash", ['^'] = "textasciicircum",  ['~'] = "textasciitilde",
        ['<'] = "textless",       ['>'] = "textgreater",      ['|'] = "textbar",
        ['"'] = "textquotedbl",   ['\''] = "textquotesingle", ['`'] = "textasciigrave",
    };
    unsigned char byte = (unsigned char)*at;

    if (byte < COUNT_OF(names) && names[byte])
        buf_addf(out, "\\%s{}", names[byte]);
    else if (strchr("#$%&_{}", byte))
        buf_addf(out, "\\%c", byte);
    else if (byte <= ' ' || byte == 127)
        buf_adds(out, "\\ ");
    else if (strchr("-,", byte) && at[1] == *at)
        buf_addf(out, "%c\\/", byte); /* or the two would become a dash or a quote */
    else
        buf_addc(out, *at);
}

/* A cell's name stays in one piece, so that its label can still be put in. */
static bool may_break(const char *word, size_t width)
{
    size_t length = strcspn(word, " ");

    return utf8_count(word, length) > width &&
           !memmem(word, length, CELL_NAME_PREFIX, strlen(CELL_NAME_PREFIX));
}

/* A word of more than `width` characters may be broken anywhere. */
static void add_text(struct buf *out, const char *text, size_t length, size_t width)
{
    struct buf valid = BUF_INIT;
    bool is_long = false;

    utf8_repair(&valid, text, length);
    for (const char *at = buf_text(&valid); *at; at++) {
        if (at == valid.data || at[-1] == ' ')
            is_long = may_break(at, width);
        else if (is_long && (*at & 0xC0) != 0x80)
            buf_adds(out, "\\penalty0{}");
        add_character(out, at);
    }
    buf_release(&valid);
}

static void add_paragraph(struct buf *out, const char *font, const char *text)
{
    buf_addf(out, "\\par\\smallskip{\\raggedright%s ", font);
    add_text(out, text, strlen(text), PAGE / 2);
    buf_adds(out, "\\par}\n");
}

void latex_keep_with_next(struct buf *out)
{
    buf_adds(out, "\\nopagebreak\\csname @afterheading\\endcsname\n");
}

void latex_heading(struct buf *out, const char *text)
{
    /* A long table may always begin a new page, so this asks for room for its first rows. */
    buf_adds(out, "\\par\\vskip 8em\\penalty9999\\vskip-8em");
    add_paragraph(out, "\\bfseries", text);
    latex_keep_with_next(out);
}

void latex_remark(struct buf *out, const char *text)
{
    add_paragraph(out, "\\footnotesize", text);
}

/* Opens a group, in the largest font in which a line of `width` characters fits. */
static void begin_typewriter(struct buf *out, size_t width)
{
    double fitting = floor(PAGE_WIDTH / CHARACTER_WIDTH / (double)width);
    double size = fmax(SMALLEST_FONT, fmin(LARGEST_FONT, fitting));

    buf_addf(out, "\\par{\\ttfamily\\fontsize{%.0f}{%.0f}\\selectfont\\setlength{\\parskip}{0pt}\n",
             size, size + 2);
}

void latex_lines(struct buf *out, const char *text)
{
    struct strv lines = STRV_INIT;
    size_t widest = 0;

    for (const char *at = text + strspn(text, "\n"); *at; at += *at == '\n') {
        size_t length = strcspn(at, "\n"), width = utf8_count(at, length);

        strv_pushf(&lines, "%.*s", (int)length, at);
        widest = width > widest ? width : widest;
        at += length;
    }
    if (widest) {
        begin_typewriter(out, widest);
        buf_adds(out, "\\raggedright\\smallskip\n");
        for (size_t i = 0; i < lines.count; i++) {
            buf_adds(out, "\\mbox{}");
            add_text(out, lines.items[i], strlen(lines.items[i]), PAGE);
            buf_adds(out, "\\par\n");
        }
        buf_adds(out, "}\n");
    }
    strv_release(&lines);
}

static size_t longest_word(const char *text)
{
    size_t longest = 0;

    for (const char *at = text; *at; at += strspn(at, " ")) {
        size_t length = strcspn(at, " "), width = utf8_count(at, length);

        longest = width > longest ? width : longest;
        at += length;
    }
    return longest;
}

/* Returns the sum, with a gap for each. Any column fits beside the first. */
static size_t measure(const struct latex_table *table, bool wraps_headings, size_t *widths)
{
    size_t total = 0;

    for (size_t i = 0; i < table->column_count; i++) {
        const char *heading = table->cells[i];
        size_t least =
            wraps_headings ? longest_word(heading) : utf8_count(heading, strlen(heading));
        size_t most = i ? PAGE - GAP - widths[0] : PAGE / 2, cells = table->columns[i].width;

        widths[i] = cells && least > cells ? least : cells;
        widths[i] = widths[i] < most ? widths[i] : most;
        total += widths[i] ? widths[i] + GAP : 0;
    }
    return total;
}

/* Headings give way first, and then the widest of the columns that may wrap. */
static void choose_widths(const struct latex_table *table, size_t *widths)
{
    if (measure(table, false, widths) <= ROOMY_PAGE + GAP)
        return;
    for (size_t total = measure(table, true, widths); total > PAGE + GAP; total--) {
        size_t *widest = NULL;

        for (size_t i = 0; i < table->column_count; i++)
            if (table->columns[i].may_wrap && widths[i] > (widest ? *widest : NARROWEST_WRAPPED))
                widest = &widths[i];
        if (!widest)
            break;
        --*widest;
    }
}

/* A table's columns whose width is not 0. */
static void add_part(struct buf *out, const struct latex_table *table, const size_t *widths,
                     size_t total)
{
    begin_typewriter(out, total);
    buf_addf(out, "\\setlength{\\tabcolsep}{%.3fem}\n\\begin{longtable}[l]{@{}", CHARACTER_WIDTH);
    for (size_t i = 0; i < table->column_count; i++)
        if (widths[i])
            buf_addf(out, ">{\\ragged%s\\arraybackslash}p{%.2fem}",
                     table->columns[i].is_number ? "left" : "right",
                     CHARACTER_WIDTH * (double)widths[i]);
    buf_adds(out, "@{}}\n\\toprule\n");
    for (size_t row = 0; row < table->row_count; row++) {
        const char *separator = "";

        for (size_t i = 0; i < table->column_count; i++) {
            const char *cell = table->cells[row * table->column_count + i];

            if (!widths[i])
                continue;
            /* The box keeps a leading [ or * from being read as an option of the last line. */
            buf_addf(out, "%s\\mbox{}", separator);
            add_text(out, cell, strlen(cell), widths[i]);
            separator = " & ";
        }
        buf_adds(out, row ? "\\mbox{} \\\\\n" : "\\mbox{} \\\\\n\\midrule\\endhead\n");
    }
    buf_adds(out, "\\bottomrule\n\\end{longtable}}\n");
}

void latex_table(struct buf *out, const struct latex_table *table)
{
    size_t count = table->column_count;
    size_t *widths = xcalloc(2 * count + 1, sizeof *widths), *part = widths + count;
    size_t next = 1;

    choose_widths(table, widths);
    do {
        size_t total = widths[0];

        memset(part, 0, count * sizeof *part);
        part[0] = widths[0];
        for (; next < count && (!widths[next] || total + GAP + widths[next] <= PAGE); next++) {
            part[next] = widths[next];
            total += widths[next] ? GAP + widths[next] : 0;
        }
        if (total)
            add_part(out, table, part, total);
    } while (next < count);
    free(widths);
}
