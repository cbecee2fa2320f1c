"""A program's output and input."""

import time

import pytest
from client import CPU, NVCC, program

UNISTD = "#include <unistd.h>"


@pytest.mark.slow
def test_bytes_arrive_unchanged_and_streams_stay_apart(host_kernel):
    cell = host_kernel.ok(
        program(
            r"""printf("a\r\nb\rc"); fprintf(stderr, "to stderr"); putchar(0); printf("d\xff" "e");
            for (const char *c = "€"; *c; c++) { putchar(*c); usleep(60000); }
            printf("\xe2\x82");""",
            UNISTD,
        )
    )
    assert cell.stdout == "a\r\nb\rc\0d\ufffde€\ufffd\ufffd"
    assert cell.stderr == "to stderr"


@pytest.mark.slow
def test_output_comes_while_the_program_runs_without_a_flush(host_kernel):
    cell = host_kernel.send(
        program(
            r"""printf("\r10%%");
            while (access("first", F_OK)) usleep(1000);
            std::ios::sync_with_stdio(false);
            std::cout << "\r90%";
            while (access("second", F_OK)) usleep(1000);""",
            UNISTD + "\n#include <iostream>",
        )
    )
    host_kernel.wait(lambda: cell.stdout == "\r10%")
    (host_kernel.folder / "first").touch()
    host_kernel.wait(lambda: cell.stdout == "\r10%\r90%")
    (host_kernel.folder / "second").touch()
    assert host_kernel.finish(cell).reply["status"] == "ok"


def test_much_output_is_whole_and_within_the_servers_rate_limit(start_kernel):
    cell = start_kernel(CPU | {"JUPYTER_CUDA_OUTPUT_KEPT_MB": "4"}).ok(
        program(
            r"""for (int i = 0; i < 200000; i++) {
                printf("line %06d é\n", i);
                if (i % 100 == 0) fprintf(stderr, "%d\n", i);
            }"""
        )
    )
    assert cell.stdout == "".join(f"line {i:06d} é\n" for i in range(200000))
    assert cell.stderr.startswith("".join(f"{i}\n" for i in range(0, 200000, 100)))
    sent = [
        (m["header"]["date"].timestamp(), len(m["content"]["text"].encode()))
        for m in cell.messages
        if m["msg_type"] == "stream"
    ]
    assert len(sent) < 1000
    for start, _ in sent:
        assert sum(size for when, size in sent if start <= when <= start + 3) < 2_700_000


@pytest.mark.slow
def test_program_that_prints_its_file_shows_the_cell(cpu_kernel):
    assert cpu_kernel.ok(program('printf("%s:%d", __FILE__, __LINE__);')).stdout == "In[1]:4"


READS = program(
    r"""int n, sum = 0;
    printf("how many? ");
    if (scanf("%d", &n) != 1) return 9;
    for (int x; n-- && std::cin >> x;) sum += x;
    char rest[8];
    printf("sum %d, then %d bytes", sum, (int)read(0, rest, sizeof rest));""",
    UNISTD + "\n#include <iostream>",
)


@pytest.mark.parametrize("detection", ["", "events"])
@pytest.mark.parametrize(
    "env",
    [CPU, pytest.param(NVCC, marks=[pytest.mark.nvcc, pytest.mark.slow])],
    ids=["cpu", "nvcc"],
)
def test_each_blocked_read_prompts_once(start_kernel, env, detection):
    kernel = start_kernel(env | {"JUPYTER_CUDA_STDIN": detection})
    cell = kernel.ok(READS, answers=["3", "10 20", "", "12", "ab"])
    assert cell.stdout == "how many? sum 42, then 3 bytes"
    assert cell.prompts == 5


@pytest.mark.slow
def test_text_comes_before_its_prompt_and_ctrl_d_ends_input(cpu_kernel):
    code = program('printf("name? "); printf("%d", getchar());')
    cell = cpu_kernel.send(code, allow_stdin=True)
    cpu_kernel.wait(lambda: cell.prompts)
    assert cell.stdout == "name? "
    cpu_kernel.client.input("\x04")
    assert cpu_kernel.finish(cell).stdout == "name? -1"


@pytest.mark.slow
def test_program_that_waits_on_something_else_never_prompts(cpu_kernel):
    body = """int ends[2]; char byte;
        if (pipe(ends)) return 1;
        if (!fork()) { usleep(400000); return write(ends[1], "x", 1) != 1; }
        return read(ends[0], &byte, 1) != 1;"""
    assert cpu_kernel.ok(program(body, UNISTD), answers=[]).prompts == 0


@pytest.mark.slow
def test_client_without_stdin_gives_end_of_file(cpu_kernel):
    cell = cpu_kernel.ok(program('printf("%d", getchar());'))
    assert (cell.stdout, cell.prompts) == ("-1", 0)


@pytest.mark.slow
def test_waiting_for_input_pauses_the_timeout(cpu_kernel):
    cell = cpu_kernel.send("%%cu --timeout 1\n" + program("putchar(getchar());"), allow_stdin=True)
    cpu_kernel.wait(lambda: cell.prompts)
    time.sleep(1.3)
    cpu_kernel.client.input("y")
    assert cpu_kernel.finish(cell).reply["status"] == "ok"
    assert cell.stdout == "y"


@pytest.mark.slow
def test_interrupt_at_a_prompt_and_its_late_answer(cpu_kernel):
    code = program("putchar(getchar());")
    cell = cpu_kernel.send(code, allow_stdin=True)
    cpu_kernel.wait(lambda: cell.prompts)
    cpu_kernel.manager.interrupt_kernel()
    assert cpu_kernel.finish(cell).ename == "KeyboardInterrupt"
    cpu_kernel.client.input("stale")
    assert cpu_kernel.ok(code, answers=["fresh"]).stdout == "f"
