"""A Slurm controller and two nodes in a scratch folder, for slurm-test.py."""

import contextlib
import ctypes
import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Self

PR_SET_CHILD_SUBREAPER = 36

SETTINGS = """\
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
AuthType=auth/none
CredType=cred/none
AuthInfo=cred_expire=10
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
SlurmdTimeout=20
MaxArraySize=11
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool-%n
SlurmctldPidFile={folder}/controller.pid
SlurmdPidFile={folder}/%n.pid
SlurmctldLogFile={folder}/controller.log
SlurmdLogFile={folder}/%n.log
NodeName=node1 NodeHostname={host} NodeAddr=127.0.0.1 Port=17001 CPUs=2
NodeName=node2 NodeHostname={host} NodeAddr=127.0.0.1 Port=17002 CPUs=2
PartitionName=main Nodes=node1,node2 Default=YES State=UP
"""


def soon(condition: Callable[[], object]) -> None:
    """Waits for something to come true. The limit only guards against hanging."""
    deadline = time.monotonic() + 60
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("it never happened")
        time.sleep(0.05)


def descendants(parent: int) -> list[int]:
    children: list[int] = []
    with contextlib.suppress(OSError):
        for listing in Path(f"/proc/{parent}/task").glob("*/children"):
            children += map(int, listing.read_text().split())
    return [process for child in children for process in (child, *descendants(child))]


def kill(processes: list[int]) -> None:
    for process in processes:
        with contextlib.suppress(ProcessLookupError):
            os.kill(process, signal.SIGKILL)


class Cluster:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.daemons: dict[str, subprocess.Popen[bytes]] = {}
        foreign = ("SLURM", "SBATCH_", "SQUEUE_", "SCANCEL_", "SINFO_", "GITHUB_")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
        self.env["SLURM_CONF"] = str(folder / "slurm.conf")
        # What a killed node leaves behind goes with the folder.
        self.env["TMPDIR"] = str(folder / "tmp")

    def __enter__(self) -> Self:
        # Slurm's step daemons leave their parents. This keeps them below us, where they can be found.
        if ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != 0:
            raise OSError("cannot become a subreaper")
        self.ask("ip", "link", "set", "lo", "up")
        # Without a second address, getaddrinfo decides that this machine has no IPv4.
        self.ask("ip", "address", "add", "127.0.0.2/8", "dev", "lo")
        for name in "state", "cgroup", "tmp":
            (self.folder / name).mkdir()
        settings = SETTINGS.format(host=socket.gethostname().split(".")[0], folder=self.folder)
        (self.folder / "slurm.conf").write_text(settings)
        (self.folder / "cgroup.conf").write_text(f"CgroupPlugin=cgroup/v1\nCgroupMountpoint={self.folder}/cgroup\n")
        try:
            self.start("controller", "slurmctld", "-D")
            for node in "node1", "node2":
                self.start(node, "slurmd", "-D", "-N", node)
            soon(lambda: self.ask("sinfo", "--noheader", "--Node", "--format=%T").split() == ["idle"] * 2)
        except BaseException:
            for log in self.folder.glob("*.out"):
                print(log.read_text())
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        while processes := descendants(os.getpid()):
            kill(processes)
            with contextlib.suppress(ChildProcessError):
                os.wait()
        for daemon in self.daemons.values():
            daemon.wait()

    def start(self, name: str, *command: str) -> None:
        with (self.folder / f"{name}.out").open("w") as log:
            self.daemons[name] = subprocess.Popen(command, cwd=self.folder, env=self.env, stdout=log, stderr=log)

    def ask(self, *command: str) -> str:
        return subprocess.run(command, env=self.env, check=True, stdout=subprocess.PIPE, text=True).stdout

    def queue(self) -> list[str]:
        """The ids of the arrays that have not ended."""
        return self.ask("squeue", "--noheader", "--format=%F").split()

    def states(self, job: str) -> list[str]:
        soon(lambda: job not in self.queue())
        return self.ask("squeue", "--noheader", "--array", "--states=all", f"--jobs={job}", "--format=%T").split()

    def lose(self, node: str) -> None:
        """Kills a node's daemon, its step daemons and their tasks, as a power cut would."""
        lost = [self.daemons[node].pid]
        for process in descendants(os.getpid()):
            with contextlib.suppress(OSError):
                if f"SLURMD_NODENAME={node}\0".encode() in Path(f"/proc/{process}/environ").read_bytes():
                    parent = int(Path(f"/proc/{process}/stat").read_text().rsplit(")", 1)[1].split()[1])
                    lost += [parent, process, *descendants(process)]
        kill([process for process in lost if process != os.getpid()])
