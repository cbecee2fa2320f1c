src_libkernel_a_SOURCES += \
	src/run/displays.c \
	src/run/displays.h \
	src/run/program.c \
	src/run/program.h \
	src/run/replay.c \
	src/run/replay.h
