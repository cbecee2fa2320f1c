"""The Jupyter protocol, on the real sockets."""

import json
import queue
import random
from socket import create_connection

import pytest
import zmq
from client import CPU, PATIENCE, cli, program
from jupyter_client import KernelManager
from jupyter_client.session import Session

SPINS = program('printf("spinning\\n"); for (volatile int i = 1; i;) {}')


def connect(kernel, kind, port):
    socket = zmq.Context.instance().socket(kind)
    socket.linger = 0
    socket.rcvtimeo = PATIENCE * 1000
    socket.connect(f"tcp://{kernel.manager.ip}:{getattr(kernel.manager, port)}")
    return socket


def signed(session, kind, content, metadata=b"{}"):
    parts = [session.pack(session.msg_header(kind)), b"{}", metadata, content]
    return [b"<IDS|MSG>", session.sign(parts), *parts]


def test_kernel_info_on_shell_and_control(cpu_kernel):
    for channel in ("shell", "control"):
        info = cpu_kernel.ask("kernel_info_request", channel)
        assert info["protocol_version"] == "5.5"
        assert info["supported_features"] == ["debugger"]
        assert info["language_info"]["codemirror_mode"] == "text/x-c++src"
        assert info["language_info"]["file_extension"] == ".cu"


def test_a_request_is_busy_input_output_idle(cpu_kernel):
    cell = cpu_kernel.ok("%errors")
    kinds = [message["msg_type"] for message in cell.messages]
    assert kinds == ["status", "execute_input", "display_data", "status"]
    assert cell.reply["execution_count"] == 1
    assert len({message["header"]["msg_id"] for message in cell.messages}) == 4


@pytest.mark.parametrize(
    "scheme", ["hmac-md5", "hmac-sha512", "hmac-sha3_256", "hmac-blake2b", "hmac-blake2s"]
)
def test_any_hmac_scheme(start_kernel, scheme):
    manager = KernelManager(kernel_name="cuda-c", session=Session(signature_scheme=scheme))
    assert start_kernel(CPU, manager=manager).ok("%errors").displays == "stop"


def test_empty_key(start_kernel):
    manager = KernelManager(kernel_name="cuda-c", session=Session(key=b""))
    assert start_kernel(CPU, manager=manager).ok("%errors").displays == "stop"


def test_ipc(start_kernel, tmp_path_factory):
    prefix = str(tmp_path_factory.mktemp("i") / "k")
    manager = KernelManager(kernel_name="cuda-c", transport="ipc", ip=prefix)
    assert start_kernel(CPU, manager=manager).ok("%errors").displays == "stop"


def test_curve_serves_its_client_and_nobody_else(start_kernel):
    manager = KernelManager(kernel_name="cuda-c", transport_encryption="required")
    kernel = start_kernel(CPU, manager=manager)
    assert kernel.ok("%errors").displays == "stop"
    with connect(kernel, zmq.REQ, "hb_port") as plain:
        plain.send(b"ping")
        assert not plain.poll(300)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"signature_scheme": "hmac-nonsense"}, "hmac-nonsense is not supported"),
        ({"transport": "udp"}, "must be tcp or ipc"),
        ({"shell_port": "x"}, "no shell_port"),
        ({"key": 7}, "key is not a string"),
        ({"curve_secretkey": "short"}, "40 characters"),
    ],
)
def test_bad_connection_file_is_named(tmp_path, change, message):
    names = ["shell_port", "control_port", "stdin_port", "iopub_port", "hb_port"]
    good = {"transport": "ipc", "ip": "k", "key": "a"} | {n: i for i, n in enumerate(names, 1)}
    (tmp_path / "c.json").write_text(json.dumps(good | change))
    done = cli("kernel", "-f", "c.json", cwd=tmp_path)
    assert done.returncode == 1
    assert message in done.stderr


def test_forged_replayed_and_broken_messages_run_nothing(cpu_kernel):
    session = cpu_kernel.client.session
    execute = signed(session, "execute_request", b'{"code": "%errors"}')
    forged = signed(Session(key=b"wrong"), "execute_request", b'{"code": "%errors"}')
    with connect(cpu_kernel, zmq.DEALER, "shell_port") as shell:
        for frames in (execute, execute, forged, [execute[0], b"", *execute[2:]], execute[:4]):
            shell.send_multipart(frames)
        shell.send_multipart(signed(session, "kernel_info_request", b"{}"))
        kinds = [json.loads(shell.recv_multipart()[2])["msg_type"] for _ in range(2)]
    assert kinds == ["execute_reply", "kernel_info_reply"]
    assert cpu_kernel.ok("").reply["execution_count"] == 2


@pytest.mark.parametrize(
    ("content", "metadata", "status"),
    [
        (b'{"code": "%errors"}', b'{"n": 123456789012345678901234567890}', "ok"),
        (b'{"code": "\\ud800"}', b"{}", "error"),
        (b'{"code": 5}', b"{}", "error"),
        (b'{"code": "a\\u0000b"}', b"{}", "error"),
        (b"[" * 100000, b"{}", "error"),
    ],
    ids=["huge number", "lone surrogate", "wrong type", "NUL", "deep nesting"],
)
def test_signed_request_that_cannot_be_read_gets_a_reply(cpu_kernel, content, metadata, status):
    with connect(cpu_kernel, zmq.DEALER, "shell_port") as shell:
        shell.send_multipart(
            signed(cpu_kernel.client.session, "execute_request", content, metadata)
        )
        assert json.loads(shell.recv_multipart()[5])["status"] == status


def test_nothing_unsigned_is_acted_on_and_no_garbage_stops_a_socket(cpu_kernel):
    session, noise = cpu_kernel.client.session, random.Random(1)
    waiting = cpu_kernel.send("!read line; echo $line", allow_stdin=True)
    cpu_kernel.wait(lambda: waiting.prompts)
    content = b'{"code": "!touch hit", "value": "forged"}'
    for port in ("shell_port", "control_port", "stdin_port"):
        with connect(cpu_kernel, zmq.DEALER, port) as socket:
            for kind in ("execute_request", "shutdown_request", "interrupt_request", "input_reply"):
                delimiter, signature, *parts = signed(session, kind, content)
                for wrong in (b"", signature[:-1], signature + b"0", signature[:16], b"\0" * 64):
                    socket.send_multipart([delimiter, wrong, *parts])
                socket.send_multipart([delimiter, signature, *parts[:3], content + b" "])
                socket.send_multipart([signature, *parts])
            for count in range(1, 10):
                socket.send_multipart([b"<IDS|MSG>", *(noise.randbytes(9) for _ in range(count))])
            for header in (b"", b"[]", b'{"msg_type": 5}', b"{" * 100000, b"\xff"):
                parts = [header, b"{}", b"{}", content]
                socket.send_multipart([b"<IDS|MSG>", session.sign(parts), *parts])
            if port == "control_port":
                socket.send_multipart(signed(session, "kernel_info_request", b"{}"))
                assert json.loads(socket.recv_multipart()[2])["msg_type"] == "kernel_info_reply"
            socket.linger = PATIENCE * 1000
    with create_connection((cpu_kernel.manager.ip, cpu_kernel.manager.shell_port)) as stranger:
        stranger.sendall(b"GET / HTTP/1.1\r\n\r\n" + noise.randbytes(1000))
    cpu_kernel.client.input("true")
    assert cpu_kernel.finish(waiting).stdout == "true\n"
    assert cpu_kernel.ok("!ls").reply["execution_count"] == 2
    assert list(cpu_kernel.folder.iterdir()) == []


def test_any_member_of_any_request_may_have_any_type(cpu_kernel):
    members = """code cursor_pos detail_level silent store_history user_expressions allow_stdin
        stop_on_error hist_access_type session start stop n pattern unique output target_name"""
    values = [None, True, -(2**63), 2**63 - 1, 1e308, "%errors", [[]], {"a": {"b": 1}}]
    for kind in ("execute", "complete", "inspect", "is_complete", "history", "comm_info"):
        for value in values:
            for code in ({}, {"code": "%errors"}):
                content = dict.fromkeys(members.split(), value) | code
                assert cpu_kernel.ask(f"{kind}_request", **content)["status"]
    assert cpu_kernel.ok("%errors").displays == "stop"


@pytest.mark.parametrize("size", [(16 << 20) + 1, 64 << 20])
def test_cell_over_16_mb_is_refused_unread_and_not_sent_back(cpu_kernel, size):
    cell = cpu_kernel.fails("UsageError", "!touch hit\n".ljust(size))
    assert "larger than the limit of 16 MB" in cell.traceback
    assert not cell.contents("execute_input")
    assert cpu_kernel.ask("history_request", hist_access_type="tail", n=5)["history"] == []
    assert cpu_kernel.ok("!ls").stdout == ""


@pytest.mark.slow
def test_cell_of_16_mb_is_taken_however_long_its_json(cpu_kernel):
    head = "%%writefile a\n"
    body = "x\n" * (((16 << 20) - len(head)) // 2)
    cpu_kernel.ok(head + body)
    assert (cpu_kernel.folder / "a").stat().st_size == len(body)


def test_every_subscriber_is_welcomed(cpu_kernel):
    for topic in (b"", b"", b"status"):
        with connect(cpu_kernel, zmq.SUB, "iopub_port") as iopub:
            iopub.subscribe(topic)
            frames = iopub.recv_multipart()
            assert json.loads(frames[3])["msg_type"] == "iopub_welcome"
            assert json.loads(frames[4]) == {}
            assert json.loads(frames[6]) == {"subscription": topic.decode()}


def test_failure_aborts_what_was_queued_and_nothing_later(cpu_kernel):
    cells = [cpu_kernel.send(code, stop_on_error=True) for code in (SPINS, "%errors", "%errors")]
    cpu_kernel.wait(lambda: cells[0].stdout)
    cpu_kernel.manager.interrupt_kernel()
    statuses = [cpu_kernel.finish(cell).reply["status"] for cell in cells]
    assert statuses == ["error", "aborted", "aborted"]
    assert cpu_kernel.ok("%errors").reply["execution_count"] == 2


def test_without_stop_on_error_the_queue_goes_on(cpu_kernel):
    cells = [cpu_kernel.send(code) for code in ("%nonsense", "%errors")]
    assert [cpu_kernel.finish(cell).reply["status"] for cell in cells] == ["error", "ok"]


def test_silent_shows_nothing_and_counts_nothing(cpu_kernel):
    for code in (program('puts("hidden");'), "%nonsense"):
        cell = cpu_kernel.run(code, silent=True)
        assert [message["msg_type"] for message in cell.messages] == ["status", "status"]
        assert cell.reply["execution_count"] == 0
    assert cpu_kernel.ok("%errors", store_history=False).reply["execution_count"] == 0


def test_each_user_expression_gets_a_value_or_an_error(cpu_kernel):
    cell = cpu_kernel.ok("", user_expressions={"good": "6 * 7", "bad": "no_such_name"})
    values = cell.reply["user_expressions"]
    assert values["good"]["data"] == {"text/plain": "42"}
    assert values["bad"]["ename"] == "CompileError"


def test_history(cpu_kernel):
    for code in ("%errors", "%flags", "%errors"):
        cpu_kernel.ok(code)

    def numbers(**request):
        return [entry[1] for entry in cpu_kernel.ask("history_request", **request)["history"]]

    assert numbers(hist_access_type="tail", n=2) == [2, 3]
    assert numbers(hist_access_type="range", session=0, start=1, stop=3) == [1, 2]
    assert numbers(hist_access_type="search", pattern="%e*") == [1, 3]
    assert numbers(hist_access_type="search", pattern="%e*", unique=True) == [3]


def test_comms_are_refused_and_unknown_requests_ignored(cpu_kernel):
    assert cpu_kernel.ask("comm_info_request")["comms"] == {}
    seen = []
    for kind in ("comm_open", "novel_request"):
        message = cpu_kernel.client.session.msg(kind, {"comm_id": "c1", "target_name": "t"})
        cpu_kernel.client.shell_channel.send(message)
        while not seen or seen[-1] != (kind, "status", "idle"):
            got = cpu_kernel.client.get_iopub_msg(timeout=PATIENCE)
            detail = got["content"].get("execution_state") or got["content"].get("comm_id")
            seen.append((got["parent_header"].get("msg_type"), got["msg_type"], detail))
    assert ("comm_open", "comm_close", "c1") in seen
    with pytest.raises(queue.Empty):
        cpu_kernel.client.get_shell_msg(timeout=0.1)


def test_heartbeat_and_control_answer_during_a_cell(cpu_kernel):
    cell = cpu_kernel.send(SPINS)
    for phase in (lambda: cell.messages, lambda: cell.stdout):
        cpu_kernel.wait(phase)
        with connect(cpu_kernel, zmq.REQ, "hb_port") as heartbeat:
            heartbeat.send(b"ping")
            assert heartbeat.recv() == b"ping"
        assert cpu_kernel.ask("kernel_info_request", "control")["status"] == "ok"
    assert cpu_kernel.ask("interrupt_request", "control") == {"status": "ok"}
    assert cpu_kernel.finish(cell).ename == "KeyboardInterrupt"


def test_interrupt_while_idle_is_harmless(cpu_kernel):
    cpu_kernel.manager.interrupt_kernel()
    cpu_kernel.ask("interrupt_request", "control")
    assert cpu_kernel.ok(program('puts("fine");')).stdout == "fine\n"


@pytest.mark.parametrize(("channel", "restart"), [("control", True), ("shell", False)])
def test_shutdown_replies_and_exits(cpu_kernel, channel, restart):
    reply = cpu_kernel.ask("shutdown_request", channel, restart=restart)
    assert reply == {"status": "ok", "restart": restart}
    assert cpu_kernel.process.wait(PATIENCE) == 0


def test_restart_during_a_cell_starts_afresh(cpu_kernel):
    cpu_kernel.ok("%errors continue")
    cell = cpu_kernel.send(SPINS)
    cpu_kernel.wait(lambda: cell.stdout)
    cpu_kernel.manager.restart_kernel()
    cpu_kernel.client.wait_for_ready(PATIENCE)
    assert cpu_kernel.process.returncode == 0
    cell = cpu_kernel.ok("%errors")
    assert (cell.displays, cell.reply["execution_count"]) == ("stop", 1)
