/* The reader of gdb's machine interface, on what gdb and cuda-gdb were recorded to write. */
#include "debug/mi.h"

#include "base/files.h"
#include "base/text.h"
#include "unit.h"

/* From each record's token, kind and class, such as "4^done", to its results; the last counts. */
static json_t *read_recorded(const char *name)
{
    char *path =
        xasprintf("%s/tests/data/recorded/mi/%s", getenv("srcdir") ? getenv("srcdir") : ".", name);
    json_t *records = json_object();
    struct strv lines = STRV_INIT;
    struct buf text = BUF_INIT;

    assert_true(file_read(path, &text));
    strv_split(&lines, text.data, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        struct mi_record record = mi_read(lines.items[i], strlen(lines.items[i]));
        char *key = xasprintf("%ld%c%s", record.token, record.kind, record.class);

        assert_int_equal(!record.kind, text_starts(lines.items[i], "(gdb)"));
        json_object_set_new(records,
                            json_object_get(record.results, "exception_name") ? "exception" : key,
                            record.results);
        free(key);
    }
    strv_release(&lines);
    buf_release(&text);
    free(path);
    return records;
}

/* Follows names and indices, parted by blanks. */
static const char *text_at(const json_t *value, const char *path)
{
    struct strv steps = STRV_INIT;

    strv_split(&steps, path, " ");
    for (size_t i = 0; i < steps.count; i++)
        value = json_is_array(value) ? json_array_get(value, strtoul(steps.items[i], NULL, 10))
                                     : json_object_get(value, steps.items[i]);
    strv_release(&steps);
    assert_true(json_is_string(value));
    return json_string_value(value);
}

TEST(gdb_is_read)
{
    json_t *records = read_recorded("gdb.txt");

    assert_string_equal(text_at(records, "2^done bkpt thread-groups 0"), "i1");
    assert_string_equal(text_at(records, "4^done stack 0 func"), "main");
    assert_string_equal(text_at(records, "5^done variables 1 name"), "p");
    assert_string_equal(text_at(records, "8^done value"), "\"größe \\\"x\\\"\\n\"");
    assert_string_equal(text_at(records, "9^error msg"),
                        "No symbol \"nothing\" in current context.");
    assert_string_equal(text_at(records, "10^done BreakpointTable body 0 line"), "5");
    assert_string_equal(text_at(records, "0*stopped exit-code"), "01");
    assert_int_equal(mi_number(json_object_get(json_object_get(records, "2^done"), "bkpt"), "addr"),
                     0x1285);
    json_decref(records);
}

TEST(cuda_gdb_is_read)
{
    json_t *lanes = read_recorded("cuda-gdb-lanes.txt"),
           *fault = read_recorded("cuda-gdb-fault.txt");

    assert_string_equal(text_at(lanes, "13^done InfoCudaLanesTable body 31 state"), "divergent");
    assert_string_equal(text_at(lanes, "14^done CudaFocus threadIdx"), "(1,0,0)");
    assert_string_equal(text_at(lanes, "17^done children 3 type"), "@shared int");
    assert_string_equal(text_at(fault, "exception signal-name"), "CUDA_EXCEPTION_4");
    assert_string_equal(text_at(fault, "exception frame args 2 value"), "1");
    assert_string_equal(text_at(fault, "0~ text"), "The program no longer exists.\n");
    json_decref(lanes);
    json_decref(fault);
}

TEST(a_damaged_line_is_no_record)
{
    static const char *const lines[] = {"",
                                        "12",
                                        "^",
                                        "^done,",
                                        "^done,a",
                                        "^done,a=\"x",
                                        "^done,a=[\"x\"}",
                                        "~text",
                                        "^done,a=\"x\\",
                                        "*stopped,a={} "};
    struct buf deep = BUF_INIT;

    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_int_equal(mi_read(lines[i], strlen(lines[i])).kind, 0);
    buf_adds(&deep, "^done,a=");
    for (int i = 0; i < 1000000; i++)
        buf_addc(&deep, '[');
    assert_int_equal(mi_read(deep.data, deep.length).kind, 0);
    buf_release(&deep);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gdb_is_read),
        cmocka_unit_test(cuda_gdb_is_read),
        cmocka_unit_test(a_damaged_line_is_no_record),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
