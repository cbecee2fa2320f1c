/* The names that a kernel's text gives to its arrays. */
#include "source/cxx/kernel_names.h"

#include "unit.h"

static void assert_name(const char *text, const struct token *found, const char *expected)
{
    if (expected ? !found || !token_is(found, expected) : found != NULL)
        fail_msg("%s\nshould give %s", text, expected ? expected : "no name");
}

TEST(a_parameter_is_named_unless_its_position_is_in_doubt)
{
    /* The second of two parameters, of the kernel on line 2. */
    static const char *const cases[][2] = {
        {"%%cu -p\n__global__ void k(int n, const float *__restrict__ b) { b; }", "b"},
        {"void __global__ BOUNDS(32) k(P<int, int> a,\nfloat b[][4])\n{ b; }", "b"},
        {"__global__ void j(int *x, int *y) {}\n__global__ void k(int *a, int *b = 0) { b; }", "b"},
        {"\n__global__ void j(int *x, int *y); __global__ void k(int *a, int *b) { b; }", "b"},
        {"\n__global__ void j(int *x, int *y) {} __global__ void k(int *a, int *b) { b; }", NULL},
        {"\n__global__ void k(int *a, float *RESTRICT b) { b; }", "b"},
        {"\n__global__ void k(int *a, int *b UNUSED) { b; }", NULL},
        {"\n__global__ void k(int *a, T... b) { b; }", NULL},
        {"\n__global__ void k(TWO_PARAMETERS) { b; }", NULL},
        {"\n__global__ void k(int *a,\n#if A\nint *b\n#else\nint *c\n#endif\n) { b; }", NULL},
        {"\nKERNEL k(int *a, int *b) { b; }", NULL},
    };

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct syntax syntax = syntax_of(tokens_read(cases[i][0], strlen(cases[i][0])));

        assert_name(cases[i][0], kernel_names_parameter(&syntax, 2, 1, 2), cases[i][1]);
        syntax_release(&syntax);
    }
}

TEST(dynamic_shared_memory_is_named_if_it_has_one_name)
{
    static const char *const cases[][2] = {
        {"extern __shared__ int g[];\n__global__ void k() { extern __shared__ T s[][4]; }", "s"},
        {"extern __shared__ int g[];\n__global__ void k() { __shared__ int t[4]; }", "g"},
        {"\n__global__ void k() { extern __shared__ int s[], t[]; }", NULL},
        {"__global__ void j() { extern __shared__ int s[]; }\n__global__ void k() {}", NULL},
    };

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct syntax syntax = syntax_of(tokens_read(cases[i][0], strlen(cases[i][0])));

        assert_name(cases[i][0], kernel_names_dynamic_shared(&syntax, 2), cases[i][1]);
        syntax_release(&syntax);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_parameter_is_named_unless_its_position_is_in_doubt),
        cmocka_unit_test(dynamic_shared_memory_is_named_if_it_has_one_name),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
