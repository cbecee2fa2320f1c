/* What old notebooks install, and the advice on their errors. */
#include "base/text.h"
#include "report/failure/porting_advice.h"
#include "source/cell/plugin_install.h"
#include "unit.h"

TEST(only_the_plugin_is_taken_out_of_a_script)
{
    static const char *const cases[][2] = {
        {"pip install nvcc4jupyter", "true"},
        {"pip install -q nvcc4jupyter > /dev/null 2>&1 && ls", "true && ls"},
        {"a\n  sudo pip3 install numpy 'nvcc4jupyter>=1' # why\nb",
         "a\n  sudo pip3 install numpy # why\nb"},
        {"python -m pip install \\\n -i URL \\\n nvcc4jupyter\nb", "true \\\n  \\\n \nb"},
        {"if pip install nvcc4jupyter; then a; fi", "if true; then a; fi"},
        {"(pip install -e git+URL/nvcc4jupyter.git scipy)", "(pip install scipy)"},
        {"# it's\nn=$((1 << 4))\npip install nvcc_plugin", "# it's\nn=$((1 << 4))\ntrue"},
        {"cat <<-'E' >f\npip install nvcc4jupyter\n\tE\npip install nvcc4jupyter",
         "cat <<-'E' >f\npip install nvcc4jupyter\n\tE\ntrue"},
    };
    static const char *const untouched[] = {
        "",
        "pip install numpy # not nvcc4jupyter",
        "pip install numpy\nls nvcc4jupyter",
        "pip install numpy > nvcc4jupyter.log",
        "pip uninstall nvcc4jupyter",
        "echo pip install nvcc4jupyter",
        "a \"b; pip install nvcc4jupyter\"",
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *rest = plugin_install_remove(cases[i][0]);

        assert_non_null(rest);
        assert_string_equal(rest, cases[i][1]);
        free(rest);
    }
    for (size_t i = 0; i < COUNT_OF(untouched); i++)
        assert_null(plugin_install_remove(untouched[i]));
}

TEST(each_compilers_wording_gets_its_advice)
{
    static const char *const cases[][2] = {
        {"a:1: error: a value of type \"void *\" cannot be used to initialize an entity of type "
         "\"real **\" (aka \"float **\")\n  real **r = malloc(8);\n",
         ": (real **)malloc(...)\n"},
        {"a:1: error: a value of type \"void *\" cannot be assigned to an entity of type \"int "
         "(*)[4]\"\n  m = realloc(m, 64);\n",
         ": (int (*)[4])realloc(...)\n"},
        {"a:1: error: return value type does not match the function type\n  return malloc(4);\n",
         ": return (TYPE *)malloc(...)"},
        {"a:1:2: error: invalid conversion from 'void*' to 'long long unsigned int*' "
         "[-fpermissive]\n    1 | f((int *) malloc(4), v);\n",
         ": (unsigned long long *)pointer\n"},
        {"a:1: error: calling a __host__ function(\"cudaDeviceSynchronize\") from a __global__ "
         "function(\"k\") is not allowed\n",
         "CUDA 12 removed"},
        {"a:1: error: cudaStreamSynchronize() cannot be called in device code\n", "cannot wait"},
        {"a:1:9: fatal error: ../inc/helper_cuda.h: No such file or directory\n", "its folder"},
        {"a:1:9: fatal error: helper_math.h: No such file or directory\n", "cuda-samples"},
    };
    static const char *const unrelated[] = {
        "a:1: error: too many arguments to function 'cudaDeviceSynchronize'\n",
        "a:1: error: return value type does not match the function type\n  return \"x\";\n",
        "a:1:2: error: invalid conversion from 'void*' to 'int' [-fpermissive]\n",
        "a:1:2: error: invalid conversion from 'void*' to 'void**'\n  cudaMalloc(p, 4);\n",
        "a:1:2: warning: invalid conversion from 'void*' to 'int*' [-fpermissive]\n",
    };
    struct buf advice = BUF_INIT;

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        porting_advice_add(cases[i][0], &advice);
        if (!strstr(buf_text(&advice), cases[i][1]))
            fail_msg("%s gave: %s", cases[i][0], buf_text(&advice));
        buf_release(&advice);
    }
    for (size_t i = 0; i < COUNT_OF(unrelated); i++) {
        porting_advice_add(unrelated[i], &advice);
        assert_string_equal(buf_text(&advice), "");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_plugin_is_taken_out_of_a_script),
        cmocka_unit_test(each_compilers_wording_gets_its_advice),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
