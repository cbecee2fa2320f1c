support_PROGRAMS = draw gpu-probe nvrtc reaper

nvrtc_LDADD = $(JANSSON_LIBS)
nvrtc_SOURCES = src/helpers/nvrtc.c

gpu_probe_LDADD =
gpu_probe_SOURCES = src/helpers/gpu_probe.c

reaper_LDADD =
reaper_SOURCES = src/helpers/reaper.c src/process/process_tree.c

# Only this program needs libpng.
draw_CPPFLAGS = $(AM_CPPFLAGS) $(PNG_CFLAGS)
draw_LDADD = src/libkernel.a $(JANSSON_LIBS) $(PNG_LIBS)
draw_SOURCES = \
	src/helpers/draw/charts.c \
	src/helpers/draw/charts.h \
	src/helpers/draw/drawing.c \
	src/helpers/draw/drawing.h \
	src/helpers/draw/histogram.c \
	src/helpers/draw/histogram.h \
	src/helpers/draw/image.c \
	src/helpers/draw/image.h \
	src/helpers/draw/main.c \
	src/helpers/draw/paint.c \
	src/helpers/draw/paint.h \
	src/helpers/draw/picture.c \
	src/helpers/draw/picture.h
