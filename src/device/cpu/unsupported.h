/* The parts of CUDA that the CPU device lacks, and the one message that each gets. */
#ifndef DEVICE_CPU_UNSUPPORTED_H
#define DEVICE_CPU_UNSUPPORTED_H

/* Each returns the message, which the caller frees, or NULL if it knows of no such part. */
char *unsupported_header(const char *header);
/* `source` is the preprocessed text that lacks the name, or NULL if that is not at hand. */
char *unsupported_name(const char *name, const char *source);

#endif
