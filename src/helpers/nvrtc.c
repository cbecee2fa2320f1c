/*
 * Usage: nvrtc LIBRARY. Keeps NVRTC loaded, since its first compilation costs three later ones.
 * Each line of stdin asks for one, and a line of stdout answers it:
 *
 *     {"source": TEXT, "options": [...], "empty_headers": [...], "kernels": [...], "output": PATH}
 *     {"built": true, "has_warnings": false, "symbols": [...]}
 */
#include <dlfcn.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static void *library;

/* Any of its functions, which all return 0 for success. */
#define NVRTC(name, ...) (((int (*)())dlsym(library, "nvrtc" #name))(__VA_ARGS__) == 0)

/* To be freed. With `all`, that text stands in place of each. */
static const char **texts_of(const json_t *array, const char *all)
{
    const char **texts = calloc(json_array_size(array) + 1, sizeof *texts);

    if (!texts)
        exit(EXIT_FAILURE);
    for (size_t i = 0; i < json_array_size(array); i++)
        texts[i] = all ? all : json_string_value(json_array_get(array, i));
    return texts;
}

static bool save_image(void *program, const char *path)
{
    size_t size = 0;
    char *image = NVRTC(GetCUBINSize, program, &size) && size ? malloc(size) : NULL;
    FILE *file = image && NVRTC(GetCUBIN, program, image) ? fopen(path, "we") : NULL;
    bool ok = file && fwrite(image, size, 1, file) == 1;

    free(image);
    return file && fclose(file) == 0 && ok;
}

static json_t *compile(void *program, const json_t *request)
{
    const json_t *options = json_object_get(request, "options");
    const char **words = texts_of(options, NULL), *symbol;
    const char **kernels = texts_of(json_object_get(request, "kernels"), NULL);
    json_t *symbols = json_array();
    size_t log_size = 0;
    bool ok = true;

    for (size_t i = 0; ok && kernels[i]; i++)
        ok = NVRTC(AddNameExpression, program, kernels[i]);
    ok = ok && NVRTC(CompileProgram, program, (int)json_array_size(options), words) &&
         NVRTC(GetProgramLogSize, program, &log_size) &&
         save_image(program, json_string_value(json_object_get(request, "output")));
    for (size_t i = 0; ok && kernels[i]; i++)
        ok = NVRTC(GetLoweredName, program, kernels[i], &symbol) &&
             json_array_append_new(symbols, json_string(symbol)) == 0;
    free(kernels);
    free(words);
    return json_pack("{sbsbso}", "built", ok, "has_warnings", log_size > 1, "symbols", symbols);
}

static void serve(const json_t *request)
{
    const json_t *headers = json_object_get(request, "empty_headers");
    const char **names = texts_of(headers, NULL), **contents = texts_of(headers, "");
    void *program = NULL;

    if (!NVRTC(CreateProgram, &program, json_string_value(json_object_get(request, "source")),
               "cell.cu", (int)json_array_size(headers), contents, names))
        exit(EXIT_FAILURE);

    json_t *answer = compile(program, request);
    json_dumpf(answer, stdout, JSON_COMPACT);
    putchar('\n');
    fflush(stdout);
    json_decref(answer);
    (void)NVRTC(DestroyProgram, &program);
    free(contents);
    free(names);
}

int main(int argc, char **argv)
{
    if (argc != 2 || !(library = dlopen(argv[1], RTLD_LAZY)))
        return EXIT_FAILURE;
    for (json_t *request; (request = json_loadf(stdin, JSON_DISABLE_EOF_CHECK, NULL));) {
        serve(request);
        json_decref(request);
    }
    return EXIT_SUCCESS;
}
