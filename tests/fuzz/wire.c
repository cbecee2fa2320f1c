/* Frames from a client: none passes without its signature, and any that does can be answered. */
#include "jupyter/wire.h"
#include "fuzz.h"
#include "jupyter/history.h"

static struct frames split_frames(const uint8_t *data, size_t size)
{
    struct frames frames = {0};

    for (size_t start = 0, at = 0; at <= size; at++) {
        if (at == size || data[at] == FUZZ_SEPARATOR[0]) {
            frames_add(&frames, data + start, at - start);
            start = at + 1;
        }
    }
    return frames;
}

static void answer(struct wire *signing, const struct message *request)
{
    struct history history = {0};
    struct frames frames = {0};
    struct error err;

    history_add(&history, 1, "6 * 7", "42");
    history_add(&history, 2, "%errors", NULL);

    json_t *content = json_pack("{so}", "history", history_answer(&history, request->content));
    wire_encode(signing, request, "history_reply", json_incref(content), &frames);

    struct message *reply = wire_decode(signing, &frames, &err);
    assert(reply && json_equal(reply->content, content));
    assert(!wire_decode(signing, &frames, &err));
    message_free(reply);
    json_decref(content);
    frames_release(&frames);
    history_release(&history);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct wire *signing, *keyless;
    struct frames frames = split_frames(data, size);
    struct error err;

    if (!signing) {
        signing = wire_new("hmac-sha256", "a key that no input knows", &err);
        keyless = wire_new("hmac-sha256", "", &err);
    }
    assert(!wire_decode(signing, &frames, &err));

    /* With no key, the input reaches all that lies behind the signature. */
    struct message *message = wire_decode(keyless, &frames, &err);
    if (message) {
        assert(message->content || message->problem);
        answer(signing, message);
    }
    message_free(message);
    frames_release(&frames);
    return 0;
}
