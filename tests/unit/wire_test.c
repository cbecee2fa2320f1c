/* Signing, replay refusal and pacing. */
#include "jupyter/pace.h"
#include "jupyter/wire.h"
#include "unit.h"

static bool accepts(struct wire *wire, const struct frames *frames)
{
    struct error err;
    struct message *message = wire_decode(wire, frames, &err);
    bool accepted = message != NULL;

    message_free(message);
    return accepted;
}

TEST(any_changed_byte_is_refused_and_so_is_a_replay)
{
    struct error err;
    struct wire *wire = wire_new("hmac-sha256", "key", &err);
    struct frames frames = {0};

    wire_encode(wire, NULL, "execute_request", json_pack("{ss}", "code", "x"), &frames);
    for (size_t frame = 0; frame < frames.count; frame++) {
        for (size_t at = 0; at < frames.items[frame].length; at++) {
            frames.items[frame].data[at] ^= 1;
            assert_false(accepts(wire, &frames));
            frames.items[frame].data[at] ^= 1;
        }
    }
    assert_true(accepts(wire, &frames));
    assert_false(accepts(wire, &frames));
    frames_release(&frames);
    wire_free(wire);
}

TEST(allowance_comes_back_after_three_seconds)
{
    struct pace pace = {0};
    size_t whole = pace_allowance(&pace, 100);

    assert_in_range(whole, 2000000, 3000000);
    pace_record(&pace, 100, whole - 5);
    assert_int_equal(pace_allowance(&pace, 103), 5);
    assert_int_equal(pace_allowance(&pace, 103.5), whole);
    for (int i = 0; i < 2900; i++)
        pace_record(&pace, 104, 1);
    assert_int_equal(pace_allowance(&pace, 105), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_changed_byte_is_refused_and_so_is_a_replay),
        cmocka_unit_test(allowance_comes_back_after_three_seconds),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
