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
	src/base/cell_name.c \
	src/base/cell_name.h \
	src/base/error.c \
	src/base/error.h \
	src/base/files.c \
	src/base/files.h \
	src/base/folders.c \
	src/base/folders.h \
	src/base/hash.c \
	src/base/hash.h \
	src/base/index.c \
	src/base/index.h \
	src/base/json.c \
	src/base/json.h \
	src/base/language.h \
	src/base/loop.c \
	src/base/loop.h \
	src/base/outcome.c \
	src/base/outcome.h \
	src/base/output.h \
	src/base/set.c \
	src/base/set.h \
	src/base/strv.c \
	src/base/strv.h \
	src/base/support.c \
	src/base/support.h \
	src/base/text.c \
	src/base/text.h \
	src/base/utf8.c \
	src/base/utf8.h \
	src/source/api.c \
	src/source/api.h \
	src/source/characters.c \
	src/source/characters.h \
	src/source/commands.c \
	src/source/commands.h \
	src/source/completeness.c \
	src/source/completeness.h \
	src/source/compose.c \
	src/source/compose.h \
	src/source/composer.c \
	src/source/composer.h \
	src/source/declaration.c \
	src/source/declaration.h \
	src/source/flags.c \
	src/source/flags.h \
	src/source/includes.c \
	src/source/includes.h \
	src/source/items.c \
	src/source/items.h \
	src/source/lexer.c \
	src/source/lexer.h \
	src/source/mistakes.c \
	src/source/mistakes.h \
	src/source/names.c \
	src/source/names.h \
	src/source/replacers.c \
	src/source/replacers.h \
	src/source/snippet.c \
	src/source/snippet.h \
	src/source/steps.c \
	src/source/steps.h \
	src/source/syntax.c \
	src/source/syntax.h \
	src/source/words.c \
	src/source/words.h \
	src/run/events.c \
	src/run/events.h \
	src/run/job.c \
	src/run/job.h \
	src/run/processes.c \
	src/run/processes.h \
	src/run/program.c \
	src/run/program.h \
	src/run/readers.c \
	src/run/readers.h \
	src/run/symbols.c \
	src/run/symbols.h \
	src/run/tool.c \
	src/run/tool.h \
	src/build/arch.c \
	src/build/arch.h \
	src/build/build.h \
	src/build/compile.c \
	src/build/compile.h \
	src/build/gpus.c \
	src/build/gpus.h \
	src/build/machine.c \
	src/build/machine.h \
	src/build/nvcc.c \
	src/build/nvcc.h \
	src/build/runtime_library.c \
	src/build/runtime_library.h \
	src/build/shell_safety.c \
	src/build/shell_safety.h \
	src/build/target.c \
	src/build/target.h \
	src/build/toolkit.c \
	src/build/toolkit.h \
	src/build/toolkit_search.c \
	src/build/toolkit_search.h \
	src/build/watcher.c \
	src/build/watcher.h \
	src/report/crash.c \
	src/report/crash.h \
	src/report/cuda_errors.c \
	src/report/cuda_errors.h \
	src/report/diagnostics.c \
	src/report/diagnostics.h \
	src/report/ending.h \
	src/report/place.c \
	src/report/place.h \
	src/report/verdict.c \
	src/report/verdict.h \
	src/notebook/building.c \
	src/notebook/building.h \
	src/notebook/cell.c \
	src/notebook/cell.h \
	src/notebook/code.c \
	src/notebook/code.h \
	src/notebook/completion.c \
	src/notebook/completion.h \
	src/notebook/cu.c \
	src/notebook/cu.h \
	src/notebook/definition_magics.c \
	src/notebook/definition_magics.h \
	src/notebook/definitions.c \
	src/notebook/definitions.h \
	src/notebook/export.c \
	src/notebook/export.h \
	src/notebook/file_magics.c \
	src/notebook/file_magics.h \
	src/notebook/frames.c \
	src/notebook/frames.h \
	src/notebook/groups.c \
	src/notebook/groups.h \
	src/notebook/help.c \
	src/notebook/help.h \
	src/notebook/labels.c \
	src/notebook/labels.h \
	src/notebook/magics.c \
	src/notebook/magics.h \
	src/notebook/notebook.c \
	src/notebook/notebook.h \
	src/notebook/options.c \
	src/notebook/options.h \
	src/notebook/plugin_magics.c \
	src/notebook/plugin_magics.h \
	src/notebook/reference.c \
	src/notebook/reference.h \
	src/notebook/running.c \
	src/notebook/running.h \
	src/notebook/setting_magics.c \
	src/notebook/setting_magics.h \
	src/notebook/settings.c \
	src/notebook/settings.h \
	src/notebook/shell.c \
	src/notebook/shell.h \
	src/notebook/shell_tools.c \
	src/notebook/shell_tools.h \
	src/notebook/stand_ins.c \
	src/notebook/stand_ins.h \
	src/notebook/state.h \
	src/notebook/wrapping_magics.c \
	src/notebook/wrapping_magics.h \
	src/jupyter/channels.c \
	src/jupyter/channels.h \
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

bin_PROGRAMS = jupyter-cuda
jupyter_cuda_LDADD = $(kernel_libs)
jupyter_cuda_SOURCES = \
	src/cli/commands.h \
	src/cli/engine.c \
	src/cli/install.c \
	src/cli/main.c

support_PROGRAMS = reaper gpu-probe
gpu_probe_SOURCES = src/build/gpu_probe.c
gpu_probe_LDADD =
reaper_LDADD =
reaper_SOURCES = src/run/reaper.c src/run/reaper.h src/run/processes.c

# The runtime is installed as source, and built by each user's own compiler into the cache.
runtime_files = \
	src/runtime/common/crash.c \
	src/runtime/common/crash.h \
	src/runtime/common/event.c \
	src/runtime/common/event.h \
	src/runtime/common/launch.c \
	src/runtime/common/launch.h \
	src/runtime/common/result.c \
	src/runtime/common/stack.c \
	src/runtime/common/stack.h \
	src/runtime/common/status.c \
	src/runtime/common/status.h \
	src/runtime/common/streams.c \
	src/runtime/input/read.c \
	src/runtime/input/stream.c \
	src/runtime/gpu/allocations.c \
	src/runtime/gpu/allocations.h \
	src/runtime/gpu/cuda.h \
	src/runtime/gpu/kernels.c \
	src/runtime/gpu/kernels.h \
	src/runtime/gpu/launches.c \
	src/runtime/gpu/launches.h \
	src/runtime/gpu/milestones.c \
	src/runtime/gpu/milestones.h \
	src/runtime/gpu/watch.c \
	src/runtime/gpu/watch.h \
	src/runtime/include/jc_compat.h \
	src/runtime/include/jc_result.h \
	src/runtime/reference.txt

runtime_checked = \
	src/runtime/common/crash.c \
	src/runtime/common/event.c \
	src/runtime/common/launch.c \
	src/runtime/common/result.c \
	src/runtime/common/stack.c \
	src/runtime/common/status.c \
	src/runtime/common/streams.c \
	src/runtime/input/read.c \
	src/runtime/input/stream.c \
	src/runtime/gpu/allocations.c \
	src/runtime/gpu/kernels.c \
	src/runtime/gpu/launches.c \
	src/runtime/gpu/milestones.c \
	src/runtime/gpu/watch.c

# It is compiled here only for its warnings.
check_LIBRARIES = src/libruntime.a
src_libruntime_a_SOURCES = $(runtime_checked)
src_libruntime_a_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src/runtime $(runtime_cppflags)
src_libruntime_a_CFLAGS = -std=gnu11 -pthread $(warnings)
runtime_cppflags =

# Jupyter reads the first copy; `jupyter-cuda install` makes further ones from the second.
logos = kernelspec/logo-svg.svg kernelspec/logo-64x64.png kernelspec/logo-32x32.png
kernelspecdir = $(prefix)/share/jupyter/kernels/cuda-c
kernelspec_DATA = kernelspec/kernel.json $(logos)
originalspecdir = $(supportdir)/kernelspec
originalspec_DATA = $(kernelspec_DATA)

kernelspec/kernel.json: kernelspec/kernel.json.in Makefile
	$(AM_V_GEN)$(MKDIR_P) kernelspec && $(SED) -e 's|@PROGRAM[@]|$(KERNELSPEC_PROGRAM)|' \
	  -e 's|@ENCRYPTION[@]|$(ENCRYPTION)|' $(srcdir)/kernelspec/kernel.json.in >$@

CLEANFILES = kernelspec/kernel.json

# Whole folders of it are compiled, so no file of an older release may stay.
install-data-local:
	rm -rf "$(DESTDIR)$(supportdir)/runtime"
	$(AM_V_at)for file in $(runtime_files); do \
	  target="$(DESTDIR)$(supportdir)/$${file#src/}"; \
	  $(MKDIR_P) "$${target%/*}" && $(INSTALL_DATA) "$(srcdir)/$$file" "$$target" || exit 1; \
	done
	(cd $(srcdir) && cat $(runtime_files)) | sha256sum >"$(DESTDIR)$(supportdir)/runtime/version"
	chmod 644 "$(DESTDIR)$(supportdir)/runtime/version"

uninstall-local:
	rm -rf "$(DESTDIR)$(supportdir)/runtime"

EXTRA_DIST = $(runtime_files) $(logos) kernelspec/kernel.json.in README.md pyproject.toml

# Whole folders, less whatever building and testing have left in them.
dist-hook:
	cd $(srcdir) && find bench docs notebooks scripts tests -type f ! -name '*.o' ! -name '*.pyc' \
	  ! -path '*/.*' ! -path 'tests/unit/*[-_]test' ! -path 'tests/unit/*.log' ! -name '*.trs' | \
	  tar cf - -T - | (cd "$(abs_builddir)/$(distdir)" && tar xf -)

check_PROGRAMS = \
	tests/unit/arch_test \
	tests/unit/splitter_test \
	tests/unit/text_test \
	tests/unit/wire_test
LDADD = $(kernel_libs) $(CMOCKA_LIBS)
TESTS = $(check_PROGRAMS)

# The black-box tests run an installed copy, somewhere other than where it was configured for.
PYTEST_FLAGS = -q -n auto
check-local: all
	rm -rf check-stage
	$(MAKE) $(AM_MAKEFLAGS) -s install DESTDIR="$(abs_builddir)/check-stage" >/dev/null
	JUPYTER_CUDA_TEST_PREFIX="$(abs_builddir)/check-stage$(prefix)" \
	  JUPYTER_CUDA_TEST_BUILD="$(abs_builddir)" \
	  XDG_CACHE_HOME="$${TEST_CACHE:-$(abs_builddir)/check-cache}" PYTHONDONTWRITEBYTECODE=1 \
	  $(PYTHON) -m pytest --rootdir="$(abs_srcdir)" $(PYTEST_FLAGS) "$(abs_srcdir)/tests"

clean-local:
	rm -rf check-stage check-cache

include src/cpu-core.am
include src/cpu-libs.am
include src/ship.am
include src/speed.am
include src/views.am
include tests/fuzz/fuzz.am
