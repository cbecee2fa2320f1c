/*
 * The one list of the events that programs send and the kernel reads. Both sides include it.
 *
 * Every event is a JSON object with "event", its name. The runtime adds "pid", "program", and the
 * "library" that it is part of, if any: each has its own numbers for "site", "order" and "id". An
 * object that "has a stack" has "stack", beside which the kernel puts "frames". Programs that were
 * built by earlier releases still send these, so a name or a member never changes its meaning.
 */
#ifndef JC_COMMON_EVENT_KINDS_H
#define JC_COMMON_EVENT_KINDS_H

/* clang-format off */
#define JC_EVENT_KINDS(KIND)                                                                       \
    /* A CUDA call failed, for the first time at this "site" of the process. It has a stack, and:  \
     *   "order"     its number among the process's failures and looks                             \
     *   "call"      absent for a launch with <<< >>>, and for the wait at exit                    \
     *   "code", "name", "text"    the error; and perhaps a "cause" in plain words                 \
     *   "sticky"    every later call fails in the same way                                        \
     *   "probe"     programs make this call to see whether it fails, or it is a refused hint      \
     *   "kernel"    the one that could not be launched                                            \
     *   "suspects"  after a fault, the launches that may be to blame: "kernel" and a stack        \
     *   "fault"     the faulting access: a stack, "thread" and "block", "or_its_warp" */          \
    KIND(FAILURE, "failure")                                                                       \
    /* The program asked about the error "code". It has a stack, "site" and "order". */            \
    KIND(LOOKED, "looked")                                                                         \
    /* The failure or look at "site" has now happened "count" times, last as number "order". */    \
    KIND(REPEAT, "repeat")                                                                         \
    /* A check's finding. It has a stack, and of these needs only the first:                       \
     *   "kind"        out_of_bounds, use_after_free, invalid_free, host_pointer, device_pointer,  \
     *                 race, never_written, deadlock, divergent_barrier, invalid_mask or           \
     *                 endless_wait; unfinished, unfinished_event, stream_race, bad_index,         \
     *                 damaged_stack, host_overrun or host_virtual; from a GPU, also wild_address, \
     *                 null_pointer, misaligned or guard_changed                                   \
     *   "warning"     it fails the cell only where warnings do                                    \
     *   "kernel", "thread", "block"    by whom; or "call", a library's function                   \
     *   "action"      read, write or atomic, of "size" bytes in "space" global or shared; for a   \
     *                 wait, barrier or warp, with the "mask" or the "blocks" that it waits for    \
     *   "allocation"  "made_by", "size", the access's "offset", "name", a stack, and "freed"      \
     *   "other"       the second thread's "action", "thread", "block" and stack; or the earlier   \
     *                 work's, with its "kernel" or "call", and its kind of "stream"               \
     *   "pattern"     of a race: update, overwrite, in_place, steps, async_copy; or default_stream\
     *   "filled"      the "call" or "kernel" that "covered" less than was "wanted", in bytes or   \
     *                 in threads along an "axis", and its stack                                   \
     *   "index", "type", "column"    of a subscript, to which the kernel may add the "array"      \
     *   "intended"    added by the kernel, where the code shows that it is no mistake             \
     *   "launch"      the launch's stack                                                          \
     *   "fatal"       the program was ended there, so its exit status says nothing                \
     *   "count"       how often it happened                                                       \
     * One with the "pid" and "id" of an earlier one replaces it, or without "kind", its count. */ \
    KIND(CHECK, "check")                                                                           \
    /* A library's "call" failed, as "text" says. It has a stack. The kernel adds "ignored". */    \
    KIND(LIBRARY_FAILURE, "library_failure")                                                       \
    /* A fatal "signal", with a stack; perhaps "address", "overflow" and "allocation". */          \
    KIND(CRASH, "crash")                                                                           \
    /* The device lacks what "text" says, and the program ends. It has a stack. */                 \
    KIND(UNSUPPORTED, "unsupported")                                                               \
    /* Our checkCudaErrors or its kin ends the program, as "text" says; or nb_load does, over a    \
     * "file". It has a stack. */                                                                  \
    KIND(GAVE_UP, "gave_up")                                                                       \
    /* The shell's nvcc failed, with "text". */                                                    \
    KIND(BUILD_FAILED, "build_failed")                                                             \
    /* Never sent: the kernel has found JC_UNREPORTED_LINE printed. */                             \
    KIND(UNREPORTED, "unreported")                                                                 \
    /* The program probably has a bug, as "text" says. It may have a stack. */                     \
    KIND(WARNING, "warning")                                                                       \
    /* The user may want to know "text". Without a stack, it is shown at once. */                  \
    KIND(NOTE, "note")                                                                             \
    /* The value of a snippet's last expression, as "text". */                                     \
    KIND(RESULT, "result")                                                                         \
    /* A picture: "data" from MIME type to content; perhaps a like "caption", and an "id". */      \
    KIND(DISPLAY, "display")                                                                       \
    /* nb_check's arrays agree, or do not, as "text" says. Each has a stack. */                    \
    KIND(MATCH, "match")                                                                           \
    KIND(MISMATCH, "mismatch")                                                                     \
    /* A row of nb_bench with that "name". It is "untimed" (once or failed), or has:               \
     *   "median", "spread"    in picoseconds, of so many "samples", which may be "unsteady"       \
     *   "clock"     device; ungated, where the host's time counts too; or host                    \
     *   "flops", "bytes", "fp64"    as the program gave them; else 0, perhaps "miscounted"         \
     *   "gpu"       "name", "arch", "multiprocessors", "clock" and "memory_clock" in kHz,         \
     *               "bus_bits" and "fp32_per_fp64"; beside it, whether L2 was "flushed"           \
     *   "python"    from bench(), with any "size"; one that is "nameless" is not remembered */    \
    KIND(BENCH, "bench")                                                                           \
    /* A launch of "kernel" has run for so many "milliseconds", and has "done" so many of its      \
     * "blocks", unless they all run at once. Without "kernel", that launch has ended. */          \
    KIND(PROGRESS, "progress")                                                                     \
    /* The program is about to wait for stdin. */                                                  \
    KIND(INPUT, "input")                                                                           \
    /* Before and after the wait for unfinished launches at exit, with the last one's stack. */    \
    KIND(EXIT_WAIT, "exit_wait")                                                                   \
    KIND(EXIT_WAITED, "exit_waited")                                                               \
    /* From a process that hosts runs: this one is over, with "status", or by a "signal". */       \
    KIND(EXITED, "exited")                                                                         \
    /* From a launcher's relay, as are the next two, which also gives all events a "rank": the     \
     * wait that "text" tells of is getting long; or without that, the program has started. */     \
    KIND(QUEUE, "queue")                                                                           \
    /* That one of so many "ranks" has ended with "status" or by a "signal", or was "stopped". */  \
    KIND(RANK_ENDED, "rank_ended")                                                                 \
    /* The launcher has failed, as "text" says; perhaps it has "refused" to start anything. */     \
    KIND(LAUNCHER_FAILED, "launcher_failed")                                                       \
    /* A live cell has made the variable of that "slot". It has the compiler's words for its       \
     * "type", or its elements' and their "extents"; and "size", "reference" and "plain".    */   \
    KIND(VARIABLE, "variable")                                                                     \
    /* Before a live cell runs, the variable of that "number" holds these "bytes". */              \
    KIND(VALUE, "value")                                                                           \
    /* The variable of that "number", or the device variable of that "stamp", is gone. */          \
    KIND(LOST, "lost")                                                                             \
    /* The variable of that "number" points to so many "bytes" of that "kind" of memory. */        \
    KIND(POINTEE, "pointee")                                                                       \
    /* So many bytes are "held" in so many "allocations", and so many "unreached" by variables. */ \
    KIND(MEMORY, "memory")                                                                         \
    /* The live process has served a request, and has bytes "held". Perhaps main has "returned";   \
     * or it has "refused", or has "restarted", for the reason given. */                           \
    KIND(SERVED, "served")                                                                         \
    /* The shell's nvprof starts a program; the events up to the next such mark are its own. */    \
    KIND(NVPROF, "nvprof")                                                                         \
    /* A profile of that "device" will follow; or it will not, for the reason in "text", which     \
     * may be that counters are "forbidden". */                                                    \
    KIND(PROFILE_BEGIN, "profile_begin")                                                           \
    KIND(PROFILE_FAILED, "profile_failed")                                                         \
    /* The sums for one kernel or one kind of copy: "row", "kind", "name", "calls", "time" in      \
     * nanoseconds, "bytes", "registers", "shared", "grid", "block" and "shapes_vary". */          \
    KIND(PROFILE_ROW, "profile_row")                                                               \
    /* The timeline's "spans", each [stream, row, start, length, busy time, count]. */             \
    KIND(PROFILE_SPANS, "profile_spans")                                                           \
    /* One instruction of "kernel", with its stack, "space" and "action"; and sums over its        \
     * sampled "requests": their "cost" in sectors or passes, and the "least" possible. Perhaps:   \
     *   "array"       the variable's name; the kernel may add one for either of the next two      \
     *   "argument"    the one that points there, counted from 0, of so many "arguments"           \
     *   "dynamic"     it is to dynamic shared memory                                              \
     *   "definition"  with either of those, has the stack of the kernel's first instruction */    \
    KIND(PROFILE_ACCESS, "profile_access")                                                         \
    /* Some "statements" of "file" that "kernel" ran, each [line, runs by threads, sampled runs by \
     * warps, the sum of their lanes]. Whether accesses were "checked", and so could be sampled;   \
     * and whether the counts are "partial", for lack of room. */                                  \
    KIND(PROFILE_STATEMENTS, "profile_statements")                                                 \
    /* Samples of "kernel" on a GPU: "stalls", each [offset of the instruction, reason, count].    \
     * One with line information has a "cubin", a file in the notebook's temporary folder. */      \
    KIND(PROFILE_STALLS, "profile_stalls")                                                         \
    /* The profile is complete, but for the number of activities "lost", or if samples have        \
     * "overflowed". */                                                                            \
    KIND(PROFILE_END, "profile_end")
/* clang-format on */

#define JC_EVENT_ENUMERATOR(kind, name) JC_EVENT_##kind,
#define JC_EVENT_NAME(kind, name) name,

enum jc_event_kind { JC_EVENT_KINDS(JC_EVENT_ENUMERATOR) JC_EVENT_UNKNOWN };

static inline const char *jc_event_name(enum jc_event_kind kind)
{
    static const char *const names[] = {JC_EVENT_KINDS(JC_EVENT_NAME) ""};

    return names[kind];
}

/* The variable that names the kernel's socket. */
#define JC_SOCKET_VARIABLE "JUPYTER_CUDA_EVENTS"
/*
 * Where there is none, python/jupyter_cuda/event_file.py names a descriptor to append to. That file
 * starts with the mark, and with a number that changes after each cell that has left events.
 */
#define JC_FILE_VARIABLE "JUPYTER_CUDA_EVENT_FILE"
#define JC_FILE_MARK "jupyter-cuda cell "
/* Under a launcher, the number of any rank but the first. */
#define JC_RANK_VARIABLE "JUPYTER_CUDA_RANK"
/* Set for a run on a GPU that is to have no guard bytes after its allocations. */
#define JC_NO_GUARDS_VARIABLE "JUPYTER_CUDA_NO_GUARDS"
/* Set where a tool pads allocations, so that the runtime would accept a copy that is too large. */
#define JC_PADDED_VARIABLE "JUPYTER_CUDA_PADDED"
/* A program under a notebook prints this, after JC_LINE_PREFIX, if it cannot send a failure. */
#define JC_UNREPORTED_LINE "that failure could not be sent to the notebook"
#define JC_LINE_PREFIX "jupyter-cuda: "

#endif
