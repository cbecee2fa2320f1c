check_PROGRAMS = \
	tests/unit/arch_test \
	tests/unit/bench_test \
	tests/unit/check_test \
	tests/unit/cpu_rewrite_test \
	tests/unit/flags_test \
	tests/unit/items_test \
	tests/unit/kernel_names_test \
	tests/unit/lines_test \
	tests/unit/log_test \
	tests/unit/mi_test \
	tests/unit/nvcc_test \
	tests/unit/old_code_test \
	tests/unit/program_test \
	tests/unit/report_test \
	tests/unit/staged_test \
	tests/unit/text_test \
	tests/unit/wire_test
LDADD = $(kernel_libs) $(CMOCKA_LIBS)
TESTS = $(check_PROGRAMS)

# Where a program in tests/unit looks for it.
check_DATA = tests/lib/jupyter-cuda/reaper
CLEANFILES += $(check_DATA)
tests/lib/jupyter-cuda/reaper: reaper$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cp reaper$(EXEEXT) $@
