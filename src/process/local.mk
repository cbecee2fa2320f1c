src_libkernel_a_SOURCES += \
	src/process/job.c \
	src/process/job.h \
	src/process/offspring.c \
	src/process/offspring.h \
	src/process/process_tree.c \
	src/process/process_tree.h \
	src/process/reaper.h \
	src/process/stdin_probe.c \
	src/process/stdin_probe.h \
	src/process/tool.c \
	src/process/tool.h
