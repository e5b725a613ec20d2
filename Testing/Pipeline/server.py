"""A pvserver on this machine."""

import contextlib
import socket
import subprocess

import support
from paraview import simple


@contextlib.contextmanager
def connect(*launcher):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [*launcher, "pvserver", "--dr", f"--server-port={port}", "--hostname=localhost"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=support.environment_for_mpiexec()
    ) as server:
        try:
            next(line for line in server.stdout if "Accepting" in line)
            simple.Connect("localhost", port)
            yield
            simple.Disconnect()
            simple.Connect()
        finally:
            server.terminate()
