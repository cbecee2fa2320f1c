src_libkernel_a_SOURCES += \
	src/compile/compat.c \
	src/compile/compat.h \
	src/compile/dependencies.c \
	src/compile/dependencies.h \
	src/compile/include_trace.c \
	src/compile/include_trace.h \
	src/compile/live_program.c \
	src/compile/live_program.h \
	src/compile/nvcc_command.c \
	src/compile/nvcc_command.h \
	src/compile/product_cache.c \
	src/compile/product_cache.h \
	src/compile/runtime_library.c \
	src/compile/runtime_library.h \
	src/compile/samples.c \
	src/compile/samples.h \
	src/compile/source_scan.c \
	src/compile/source_scan.h \
	src/compile/spec.c \
	src/compile/spec.h
