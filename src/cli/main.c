/* Picks the subcommand. */
#include "base/files.h"
#include "base/text.h"
#include "cli/commands.h"
#include "notebook/execute/prebuild.h"
#include "notebook/execute/variants.h"

#include <fcntl.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const struct command {
    const char *name;
    const char *usage;
    const char *summary;
    command_function *run;
} commands[] = {
    {"install", "[--user|--sys-prefix|--prefix P]", "register the CUDA C kernel with Jupyter",
     command_install},
    {"uninstall", "[--user|--sys-prefix|--prefix P]", "remove that registration",
     command_uninstall},
    {"doctor", "", "show the GPUs, driver, toolkit and compiler, and try a small program",
     command_doctor},
    {"run", "[options of %%cu] FILE.cu [-- arguments]", "build and run a file as a cell would be",
     command_run},
    {"nbgrader", "[--example] [FOLDER]", "prepare a course's folder for grading CUDA C notebooks",
     command_nbgrader},
    {"kernel", "-f CONNECTION_FILE", "serve a notebook; Jupyter runs this", command_kernel},
};

int command_fail(int status, const char *format, ...)
{
    va_list arguments;

    fputs("jupyter-cuda: ", stderr);
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    return status;
}

static void print_command(FILE *out, const char *prefix, const struct command *command)
{
    fprintf(out, "%sjupyter-cuda %s%s%s\n      %s\n", prefix, command->name,
            *command->usage ? " " : "", command->usage, command->summary);
}

static void print_help(FILE *out)
{
    fputs("A Jupyter kernel for CUDA C.\n\nUsage:\n", out);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        print_command(out, "  ", &commands[i]);
    fputs("  jupyter-cuda --help | --version\n\n"
          "Defaults come from JUPYTER_CUDA_ARCH, _DEVICE, _FLAGS, _ERRORS, _LIVE and _NVCC.\n",
          out);
}

static bool asks_for_help(const char *word)
{
    return text_equal(word, "--help") || text_equal(word, "-h");
}

static int dispatch(const char *name, const struct strv *words)
{
    struct nearest nearest = {.typed = name};

    if (text_equal(name, PREBUILD_COMMAND))
        return command_prebuild(words);
    if (text_equal(name, VARIANT_COMMAND))
        return command_build_variant(words);
    for (const struct command *each = commands; each < commands + COUNT_OF(commands); each++) {
        nearest_offer(&nearest, each->name);
        if (!text_equal(each->name, name))
            continue;
        if (!words->count || !asks_for_help(words->items[0]))
            return each->run(words);
        print_command(stdout, "Usage: ", each);
        return EXIT_SUCCESS;
    }
    return command_fail(EXIT_USAGE, "there is no command %s. Did you mean %s? See --help.", name,
                        nearest.best);
}

/* A pipe that got one of these numbers would be taken for a standard stream. */
static void fill_standard_descriptors(void)
{
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR) != fd)
            abort();
}

/* A Kernel Gateway passes on only PATH, and with no home there would be no lasting cache. */
static void fill_home(void)
{
    const struct passwd *user = getenv("HOME") ? NULL : getpwuid(getuid());

    if (user)
        setenv("HOME", user->pw_dir, 0);
}

static command_function *shim_for(const char *program)
{
    if (text_equal(path_name(program), "nvcc"))
        return command_nvcc;
    if (text_equal(path_name(program), "nvprof"))
        return command_nvprof;
    return text_equal(path_name(program), "nvidia-smi") ? command_nvidia_smi : NULL;
}

static int run_with_words(command_function *shim, char **argv)
{
    struct strv words = STRV_INIT;

    for (char **word = argv + (shim ? 1 : 2); *word; word++)
        strv_push(&words, *word);

    int status = shim ? shim(&words) : dispatch(argv[1], &words);
    strv_release(&words);
    return status;
}

int main(int argc, char **argv)
{
    fill_standard_descriptors();
    fill_home();
    if (argc > 0 && shim_for(argv[0]))
        return run_with_words(shim_for(argv[0]), argv);
    if (argc < 2 || asks_for_help(argv[1])) {
        print_help(argc < 2 ? stderr : stdout);
        return argc < 2 ? EXIT_USAGE : EXIT_SUCCESS;
    }
    if (text_equal(argv[1], "--version")) {
        puts(PACKAGE_STRING);
        return EXIT_SUCCESS;
    }
    return run_with_words(NULL, argv);
}
