# The program looks here relative to itself, so this is not a configurable folder.
supportdir = $(exec_prefix)/lib/jupyter-cuda

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src $(ZMQ_CFLAGS) $(JANSSON_CFLAGS) $(CRYPTO_CFLAGS) \
	-DINSTALLED_BIN_DIR='"$(bindir)"' -DINSTALLED_SUPPORT_DIR='"$(supportdir)"'
warnings = -Wall -Wextra -Wshadow -Wformat=2 -Wno-format-nonliteral $(WERROR)
AM_CFLAGS = -std=c11 -pthread $(warnings) $(SANITIZERS)
ARFLAGS = cr
AR_FLAGS = cr

kernel_libs = src/libkernel.a $(ZMQ_LIBS) $(JANSSON_LIBS) $(CRYPTO_LIBS)

noinst_LIBRARIES = src/libkernel.a
src_libkernel_a_SOURCES = \
	src/base/alloc.c \
	src/base/alloc.h \
	src/base/buf.c \
	src/base/buf.h \
	src/base/error.c \
	src/base/error.h \
	src/base/files.c \
	src/base/files.h \
	src/base/hash.c \
	src/base/hash.h \
	src/base/json.c \
	src/base/json.h \
	src/base/loop.c \
	src/base/loop.h \
	src/base/strv.c \
	src/base/strv.h \
	src/base/support.c \
	src/base/support.h \
	src/base/text.c \
	src/base/text.h \
	src/base/utf8.c \
	src/base/utf8.h \
	src/source/flags.c \
	src/source/flags.h \
	src/source/lexer.c \
	src/source/lexer.h \
	src/run/job.c \
	src/run/job.h \
	src/run/processes.c \
	src/run/processes.h \
	src/run/tool.c \
	src/run/tool.h \
	src/build/build.h \
	src/build/runtime_library.c \
	src/build/runtime_library.h \
	src/report/place.c \
	src/report/place.h

support_PROGRAMS = reaper
reaper_SOURCES = src/run/reaper.c src/run/reaper.h src/run/processes.c

# The runtime is installed as source, and built by each user's own compiler into the cache.
runtime_files = \
	src/runtime/common/crash.c \
	src/runtime/common/crash.h \
	src/runtime/common/event.c \
	src/runtime/common/event.h \
	src/runtime/common/launch.c \
	src/runtime/common/launch.h \
	src/runtime/common/stack.c \
	src/runtime/common/stack.h \
	src/runtime/common/status.c \
	src/runtime/common/status.h \
	src/runtime/common/streams.c \
	src/runtime/input/announce.c

runtime_checked = \
	src/runtime/common/crash.c \
	src/runtime/common/event.c \
	src/runtime/common/launch.c \
	src/runtime/common/stack.c \
	src/runtime/common/status.c \
	src/runtime/common/streams.c \
	src/runtime/input/announce.c

# It is compiled here only for its warnings.
check_LIBRARIES = src/libruntime.a
src_libruntime_a_SOURCES = $(runtime_checked)
src_libruntime_a_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src/runtime $(runtime_cppflags)
src_libruntime_a_CFLAGS = -std=gnu11 -pthread $(warnings)
runtime_cppflags =

install-data-local:
	for file in $(runtime_files); do \
	  target="$(DESTDIR)$(supportdir)/$${file#src/}"; \
	  $(MKDIR_P) "$${target%/*}" && $(INSTALL_DATA) "$(srcdir)/$$file" "$$target" || exit 1; \
	done

uninstall-local:
	rm -rf "$(DESTDIR)$(supportdir)/runtime"

EXTRA_DIST = $(runtime_files)

check_PROGRAMS =
TESTS = $(check_PROGRAMS)

include src/cpu-core.am
include src/cpu-libs.am
