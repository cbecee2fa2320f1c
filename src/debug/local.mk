src_libkernel_a_SOURCES += \
	src/debug/adapter.c \
	src/debug/adapter.h \
	src/debug/attendant.c \
	src/debug/attendant.h \
	src/debug/breakpoints.c \
	src/debug/breakpoints.h \
	src/debug/debuggee.h \
	src/debug/gdb.c \
	src/debug/gdb.h \
	src/debug/messages.c \
	src/debug/messages.h \
	src/debug/mi.c \
	src/debug/mi.h \
	src/debug/problems.c \
	src/debug/problems.h \
	src/debug/scopes.c \
	src/debug/scopes.h \
	src/debug/session.c \
	src/debug/session.h \
	src/debug/sources.c \
	src/debug/sources.h \
	src/debug/stack.c \
	src/debug/stack.h \
	src/debug/steps.c \
	src/debug/steps.h \
	src/debug/values.c \
	src/debug/values.h
