# libFuzzer targets. They need clang, so only scripts/fuzz builds them.
EXTRA_PROGRAMS = \
	tests/fuzz/cell \
	tests/fuzz/events \
	tests/fuzz/magics \
	tests/fuzz/mi \
	tests/fuzz/rewriter \
	tests/fuzz/wire
CLEANFILES += $(EXTRA_PROGRAMS)

tests_fuzz_cell_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_events_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_magics_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_mi_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_rewriter_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_wire_LDFLAGS = -fsanitize=fuzzer
