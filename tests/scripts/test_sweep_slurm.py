"""Sweeps on a real Slurm of one node, which these tests start on loopback and stop."""

import contextlib
import getpass
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import pytest

from sweep_rig import TINY, is_running, kill, require, wait_until

DAEMON_PATH = f"{os.environ['PATH']}:/usr/sbin"
GRID = TINY + "repeats = 4\n[grid]\nseed = [1, 2, 3]\n"


def slurm(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


def configuration(home):
    with socket.create_server(("127.0.0.1", 0)) as first, socket.create_server(("127.0.0.1", 0)) as second:
        ports = first.getsockname()[1], second.getsockname()[1]
    return f"""
        ClusterName=test
        SlurmctldHost=localhost(127.0.0.1)
        SlurmctldPort={ports[0]}
        SlurmdPort={ports[1]}
        CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
        SlurmUser={getpass.getuser()}
        SlurmdUser={getpass.getuser()}
        AuthInfo=socket={home}/munge.socket
        StateSaveLocation={home}
        SlurmdSpoolDir={home}/spool
        SlurmctldPidFile={home}/slurmctld.pid
        SlurmdPidFile={home}/slurmd.pid
        ProctrackType=proctrack/linuxproc
        TaskPlugin=task/none
        MpiDefault=none
        MailProg=/bin/true
        SelectType=select/cons_tres
        SchedulerParameters=batch_sched_delay=0,sched_interval=1
        SlurmdParameters=config_overrides
        MaxArraySize=2
        NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
        PartitionName=main Nodes=localhost Default=YES
    """


@pytest.fixture(scope="module", autouse=True)
def _cluster():
    programs = {name: shutil.which(name, path=DAEMON_PATH) for name in ("munged", "slurmctld", "slurmd", "sbatch")}
    wrapper = next(map(str, Path("/usr/lib").glob("*/libnss_wrapper.so")), None)
    require(all(programs.values()) and wrapper, "slurmctld, slurmd, slurm-client, munge and libnss-wrapper")
    with contextlib.ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))  # short, as it holds sockets
        home.chmod(0o755)
        (home / "slurm.conf").write_text(configuration(home))
        (home / "munge.key").touch(0o600)
        (home / "munge.key").write_bytes(os.urandom(128))
        stack.enter_context(pytest.MonkeyPatch.context()).setenv("SLURM_CONF", str(home / "slurm.conf"))
        # The daemons listen on the address of the host's name, so they are told that it is localhost.
        environment = os.environ | {"LD_PRELOAD": wrapper, "NSS_WRAPPER_HOSTNAME": "localhost"}

        def start(name, *arguments):
            daemon = stack.enter_context(subprocess.Popen([programs[name], *arguments], env=environment))
            stack.callback(daemon.terminate)

        files = (f"--{kind}-file={home}/munge.{kind}" for kind in ("key", "pid", "seed"))
        start("munged", "--foreground", f"--socket={home}/munge.socket", "--origin=127.0.0.1", *files)
        wait_until((home / "munge.socket").exists, "munge listens")
        start("slurmctld", "-D")
        start("slurmd", "-D")
        wait_until(lambda: slurm("sinfo", "--noheader", "--format=%T") == "idle", "the node is up")
        yield
        slurm("scancel", "--me")
        wait_until(queue_is_empty, "the jobs have ended")


def queue_is_empty():
    return not slurm("squeue", "--noheader")


def assert_exactly_the_grid(rig):
    cells = [(row["seed"], row["repeat"], row["outcome"]) for row in rig.rows()]
    assert cells == [(seed, repeat, "ok") for seed in "123" for repeat in "1234"]


def test_a_sweep_that_is_killed_three_times_ends_with_exactly_its_rows(rig):
    rig.write(GRID)

    # The driver alone. Its array goes on, and has the node to itself.
    driver, run = rig.start_and_hold(2, "--slurm")
    kill(driver)
    assert is_running(run)
    assert sorted(slurm("squeue", "--array", "--noheader", "--format=%T").split()) == ["PENDING", "RUNNING"]
    assert "Slurm still has jobs" in rig.sweep(status=2)

    # The next driver takes that array over, and is killed along with it.
    driver = rig.start("--slurm")
    (rig.home / "held").unlink()
    (rig.home / "hold").write_text("5")
    os.kill(run, signal.SIGTERM)
    wait_until((rig.home / "held").exists, "the fifth run is held")
    kill(driver)
    slurm("scancel", "--me")
    wait_until(queue_is_empty, "the jobs have ended")

    # The array alone.
    driver, run = rig.start_and_hold(9, "--slurm")
    slurm("scancel", "--me")
    assert "the same command resumes" in driver.communicate()[0]
    assert driver.returncode == 1
    wait_until(lambda: not is_running(run), "the run has ended")

    rig.release()
    rig.sweep("--slurm")
    assert_exactly_the_grid(rig)
    starts = rig.starts()
    assert Counter(starts) == Counter([row["run"] for row in rig.rows()] + [starts[4], starts[8]])


def test_a_driver_waits_for_the_array_of_the_one_before(rig):
    rig.write(GRID)
    kill(rig.start_and_hold(1, "--slurm")[0])
    driver = rig.start("--slurm")
    wait_until(lambda: ".lock" in slurm("ls", "-l", f"/proc/{driver.pid}/fd"), "the driver has the folder")
    rig.release()
    assert "12 runs: 12 ok" in driver.communicate()[0]
    assert len(rig.starts()) == 12
    assert len({path.name.partition("_")[0] for path in rig.out.glob("slurm/*.out")}) == 1


def test_ctrl_c_cancels_the_array_and_the_sweep_can_end_locally(rig):
    rig.write(GRID)
    driver, run = rig.start_and_hold(3, "--slurm")
    driver.send_signal(signal.SIGINT)
    driver.communicate()
    wait_until(queue_is_empty, "the jobs have ended")
    wait_until(lambda: not is_running(run), "the run has ended")
    rig.release()
    rig.sweep()
    assert_exactly_the_grid(rig)
    assert len(rig.starts()) == 13


def test_the_minimum_heap_is_searched_on_the_node(rig):
    rig.wrap('[ -n "$SLURM_JOB_ID" ] || exit 1')
    rig.write(TINY + "repeats = 1\n[grid]\nheap_multiple = [2]")
    rig.sweep("--slurm")
    assert int(rig.rows()[0]["heap_bytes"]) == 2 * int(rig.rows("min_heap.csv")[0]["min_heap_bytes"])


def test_an_allocation_that_slurm_refuses_is_bad_input(rig):
    rig.write(GRID + '[slurm]\noptions = "--partition=absent"')
    assert "partition" in rig.sweep("--slurm", status=2)
    assert not rig.out.exists()
