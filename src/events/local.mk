src_libkernel_a_SOURCES += \
	src/events/demangle.c \
	src/events/demangle.h \
	src/events/ending.h \
	src/events/event.c \
	src/events/event.h \
	src/events/listener.c \
	src/events/listener.h \
	src/events/log.c \
	src/events/log.h \
	src/events/place.c \
	src/events/place.h \
	src/events/ranks.c \
	src/events/ranks.h \
	src/events/send.c \
	src/events/send.h \
	src/events/symbols.c \
	src/events/symbols.h
