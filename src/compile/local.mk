src_libkernel_a_SOURCES += \
	src/compile/dependencies.c \
	src/compile/dependencies.h \
	src/compile/include_trace.c \
	src/compile/include_trace.h \
	src/compile/product_cache.c \
	src/compile/product_cache.h \
	src/compile/runtime_library.c \
	src/compile/runtime_library.h \
	src/compile/spec.c \
	src/compile/spec.h
