"""A real Slurm with two nodes, on loopback in network and PID namespaces of its own."""

import contextlib
import os
import shutil
import socket
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from client import wait_until
from fake_driver import fake_driver
from servers import lacks

CONFIGURATION = """ClusterName=tests
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
AuthInfo=socket={folder}/munge.socket
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
TaskProlog={folder}/prolog
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
ReturnToService=2
GresTypes=gpu
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool-%n
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd-%n.pid
NodeName=plain NodeHostname={host} NodeAddr=127.0.0.1 Port=17001 CPUs=4
NodeName=carded NodeHostname={host} NodeAddr=127.0.0.1 Port=17002 CPUs=4 Gres=gpu:2
PartitionName=all Nodes=plain,carded Default=YES
"""
# Only a job that was granted a GPU finds a driver.
PROLOG = """#!/bin/sh
[ -z "$SLURM_STEP_GPUS" ] || echo "export LD_LIBRARY_PATH={folder}/driver"
"""
# Each node sees a folder of its own at `private`, where the kernel keeps its files. The second
# address is for getaddrinfo(), which gives nothing to a machine that has only 127.0.0.1.
START = """set -e
ip link set lo up
ip address add 192.0.2.1/32 dev lo
mungekey --create --keyfile munge.key
munged --force --key-file=$PWD/munge.key --socket=$PWD/munge.socket --pid-file=$PWD/munged.pid \\
    --log-file=$PWD/munged.log --seed-file=$PWD/munged.seed
slurmctld -D &
for node in plain carded; do
    mkdir -p spool-$node private-$node/tmp
    unshare --mount sh -c "mount --bind private-$node private; exec slurmd -D -N $node" &
done
touch started
wait
"""


@dataclass
class Slurm:
    folder: Path

    @property
    def env(self):
        """For a kernel on the login node."""
        return {
            "PATH": f"{self.folder}/bin:{os.environ['PATH']}",
            "SLURM_CONF": f"{self.folder}/slurm.conf",
            "TMPDIR": f"{self.folder}/private/tmp",
        }

    def ask(self, *command):
        return subprocess.check_output(command, env=os.environ | self.env, text=True).strip()

    def jobs(self):
        """The states of those that have not ended."""
        return self.ask("squeue", "--noheader", "--states=PENDING,RUNNING", "--format=%T").split()

    def files_on_nodes(self):
        return list(self.folder.glob("private-*/tmp/jupyter-cuda*"))


def write_program(path, text):
    path.write_text(text)
    path.chmod(0o755)


def furnish(folder):
    for name in ("bin", "state", "driver", "private/tmp"):
        (folder / name).mkdir(parents=True)
    names = {"folder": folder, "host": socket.gethostname().partition(".")[0]}
    (folder / "slurm.conf").write_text(CONFIGURATION.format(**names))
    (folder / "gres.conf").write_text(f"NodeName=carded Name=gpu File={folder}/driver/gpu[0-1]\n")
    for number in range(2):
        (folder / "driver" / f"gpu{number}").symlink_to(("/dev/null", "/dev/zero")[number])
    write_program(folder / "prolog", PROLOG.format(**names))
    fake_driver(folder / "driver", 13000, arch=86, count=2)


@contextlib.contextmanager
def running_slurm(folder):
    for name in ("slurmctld", "slurmd", "srun", "munged", "ip"):
        if not shutil.which(name):
            lacks(name)
    if os.geteuid() != 0:
        pytest.skip("slurmd and its namespaces need root")
    furnish(folder)
    slurm = Slurm(folder)
    namespaces = ["unshare", "--net", "--pid", "--mount-proc", "--kill-child"]
    with (folder / "log").open("w") as log:
        cluster = subprocess.Popen(
            ["setpriv", "--pdeathsig", "KILL", *namespaces, "sh", "-c", START],
            cwd=folder,
            env=os.environ | slurm.env,
            stdout=log,
            stderr=log,
        )
    for name in ("srun", "salloc", "sinfo", "squeue", "scancel", "scontrol"):
        enter = f"nsenter --net=/proc/{cluster.pid}/ns/net {shutil.which(name)}"
        write_program(folder / "bin" / name, f'#!/bin/sh\nexec {enter} "$@"\n')
    try:
        wait_until(lambda: (folder / "started").exists() or cluster.poll() is not None, 60)
        assert cluster.poll() is None, (folder / "log").read_text()
        wait_until(lambda: slurm.ask("sinfo", "--noheader", "--format=%D %t") == "2 idle", 60)
        yield slurm
    finally:
        cluster.kill()
        cluster.wait()
