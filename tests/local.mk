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
