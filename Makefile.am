# Each folder lists its own files in a local.mk.

# The program looks here relative to itself, so this is not a configurable folder.
supportdir = $(exec_prefix)/lib/jupyter-cuda

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src $(ZMQ_CFLAGS) $(JANSSON_CFLAGS) $(CRYPTO_CFLAGS) \
	-DINSTALLED_BIN_DIR='"$(bindir)"' -DINSTALLED_SUPPORT_DIR='"$(supportdir)"'
warnings = -Wall -Wextra -Wshadow -Wformat=2 -Wno-format-nonliteral $(WERROR)
AM_CFLAGS = -std=c11 -pthread $(warnings) $(SANITIZERS)
ARFLAGS = cr
AR_FLAGS = cr

noinst_LIBRARIES = src/libkernel.a
src_libkernel_a_SOURCES =
kernel_libs = src/libkernel.a $(ZMQ_LIBS) $(JANSSON_LIBS) $(CRYPTO_LIBS)

CLEANFILES =
EXTRA_DIST = LICENSE README.md pyproject.toml conda-recipe

# The layers, from the bottom up. scripts/lint holds the includes to this order.
include src/base/local.mk
include src/frontend/local.mk
include src/process/local.mk
include src/source/local.mk
include src/cache/local.mk
include src/toolchain/local.mk
include src/compile/local.mk
include src/events/local.mk
include src/report/local.mk
include src/run/local.mk
include src/debug/local.mk
include src/device/local.mk
include src/notebook/local.mk
include src/jupyter/local.mk
include src/cli/local.mk
include src/helpers/local.mk

include src/runtime/local.mk
include python/local.mk
include kernelspec/local.mk
include docs/local.mk
include tests/local.mk
include tests/unit/local.mk
include tests/fuzz/local.mk

# Whole folders, less whatever building and testing have left in them.
dist-hook:
	cd $(srcdir) && find bench docs notebooks scripts tests -type f ! -name '*.o' ! -name '*.pyc' \
	  ! -path '*/.*' ! -path 'tests/unit/*_test' ! -path 'tests/unit/*.log' ! -name '*.trs' | \
	  tar cf - -T - | (cd "$(abs_builddir)/$(distdir)" && tar xf -)
