src_libkernel_a_SOURCES += \
	src/run/companion.h \
	src/run/displays.c \
	src/run/displays.h \
	src/run/launcher_runner.c \
	src/run/launcher_runner.h \
	src/run/live_runner.c \
	src/run/live_runner.h \
	src/run/loader_runner.c \
	src/run/loader_runner.h \
	src/run/plan.c \
	src/run/plan.h \
	src/run/process_runner.c \
	src/run/process_runner.h \
	src/run/program.c \
	src/run/program.h \
	src/run/progress.c \
	src/run/progress.h \
	src/run/prompts.c \
	src/run/prompts.h \
	src/run/replay.c \
	src/run/replay.h \
	src/run/runner.h
