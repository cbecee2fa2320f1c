src_libkernel_a_SOURCES += \
	src/jupyter/channels.c \
	src/jupyter/channels.h \
	src/jupyter/client.c \
	src/jupyter/client.h \
	src/jupyter/connection.c \
	src/jupyter/connection.h \
	src/jupyter/flood.c \
	src/jupyter/flood.h \
	src/jupyter/history.c \
	src/jupyter/history.h \
	src/jupyter/kernel.c \
	src/jupyter/kernel.h \
	src/jupyter/pace.c \
	src/jupyter/pace.h \
	src/jupyter/publisher.c \
	src/jupyter/publisher.h \
	src/jupyter/requests.c \
	src/jupyter/requests.h \
	src/jupyter/wire.c \
	src/jupyter/wire.h
