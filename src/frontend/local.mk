src_libkernel_a_SOURCES += \
	src/frontend/debug_call.h \
	src/frontend/language.h \
	src/frontend/outcome.c \
	src/frontend/outcome.h \
	src/frontend/output.c \
	src/frontend/output.h \
	src/frontend/peer.h
