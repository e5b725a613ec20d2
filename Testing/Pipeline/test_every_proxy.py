"""Every filter, writer and representation of the ParaView at hand gives on compressed and on sparse
input what it gives on plain input.

By default, each proxy gets a few of the inputs. With VOLUMEKERNELS_HUGE=1 it gets all of them.
VOLUMEKERNELS_TEST_RANKS sets the number of ranks, and VOLUMEKERNELS_TEST_PROXIES is a regular
expression for the names to try.
"""

import collections
import json
import os
import re
import signal
import subprocess
import tempfile
import zlib
from pathlib import Path

import stock_proxies
import support
from stock_inputs import INPUTS

IS_WHOLE = os.environ.get("VOLUMEKERNELS_HUGE") == "1"
RANKS = int(os.environ.get("VOLUMEKERNELS_TEST_RANKS", "1"))
PROXIES = os.environ.get("VOLUMEKERNELS_TEST_PROXIES", "")
LONGEST_STEP = 20  # seconds


def cases():
    for group, name in stock_proxies.list_all():
        turn = zlib.crc32(name.encode())
        for number, given in enumerate(INPUTS):
            forms = ["compressed", "sparse"]
            if re.search(PROXIES, f"{group}/{name}") and (IS_WHOLE or (turn + number) % 13 == 0):
                yield group, name, given, forms if IS_WHOLE else [forms[number % 2]]


def work_on(numbered_cases, folder):
    """Runs a worker until it ends or hangs, and returns what it has logged and printed."""
    program = ["mpiexec", "-n", str(RANKS), "pvbatch", "--sym"] if RANKS > 1 else ["pvpython"]
    log = folder / "log"
    log.write_text("")
    (folder / "cases").write_text(json.dumps(numbered_cases))
    with (folder / "printed").open("w") as printed:
        worker = subprocess.Popen(
            [*program, "--dr", Path(__file__).with_name("stock_worker.py"), folder],
            env=support.environment_for_mpiexec(),
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=printed,
            stderr=printed,
        )
    size = -1
    while worker.poll() is None:
        if size == (size := log.stat().st_size):
            worker.send_signal(signal.SIGTERM if RANKS > 1 else signal.SIGKILL)
        try:
            worker.wait(LONGEST_STEP)
        except subprocess.TimeoutExpired:
            continue
    entries = [json.loads(line) for line in log.read_text().splitlines()]
    return entries, (folder / "printed").read_text(errors="replace")[-1000:]


def verdicts_on(wanted, folder):
    """A proxy that has twice ended the process on plain input is not tried again."""
    verdicts, left, plain_failures = {}, list(enumerate(wanted)), collections.Counter()
    while left:
        entries, printed = work_on(left, folder)
        assert entries, printed
        for state, number, text in entries:
            verdicts[number] = {
                "plain": ("fails on plain input", printed),
                "stored": ("crashes", printed),
            }.get(state, (state, text))
        plain_failures[wanted[number][:2]] += state == "plain"
        left = [each for each in left if each[0] > number and plain_failures[each[1][:2]] < 2]
    return verdicts


class EveryProxy(support.TestCase):
    def test_stored_input_gives_what_plain_input_gives(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for given in INPUTS:
            given.write(folder)
        wanted = list(cases())
        support.take_messages()  # Listing makes ParaView warn about its deprecated proxies.
        verdicts = verdicts_on(wanted, folder)
        counts = collections.Counter(state for state, _ in verdicts.values())
        print(len({case[:2] for case in wanted}), "proxies:", dict(counts))
        for number, (state, text) in verdicts.items():
            with self.subTest(wanted[number]):
                self.assertNotIn(state, ("different", "crashes"), text)
        self.assertGreater(counts["same"], 10 * counts["fails on plain input"])


support.main()
