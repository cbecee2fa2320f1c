/* An output that first listens in on another, and then stands in for it. */
#include "run/replay.h"

/* NULL while replaying. */
static struct output *client_of(struct output *output)
{
    struct replay *replay = (struct replay *)output;

    return replay->is_replaying ? NULL : replay->client;
}

static void on_stream(struct output *output, enum stream stream, const char *bytes, size_t length)
{
    if (client_of(output))
        client_of(output)->stream(client_of(output), stream, bytes, length);
}

static void on_display(struct output *output, json_t *data, bool is_result)
{
    if (client_of(output))
        client_of(output)->display(client_of(output), data, is_result);
    else
        json_decref(data);
}

static void on_update(struct output *output, json_t *data, const char *id, bool is_first)
{
    if (client_of(output))
        client_of(output)->update(client_of(output), data, id, is_first);
    else
        json_decref(data);
}

static void on_status(struct output *output, const char *text)
{
    if (client_of(output))
        client_of(output)->status(client_of(output), text);
}

static bool is_congested(struct output *output)
{
    return client_of(output) && client_of(output)->congested(client_of(output));
}

static void on_ask(struct output *output)
{
    if (client_of(output))
        client_of(output)->ask(client_of(output));
}

static enum answer on_answer(struct output *output, struct buf *line)
{
    struct replay *replay = (struct replay *)output;

    if (!replay->is_replaying) {
        enum answer answer = replay->client->answer(replay->client, line);

        if (answer == ANSWER_LINE)
            strv_push(&replay->answers, buf_text(line));
        return answer;
    }
    if (replay->next_answer == replay->answers.count)
        return ANSWER_END_OF_FILE;
    buf_adds(line, replay->answers.items[replay->next_answer++]);
    return ANSWER_LINE;
}

void replay_record(struct replay *replay, struct output *client)
{
    *replay = (struct replay){.output = {.stream = on_stream,
                                         .display = on_display,
                                         .congested = is_congested,
                                         .input = client->input,
                                         .ask = on_ask,
                                         .answer = on_answer,
                                         .update = client->update ? on_update : NULL,
                                         .overflow = client->overflow,
                                         .status = client->status ? on_status : NULL},
                              .client = client};
}

void replay_rewind(struct replay *replay)
{
    replay->is_replaying = true;
    replay->next_answer = 0;
    replay->output.update = on_update;
    replay->output.input = replay->answers.count ? INPUT_ASKED : INPUT_NONE;
}

void replay_release(struct replay *replay)
{
    strv_release(&replay->answers);
}
