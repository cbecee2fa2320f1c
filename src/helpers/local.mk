support_PROGRAMS = draw gpu-probe load nvrtc rank reaper relay

# Users' programs and Python load it, so it has no sanitizers and needs no library of ours.
support_PROGRAMS += libmeasure.so
libmeasure_so_CFLAGS = -std=c11 -fPIC -fvisibility=hidden $(warnings)
libmeasure_so_LDFLAGS = -shared
libmeasure_so_LDADD =
libmeasure_so_SOURCES = \
	src/base/alloc.c \
	src/base/buf.c \
	src/base/numbers.c \
	src/helpers/measure/card.c \
	src/helpers/measure/card.h \
	src/helpers/measure/compare.c \
	src/helpers/measure/comparison.h \
	src/helpers/measure/driver.c \
	src/helpers/measure/driver.h \
	src/helpers/measure/exported.h \
	src/helpers/measure/patterns.c \
	src/helpers/measure/patterns.h \
	src/helpers/measure/samples.c \
	src/helpers/measure/samples.h \
	src/helpers/measure/stopwatch.c \
	src/helpers/measure/stopwatch.h \
	src/helpers/measure/timer.c \
	src/helpers/measure/tolerance.c \
	src/helpers/measure/tolerance.h \
	src/report/layout/quantity.c

nvrtc_LDADD = $(JANSSON_LIBS)
nvrtc_SOURCES = src/helpers/nvrtc.c

gpu_probe_LDADD =
gpu_probe_SOURCES = src/helpers/gpu_probe.c

reaper_LDADD =
reaper_SOURCES = src/helpers/reaper.c src/process/process_tree.c

# It runs on other machines, so it needs no library but libc.
rank_LDADD = src/libkernel.a
rank_SOURCES = \
	src/helpers/launch/mail.c \
	src/helpers/launch/mail.h \
	src/helpers/launch/place.c \
	src/helpers/launch/place.h \
	src/helpers/launch/rank.c

relay_LDADD = src/libkernel.a $(JANSSON_LIBS)
relay_SOURCES = \
	src/helpers/launch/gather.c \
	src/helpers/launch/gather.h \
	src/helpers/launch/mail.c \
	src/helpers/launch/relay.c \
	src/helpers/launch/stage.c \
	src/helpers/launch/stage.h

# Only these two programs need image libraries.
load_CPPFLAGS = $(AM_CPPFLAGS) $(PNG_CFLAGS) $(JPEG_CFLAGS) $(EXIF_CFLAGS)
load_LDADD = src/libkernel.a $(PNG_LIBS) $(JPEG_LIBS) $(EXIF_LIBS)
load_SOURCES = \
	src/helpers/load/array.c \
	src/helpers/load/array.h \
	src/helpers/load/convert.c \
	src/helpers/load/convert.h \
	src/helpers/load/formats.c \
	src/helpers/load/formats.h \
	src/helpers/load/jpeg_file.c \
	src/helpers/load/jpeg_file.h \
	src/helpers/load/main.c \
	src/helpers/load/npy_file.c \
	src/helpers/load/npy_file.h \
	src/helpers/load/npy_header.c \
	src/helpers/load/npy_header.h \
	src/helpers/load/orientation.c \
	src/helpers/load/orientation.h \
	src/helpers/load/png_file.c \
	src/helpers/load/png_file.h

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
