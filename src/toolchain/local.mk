src_libkernel_a_SOURCES += \
	src/toolchain/arch.c \
	src/toolchain/arch.h \
	src/toolchain/flag_check.c \
	src/toolchain/flag_check.h \
	src/toolchain/flag_environment.c \
	src/toolchain/flag_environment.h \
	src/toolchain/flag_table.c \
	src/toolchain/flag_table.h \
	src/toolchain/flags.c \
	src/toolchain/flags.h \
	src/toolchain/gpus.c \
	src/toolchain/gpus.h \
	src/toolchain/host_compiler.c \
	src/toolchain/host_compiler.h \
	src/toolchain/linker.c \
	src/toolchain/linker.h \
	src/toolchain/machine.c \
	src/toolchain/machine.h \
	src/toolchain/nvidia_tools.c \
	src/toolchain/nvidia_tools.h \
	src/toolchain/shell_safety.c \
	src/toolchain/shell_safety.h \
	src/toolchain/toolkit.c \
	src/toolchain/toolkit.h \
	src/toolchain/toolkit_search.c \
	src/toolchain/toolkit_search.h
