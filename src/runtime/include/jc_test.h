/* Stands before the definitions in the program of a %%cu --test cell. */
#undef NDEBUG
#include <assert.h>

extern "C" void jc_result(const char *text) __attribute__((weak));
extern "C" int __real_main(int, char **, char **);

/* The linker puts this before main. The empty result tells a finished test from an exit(0). */
extern "C" int __wrap_main(int jc_count, char **jc_arguments, char **jc_environment)
{
    int jc_status = __real_main(jc_count, jc_arguments, jc_environment);

    if (jc_status == 0 && jc_result)
        jc_result("");
    return jc_status;
}
