"""A real scheduler and real worker processes, on loopback."""

import os
import signal
import socket
import threading
import time

import pytest
from harbour import PROSE, run

distributed = pytest.importorskip("distributed")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_killed_worker_changes_nothing(model, tmp_path):
    texts, serial, spread = (tmp_path / name for name in ("in", "serial", "spread"))
    texts.mkdir()
    for number in range(6):
        (texts / f"{number}.txt").write_text(f"{number} {PROSE}\n" * 700)
    run("tag", "-m", model, texts, "-o", f"{serial}/")
    cluster = distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster:
        victim = cluster.workers[0].pid
        killed = []

        def kill_midway():
            deadline = time.monotonic() + 300
            while time.monotonic() < deadline:
                if any(spread.glob("*.conllu")) and any(spread.glob(".*.partial/.*.partial")):
                    killed.append(len(list(spread.glob("*.conllu"))))
                    os.kill(victim, signal.SIGKILL)
                    return
                time.sleep(0.005)

        threading.Thread(target=kill_midway, daemon=True).start()
        command = (
            "tag",
            "-m",
            model,
            texts,
            "-o",
            spread,
            "--scheduler",
            cluster.scheduler_address,
        )
        assert run(*command).exit_code == 0
        assert 0 < killed[0] < 6
        assert contents(spread) == contents(serial)
        assert "already done: 6" in run(*command).stderr
        assert not any(name.startswith("tagchain") for name in cluster.scheduler.worker_plugins)


def test_no_scheduler_gives_one_message(model, tmp_path):
    import dask

    (tmp_path / "a.txt").write_text(PROSE)
    with socket.socket() as unheard, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        unheard.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unheard.getsockname()[1]}"
        result = run("tag", "-m", model, tmp_path / "a.txt", "-o", tmp_path, "--scheduler", address)
    assert result.exit_code == 1 and "no Dask scheduler answers" in result.stderr
