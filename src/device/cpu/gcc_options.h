/* Translates nvcc's options into the host compiler's, for each step of a CPU-device build. */
#ifndef DEVICE_CPU_GCC_OPTIONS_H
#define DEVICE_CPU_GCC_OPTIONS_H

#include "compile/spec.h"
#include "device/cpu/rewrite/rewrite.h"

enum language { LANGUAGE_CUDA, LANGUAGE_CXX, LANGUAGE_C, LANGUAGE_LINKER_INPUT };

enum language gcc_options_language(const struct build_spec *spec, const char *input);

/* Each appends to a command that already names the compiler, and names no input or output. */
void gcc_options_preprocess(const struct build_spec *spec, enum cpu_pass pass, struct strv *argv);
void gcc_options_compile(const struct build_spec *spec, enum cpu_pass pass,
                         const struct cpu_rewrite *rewrite, struct strv *argv);
void gcc_options_plain_source(const struct build_spec *spec, enum language language,
                              struct strv *argv);
/* The part of those that anything linked with the runtime needs. */
void gcc_options_wrap_host_calls(struct strv *argv);
void gcc_options_link(const struct build_spec *spec, struct strv *argv);

/* For runtime/operators, which is linked only with code that uses new or delete. */
void gcc_options_wrap_new(struct strv *argv);
bool gcc_options_object_uses_new(const struct buf *object);

/* Whether an -l or a file names that library of the toolkit, in any of its forms. */
bool gcc_options_links(const struct build_spec *spec, const char *library);

/* Appends what the linker gets for an -l or a file, which for the toolkit's is nothing. */
void gcc_options_linker_input(const struct flag *flag, struct strv *argv);

/* Whether the user passes that option on to the host compiler, as with -Xcompiler. */
bool gcc_options_user_gave(const struct build_spec *spec, const char *option);

#endif
