src_libkernel_a_SOURCES += \
	src/cache/file_facts.c \
	src/cache/file_facts.h \
	src/cache/probe_cache.c \
	src/cache/probe_cache.h \
	src/cache/reuse.c \
	src/cache/reuse.h \
	src/cache/store.c \
	src/cache/store.h \
	src/cache/workspace.h
