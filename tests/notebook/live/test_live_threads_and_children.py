"""A live cell that is cut short takes along the threads and processes that it has started."""

import pytest
from client import is_alive, wait_until
from live_cells import interrupt
from processes import descendants, name_of

COUNTERS = """#include <future>
#include <thread>
#include <unistd.h>
std::atomic<long> work(0);
void toil() { for (;;) work++, usleep(1000); }"""
HAS_STOPPED = '{ long before = work; usleep(50000); printf("%ld", work - before); }'
TEAM = """int members = 0;
#pragma omp parallel num_threads(4) reduction(+ : members)
members++;
members"""


def assert_all_is_quiet(kernel):
    assert kernel.ok(HAS_STOPPED).stdout == "0"
    assert kernel.ok("kept").result == '"yes"'


# It builds many cells, and the runtime that ends threads is the same under each compiler.
@pytest.mark.parametrize(
    "live_host", ["cpu", pytest.param("plain", marks=pytest.mark.gpu)], indirect=True
)
def test_its_threads_end_and_older_ones_go_on(live_host):
    live = live_host
    live.ok(COUNTERS)
    live.ok(
        """std::string kept = "yes";
        std::atomic<bool> is_done(false);
        auto older = std::async(std::launch::async, [&] {
            while (!is_done) std::thread([] { usleep(1000); }).join();
            return 42;
        });"""
    )
    for code in (
        'std::thread t(toil); puts("go"); t.join();',
        'std::thread([] { std::thread(toil).detach(); }).join(); puts("go"); sleep(1000);',
        'std::async(std::launch::async, [] { puts("go"); sleep(1000); toil(); }).get();',
        """pthread_t t; pthread_create(&t, 0, [](void *) -> void * { toil(); return 0; }, 0);
        puts("go"); pthread_join(t, 0);""",
    ):
        assert "started anew" not in interrupt(live, "{" + code + "}").shown
        assert_all_is_quiet(live)
    for ename, code in [
        ("Crash", "std::thread(toil).detach(); abort();"),
        ("Crash", "std::thread(toil).detach(); std::thread([] { throw 1; }).join();"),
        ("ExitStatus", "std::thread(toil).detach(); std::thread([] { exit(3); }).join();"),
    ]:
        live.fails(ename, code)
        assert_all_is_quiet(live)
    assert live.ok("is_done = true; older.get()").result == "42"


def test_threads_end_in_their_usual_ways_and_may_wait_for_ever(live_cpu):
    live_cpu.ok(COUNTERS + '\nstd::string kept = "yes";')
    cell = live_cpu.ok(
        """pthread_t t; void *result; auto shared = std::make_shared<int>();
        pthread_create(&t, 0, [](void *p) -> void * { pthread_exit(p); }, (void *)7);
        pthread_join(t, &result);
        std::thread([shared] {}).join();
        printf("%ld %ld", (long)result, shared.use_count());"""
    )
    assert cell.stdout == "7 1"
    code = """static std::mutex held; held.lock();
        std::thread([] { puts("go"); held.lock(); }).detach(); sleep(1000);"""
    interrupt(live_cpu, "{" + code + "}")
    assert_all_is_quiet(live_cpu)


def test_an_openmp_region_ends_and_the_next_has_its_team(live_host):
    live = live_host
    live.ok(COUNTERS + '\nstd::string kept = "yes";')
    loop = "#pragma omp parallel for num_threads(4) %s\nfor (int i = 0; i < 400; i++) { %s }"
    for schedule in ("", "schedule(dynamic, 3)"):
        interrupt(live, loop % (schedule, 'puts("go"); toil();'))
        assert_all_is_quiet(live)
    for guilty in (0, 100):
        live.fails("Crash", loop % ("", f"if (i == {guilty}) *(volatile int *)0 = 1; toil();"))
        assert_all_is_quiet(live)
    assert live.ok(TEAM).result == "4"
    live.ok("work = 0;\n" + loop % ("schedule(guided, 7)", "work += i;"))
    assert live.ok("work.load()").result == str(sum(range(400)))


def test_its_processes_end_and_older_ones_go_on(live_host):
    live = live_host

    def helpers():
        return {name_of(pid) for pid in descendants(live.process.pid) if is_alive(pid)}

    live.ok('std::string kept = "yes"; FILE *older = popen("cat >heard", "we");')
    live.ok('system("tail -f /dev/null &");')
    for code in (
        'system("echo go; sleep 1000; touch went-on"); kept = "no";',
        'for (;;) system("echo go; sleep 1000");',
        'system("(sleep 1000 &); setsid sleep 1000 & echo go"); for (;;) {}',
        'char line[9]; fgets(line, 9, popen("echo go >&2; sleep 1000", "r"));',
    ):
        assert "started anew" not in interrupt(live, "{" + code + "}").shown
        wait_until(lambda: "sleep" not in helpers())
    live.fails("Timeout", '%%cu --timeout 0.2\nsystem("sleep 1000");')
    assert live.ok("#include <sys/wait.h>\nwaitpid(-1, 0, WNOHANG)").result == "0"
    assert "tail" in helpers()
    assert not (live.folder / "went-on").exists()
    assert live.ok("fputs(kept.c_str(), older); pclose(older)").result == "0"
    assert (live.folder / "heard").read_text() == "yes"


def test_a_pipe_that_nothing_reads_costs_no_variable(live_host):
    live_host.ok('std::string kept = "yes"; FILE *gone = popen("true", "w");')
    cell = live_host.fails("Crash", 'for (;;) fputs("anyone?", gone);')
    assert "broken pipe" in cell.traceback
    live_host.ok('fputs("left in the buffer", gone);')
    assert live_host.ok("kept").result == '"yes"'


def test_a_pipe_that_nothing_reads_ends_a_child_as_in_any_program(live_cpu):
    cell = live_cpu.ok(
        """#include <signal.h>
        #include <sys/wait.h>
        #include <unistd.h>
        int ends[2], status; pipe(ends); close(ends[0]);
        if (!fork()) _exit(write(ends[1], "x", 1) < 0);
        wait(&status);
        WIFSIGNALED(status) && WTERMSIG(status) == SIGPIPE"""
    )
    assert cell.result == "true"
