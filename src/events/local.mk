src_libkernel_a_SOURCES += \
	src/events/demangle.c \
	src/events/demangle.h \
	src/events/ending.h \
	src/events/listener.c \
	src/events/listener.h \
	src/events/place.c \
	src/events/place.h \
	src/events/symbols.c \
	src/events/symbols.h
