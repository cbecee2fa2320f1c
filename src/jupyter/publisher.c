/* The output of one execute request. */
#include "jupyter/publisher.h"

#include "base/text.h"
#include "base/utf8.h"
#include "jupyter/pace.h"

#include <stdlib.h>

static const double BATCH_SECONDS = 0.04;

enum {
    PIECE_SIZE = 65536,
    BACKLOG_LIMIT = 131072,
    PICTURE_DISCOUNT = 10,

    /* JupyterLab shows 50 outputs, so past this, streams that alternate are gathered up. */
    ORDERED_MESSAGES = 40,
};

/* Something waiting to go out: a run of one stream, a display, or a prompt. */
struct item {
    const char *type;
    enum stream stream;
    struct buf text;
    json_t *content; /* NULL for a stream */
};

struct publisher {
    struct output output;
    struct publisher_spec spec;
    struct item *items;
    size_t count;
    size_t backlog;
    struct buf split_characters[STREAM_COUNT];
    struct pace pace;
    struct watch timer;
    char *result;
    bool prompting;
    enum answer answer;
    struct buf line;
};

static void publish(struct publisher *publisher, const char *type, json_t *content)
{
    size_t size =
        channels_publish(publisher->spec.channels, publisher->spec.request, type, content);

    /* The server limits only the bytes of streams. A picture's count for less, so animations flow.
     */
    pace_record(&publisher->pace, loop_now(),
                text_ends(type, "display_data") ? size / PICTURE_DISCOUNT : size);
}

/* Returns whether the item has gone in full. */
static bool send_text(struct publisher *publisher, struct item *item, bool paced)
{
    while (item->text.length) {
        size_t size = item->text.length < PIECE_SIZE ? item->text.length : PIECE_SIZE;

        if (paced && pace_allowance(&publisher->pace, loop_now()) < size)
            return false;
        size -= utf8_incomplete_tail(item->text.data, size);
        publish(publisher, "stream",
                json_pack("{ssso}", "name", item->stream == STREAM_OUT ? "stdout" : "stderr",
                          "text", json_stringn_nocheck(item->text.data, size)));
        buf_drop_front(&item->text, size);
        publisher->backlog -= size;
    }
    buf_release(&item->text);
    return true;
}

static bool send_item(struct publisher *publisher, struct item *item, bool paced)
{
    if (!item->content)
        return send_text(publisher, item, paced);
    if (paced && !pace_allowance(&publisher->pace, loop_now()))
        return false;
    if (!text_equal(item->type, "input_request")) {
        publish(publisher, item->type, item->content);
        return true;
    }
    /* A late reply to an earlier prompt must not answer this one. */
    channels_receive(publisher->spec.channels, CHANNEL_STDIN);
    channels_send(publisher->spec.channels, CHANNEL_STDIN, publisher->spec.request, item->type,
                  item->content);
    publisher->prompting = true;
    return true;
}

static void schedule(struct publisher *publisher)
{
    if (publisher->count && publisher->timer.deadline == 0)
        publisher->timer.deadline = loop_now() + BATCH_SECONDS;
}

static void send_waiting(struct publisher *publisher, bool paced)
{
    size_t sent = 0;

    while (sent < publisher->count && send_item(publisher, &publisher->items[sent], paced))
        sent++;
    for (size_t i = sent; i < publisher->count; i++)
        publisher->items[i - sent] = publisher->items[i];
    publisher->count -= sent;
    schedule(publisher);
}

static void on_timer(void *context)
{
    send_waiting(context, true);
}

static struct item *item_for_stream(struct publisher *publisher, enum stream stream)
{
    size_t recent = pace_recent_messages(&publisher->pace, loop_now()) + publisher->count;
    size_t reach = recent < ORDERED_MESSAGES ? 1 : 2;

    for (size_t i = publisher->count; i-- > 0 && reach-- > 0 && !publisher->items[i].content;)
        if (publisher->items[i].stream == stream)
            return &publisher->items[i];

    struct item *item = APPEND(publisher->items, publisher->count);
    item->stream = stream;
    return item;
}

static void queue_text(struct publisher *publisher, enum stream stream, size_t length)
{
    struct buf *received = &publisher->split_characters[stream];

    if (!length)
        return;

    struct buf *text = &item_for_stream(publisher, stream)->text;
    size_t before = text->length;
    utf8_repair(text, received->data, length);
    publisher->backlog += text->length - before;
    buf_drop_front(received, length);
}

static void on_stream(struct output *output, enum stream stream, const char *bytes, size_t length)
{
    struct publisher *publisher = (struct publisher *)output;
    struct buf *received = &publisher->split_characters[stream];

    if (publisher->spec.silent)
        return;
    buf_add(received, bytes, length);
    queue_text(publisher, stream,
               received->length - utf8_incomplete_tail(received->data, received->length));
    if (publisher->backlog >= PIECE_SIZE)
        send_waiting(publisher, true);
    schedule(publisher);
}

static void queue_message(struct publisher *publisher, const char *type, json_t *content)
{
    *APPEND(publisher->items, publisher->count) = (struct item){.type = type, .content = content};
}

static void on_display(struct output *output, json_t *data, bool is_result)
{
    struct publisher *publisher = (struct publisher *)output;

    if (is_result)
        xreplace(&publisher->result, json_get_text(data, "text/plain", NULL));
    if (publisher->spec.silent) {
        json_decref(data);
        return;
    }

    json_t *content = json_pack("{sos{}}", "data", data, "metadata");
    if (is_result)
        json_object_set_new(content, "execution_count",
                            json_integer(publisher->spec.execution_count));
    queue_message(publisher, is_result ? "execute_result" : "display_data", content);
    schedule(publisher);
}

/* A frame that has not gone out yet is overtaken, so a fast animation cannot pile up. */
static void on_update(struct output *output, json_t *data, const char *id, bool is_first)
{
    struct publisher *publisher = (struct publisher *)output;

    if (publisher->spec.silent) {
        json_decref(data);
        return;
    }
    for (size_t i = 0; i < publisher->count; i++) {
        json_t *content = publisher->items[i].content;

        if (text_equal(json_get_text(json_object_get(content, "transient"), "display_id", ""),
                       id)) {
            json_object_set_new(content, "data", data);
            return;
        }
    }
    queue_message(publisher, is_first ? "display_data" : "update_display_data",
                  json_pack("{sos{}s{so}}", "data", data, "metadata", "transient", "display_id",
                            json_text(id)));
    schedule(publisher);
}

static bool is_congested(struct output *output)
{
    return ((struct publisher *)output)->backlog >= BACKLOG_LIMIT;
}

static void on_ask(struct output *output)
{
    struct publisher *publisher = (struct publisher *)output;

    publisher->answer = ANSWER_PENDING;
    /* Another socket carries the prompt, so the text before it is given a head start. */
    send_waiting(publisher, true);
    queue_message(publisher, "input_request", json_pack("{sssb}", "prompt", "", "password", 0));
    publisher->timer.deadline = loop_now() + BATCH_SECONDS / 2;
}

static enum answer on_answer(struct output *output, struct buf *line)
{
    struct publisher *publisher = (struct publisher *)output;

    if (publisher->answer == ANSWER_LINE)
        buf_add(line, publisher->line.data, publisher->line.length);
    return publisher->answer;
}

void publisher_take_input(struct publisher *publisher, const struct message *reply)
{
    const json_t *value = json_object_get(reply->content, "value");

    if (!publisher->prompting)
        return;
    publisher->prompting = false;
    buf_truncate(&publisher->line, 0);
    buf_add(&publisher->line, json_string_value(value), json_string_length(value));
    /* The protocol has no end of file; by convention Ctrl-D stands for it. */
    publisher->answer = !json_is_string(value) || text_equal(publisher->line.data, "\x04")
                            ? ANSWER_END_OF_FILE
                            : ANSWER_LINE;
}

struct publisher *publisher_new(const struct publisher_spec *spec)
{
    struct publisher *publisher = xcalloc(1, sizeof *publisher);

    publisher->spec = *spec;
    publisher->output = (struct output){.stream = on_stream,
                                        .display = on_display,
                                        .congested = is_congested,
                                        .input = spec->allow_stdin ? INPUT_ASKED : INPUT_NONE,
                                        .ask = on_ask,
                                        .answer = on_answer,
                                        .update = on_update};
    publisher->timer = (struct watch){.fd = -1, .callback = on_timer, .context = publisher};
    loop_add(spec->loop, &publisher->timer);
    return publisher;
}

struct output *publisher_output(struct publisher *publisher)
{
    return &publisher->output;
}

const char *publisher_result(const struct publisher *publisher)
{
    return publisher->result;
}

static void drop_unsent_prompts(struct publisher *publisher)
{
    size_t kept = 0;

    for (size_t i = 0; i < publisher->count; i++) {
        if (text_equal(publisher->items[i].type, "input_request"))
            json_decref(publisher->items[i].content);
        else
            publisher->items[kept++] = publisher->items[i];
    }
    publisher->count = kept;
}

void publisher_finish(struct publisher *publisher)
{
    drop_unsent_prompts(publisher);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        queue_text(publisher, stream, publisher->split_characters[stream].length);
    send_waiting(publisher, true);
    while (publisher->count && !loop_interrupted(publisher->spec.loop))
        loop_step(publisher->spec.loop, -1);
    send_waiting(publisher, false);
}

void publisher_free(struct publisher *publisher)
{
    loop_remove(publisher->spec.loop, &publisher->timer);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        buf_release(&publisher->split_characters[stream]);
    buf_release(&publisher->line);
    free(publisher->items);
    free(publisher->result);
    free(publisher);
}
