"""Compares stock proxies on plain and on stored input. Run by test_every_proxy.py.

Stock code may crash or hang, also on plain input, so each step is logged before it is taken.
"""

import json
import os
import sys
from pathlib import Path

import stock_proxies
import support
from stock_inputs import Input
from stock_proxies import RANKS, NotApplicable
from vtkmodules.vtkCommonCore import vtkIntArray, vtkSMPTools

ATTEMPTS = 3  # A file's time stamp or uninitialised memory can make one comparison fail by chance.
REFUSED = {"has errors": b"1"}


def on_any_rank(holds):
    own, any_rank = vtkIntArray(), vtkIntArray()
    own.InsertNextValue(bool(holds))
    RANKS.AllReduce(own, any_rank, 0)
    return any_rank.GetValue(0)


def differences(before, ours, after):
    """Returns the names of the results that differ where two runs on plain input agree."""
    names = before.keys() | ours.keys()
    return sorted(name for name in names if before.get(name) == after.get(name) != ours.get(name))


class Worker:
    def __init__(self, folder):
        self.folder = folder

    def log(self, state, number, text=""):
        if RANKS.GetLocalProcessId() == 0:
            with (self.folder / "log").open("a") as log:
                print(json.dumps([state, number, text]), file=log)

    def result(self, number, case, form):
        group, name, given, _ = case
        self.log("plain" if form == "plain" else "stored", number)
        data = Input(*given).open(self.folder, form)
        support.take_messages()
        found = stock_proxies.run(group, name, data, self.folder)
        messages = support.take_messages()
        if on_any_rank("ERROR" in messages):
            return REFUSED
        return found | {"has warnings": bytes([bool(messages)])}

    def verdict(self, number, case):
        before = self.result(number, case, "plain")
        for form in case[-1]:
            for _ in range(ATTEMPTS):
                ours = self.result(number, case, form)
                if not on_any_rank(ours != before):
                    break
                after = self.result(number, case, "plain")
                names, before = differences(before, ours, after), after
                if not on_any_rank(names):
                    break
            else:
                return "different", f"{form}: {names[:4]}"
        return "refused" if before == REFUSED else "same", ""

    def run(self):
        cases = json.loads((self.folder / "cases").read_text())
        for number, case in cases:
            try:
                state, text = self.verdict(number, case)
            except NotApplicable:
                state, text = "not applicable", ""
            self.log(state, number, text)


support.capture_messages()
vtkSMPTools.SetBackend("Sequential")  # Threads would add up sums in no fixed order.
Worker(Path(sys.argv[1])).run()
RANKS.Barrier()
os._exit(0)
