/* Asks the process what the variables point to. */
#include "notebook/live/listing.h"

#include "base/alloc.h"
#include "base/json.h"
#include "base/text.h"
#include "events/event.h"
#include "notebook/live/losses.h"
#include "notebook/live/process.h"
#include "notebook/state/state.h"
#include "report/layout/quantity.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_TYPE = 100 };

static json_t *survey(struct cell *cell)
{
    losses_settle(cell, NULL);

    json_t *news = process_do(cell, "survey", &STRV_INIT);
    losses_settle(cell, news);
    return news;
}

static void add_type(const struct variable *variable, struct buf *out)
{
    static const char *const plainer[][2] = {{"long long unsigned int", "unsigned long long"},
                                             {"long unsigned int", "unsigned long"},
                                             {"short unsigned int", "unsigned short"},
                                             {"long int", "long"},
                                             {"short int", "short"},
                                             {"CUstream_st*", "cudaStream_t"},
                                             {"CUevent_st*", "cudaEvent_t"},
                                             {"CUgraph_st*", "cudaGraph_t"},
                                             {"CUgraphExec_st*", "cudaGraphExec_t"},
                                             {"cublasContext*", "cublasHandle_t"},
                                             {"curandGenerator_st*", "curandGenerator_t"},
                                             {"main()::", ""},
                                             {"> >", ">>"}};
    struct buf type = BUF_INIT;

    buf_adds(&type, strstr(variable->type, "dl_wrapper") ? "<device lambda>" : variable->type);
    for (size_t i = 0; i < COUNT_OF(plainer); i++)
        buf_replace(&type, plainer[i][0], plainer[i][1]);
    buf_addf(out, "%.*s%s%s%s", LONGEST_TYPE, type.data, type.length > LONGEST_TYPE ? "..." : "",
             variable->extents, variable->is_reference ? "&" : "");
    buf_release(&type);
}

static void add_pointee(const json_t *news, const struct variable *variable, struct buf *out)
{
    for (size_t i = 0; i < json_array_size(news); i++) {
        const json_t *event = json_array_get(news, i);

        if (event_is(event, JC_EVENT_POINTEE) &&
            json_get_integer(event, "number", -1) == variable->number)
            buf_addf(out, "  points to %s of %s memory",
                     quantity_bytes((double)json_get_integer(event, "bytes", 0)).text,
                     json_get_text(event, "kind", ""));
    }
}

void listing_add_variables(struct cell *cell, struct buf *table)
{
    const struct variables *variables = &cell->notebook->live.contents.variables;
    json_t *news = survey(cell);

    for (size_t i = 0; i < variables->count; i++) {
        const struct variable *variable = &variables->items[i];
        struct buf title = BUF_INIT;

        if (variable->place == VARIABLE_DEVICE)
            continue;
        buf_addf(&title, "%s%s: ", variable->qualifier, variable->name);
        add_type(variable, &title);
        buf_addf(table, LISTING_ROW, variable->is_lost ? "lost variable" : "variable", title.data,
                 variable->cell.text, variable->line);
        buf_trim_end(table);
        add_pointee(news, variable, table);
        buf_addc(table, '\n');
        buf_release(&title);
    }
    json_decref(news);
}

void listing_add_state(struct cell *cell, struct buf *text)
{
    const struct live *live = &cell->notebook->live;
    json_t *news = survey(cell);
    const json_t *memory = losses_find_news(news, JC_EVENT_MEMORY);
    long long count = json_get_integer(memory, "allocations", 0);
    long long unreached = json_get_integer(memory, "unreached", 0);
    struct buf names = BUF_INIT;
    size_t kept = losses_list(&live->contents.variables, false, &names);

    if (memory)
        buf_addf(text, "on, on %s: %zu variable%s, and %s in %lld allocation%s",
                 live->device->title, kept, text_plural((long long)kept),
                 quantity_bytes((double)json_get_integer(memory, "held", 0)).text, count,
                 text_plural(count));
    else
        buf_adds(text, "on, and nothing is held");
    if (unreached)
        buf_addf(text, "; no variable leads to %s of that", quantity_bytes((double)unreached).text);
    buf_release(&names);
    if (losses_list(&live->contents.variables, true, &names))
        buf_addf(text, "\nLost: %s. %%replay rebuilds what is lost.", names.data);
    buf_release(&names);
    json_decref(news);
}
