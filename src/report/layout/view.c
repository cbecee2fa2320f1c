/* The parts that all views share. Styles are inline, since notebooks may strip style sheets. */
#include "report/layout/view.h"

#include "base/utf8.h"
#include "report/layout/latex.h"
#include "report/layout/quantity.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void view_escape(struct buf *out, const char *text)
{
    struct buf valid = BUF_INIT;

    utf8_repair(&valid, text, strlen(text));
    for (const char *at = buf_text(&valid); *at; at++) {
        if (*at == '&')
            buf_adds(out, "&amp;");
        else if (*at == '<')
            buf_adds(out, "&lt;");
        else if (*at == '>')
            buf_adds(out, "&gt;");
        else if (*at == '"' || *at == '\'')
            buf_addf(out, "&#%d;", *at);
        else if ((unsigned char)*at < ' ' && *at != '\n' && *at != '\t')
            buf_addc(out, ' '); /* XML has no way to write these */
        else
            buf_addc(out, *at);
    }
    buf_release(&valid);
}

void view_base64(struct buf *out, const void *bytes, size_t length)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const unsigned char *data = bytes;

    for (size_t at = 0; at < length; at += 3) {
        size_t count = length - at < 3 ? length - at : 3;
        char group[4] = {'=', '=', '=', '='};
        unsigned bits = 0;

        for (size_t i = 0; i < count; i++)
            bits |= (unsigned)data[at + i] << (16 - 8 * i);
        for (size_t i = 0; i <= count; i++)
            group[i] = digits[bits >> (18 - 6 * i) & 63];
        buf_add(out, group, sizeof group);
    }
}

static void typeset_new_text(struct view *view)
{
    if (view->typeset < view->text.length)
        latex_lines(&view->latex, view->text.data + view->typeset);
}

void view_add_twins(struct view *view, const char *text, const char *latex)
{
    typeset_new_text(view);
    buf_adds(&view->text, text);
    buf_adds(&view->latex, latex);
    view->typeset = view->text.length;
}

static void add_paragraph(struct view *view, const char *style,
                          void (*typeset)(struct buf *, const char *), const char *format,
                          va_list arguments)
{
    struct buf words = BUF_INIT;
    size_t caption_length = view->caption.length;

    buf_vaddf(&words, format, arguments);
    typeset(&view->caption, buf_text(&words));
    view_add_twins(view, buf_text(&words), view->caption.data + caption_length);
    buf_addc(&view->text, '\n');
    buf_addf(&view->html, "<div style=\"%s\">", style);
    view_escape(&view->html, buf_text(&words));
    buf_adds(&view->html, "</div>\n");
    buf_release(&words);
}

void view_heading(struct view *view, const char *format, ...)
{
    va_list arguments;

    if (view->text.length)
        buf_addc(&view->text, '\n');
    va_start(arguments, format);
    add_paragraph(view, "font-weight:bold;margin:6px 0 4px 0", latex_heading, format, arguments);
    va_end(arguments);
}

void view_remark(struct view *view, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    add_paragraph(view, "font-size:12px;max-width:760px;margin:2px 0;opacity:0.8", latex_remark,
                  format, arguments);
    va_end(arguments);
}

void view_progress(struct view *view, double done, double total, const char *label)
{
    enum { PIXELS = 300, CHARACTERS = 30 };
    double share = done >= total ? 1 : total > 0 ? fmax(0, done / total) : 0;
    char *words = xasprintf("%.0f%% (%s of %s)%s%s", floor(100 * share), quantity_number(done).text,
                            quantity_number(total).text, *label ? " " : "", label);

    buf_addc(&view->text, '[');
    for (int i = 0; i < CHARACTERS; i++)
        buf_addc(&view->text, i + 1 <= share * CHARACTERS ? '#' : '.');
    buf_addf(&view->text, "] %s", words);
    for (int part = 0; part < 2; part++)
        buf_addf(
            &view->html,
            "<span style=\"display:inline-block;height:10px;width:%.0fpx;background-color:%s\">"
            "</span>",
            PIXELS * (part ? 1 - share : share), part ? "rgba(128,128,128,0.3)" : view_colour(0));
    buf_addc(&view->html, ' ');
    view_escape(&view->html, words);
    free(words);
}

/*
 * An image cannot see the page's colours, only whether the page or the system asks for dark ones.
 * It has a background of its own, so that it can be read even where that answer is wrong.
 */
static const char PAPER[] =
    "<style>@media (prefers-color-scheme:dark){svg{color:#e4e4e4}.paper{fill:#111}}</style>\n"
    "<rect class=\"paper\" width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n";

void view_figure(struct view *view, int width, int height, const char *elements,
                 const char *description)
{
    buf_truncate(&view->svg, 0);
    buf_addf(&view->svg,
             "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
             "viewBox=\"0 0 %d %d\" font-family=\"sans-serif\" font-size=\"12\" fill=\"" VIEW_INK
             "\" color=\"#333\">\n%s%s</svg>\n",
             width, height, width, height, PAPER, elements);
    buf_adds(&view->html, "<div><img src=\"data:image/svg+xml;base64,");
    view_base64(&view->html, view->svg.data, view->svg.length);
    buf_adds(&view->html, "\" alt=\"");
    view_escape(&view->html, description);
    buf_adds(&view->html, "\"></div>\n");
}

void view_label(struct buf *svg, double x, double y, const char *anchor, const char *text)
{
    buf_addf(svg, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">", x, y, anchor);
    view_escape(svg, text);
    buf_adds(svg, "</text>\n");
}

const char *view_colour(size_t index)
{
    static const char *const colours[] = {"#3b8bdb", "#e8812b", "#3aa66b", "#d9534f",
                                          "#9b72cf", "#1fb0b8", "#d86bb0", "#b3a125"};

    return colours[index % COUNT_OF(colours)];
}

json_t *view_caption(const struct view *view)
{
    struct buf latex = BUF_INIT;

    if (!view->caption.length)
        return NULL;
    buf_adds(&latex, view->caption.data);
    latex_keep_with_next(&latex);

    json_t *data = json_pack("{ssssso}", "text/plain", "", "text/html", "", "text/latex",
                             json_text(latex.data));
    buf_release(&latex);
    return data;
}

json_t *view_finish(struct view *view)
{
    /* The classes keep MathJax from reading a user's dollar signs as mathematics. */
    struct buf html = BUF_INIT;

    buf_addf(&html, "<div class=\"tex2jax_ignore mathjax_ignore\">\n%s</div>",
             buf_text(&view->html));
    buf_trim_end(&view->text);

    json_t *data = json_pack("{soso}", "text/plain", json_text(buf_text(&view->text)), "text/html",
                             json_text(html.data));
    if (view->latex.length) {
        typeset_new_text(view);
        json_object_set_new(data, "text/latex", json_text(view->latex.data));
    }
    buf_release(&html);
    view_release(view);
    return data;
}

void view_release(struct view *view)
{
    buf_release(&view->text);
    buf_release(&view->html);
    buf_release(&view->svg);
    buf_release(&view->latex);
    buf_release(&view->caption);
    view->typeset = 0;
}
