"""Runs the ParaView command that follows, connected to a pvserver on this machine."""

import socket
import subprocess
import sys

with socket.socket() as probe:
    probe.bind(("127.0.0.1", 0))
    port = probe.getsockname()[1]
command = ["pvserver", "--dr", f"--server-port={port}", "--hostname=localhost"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
    try:
        next(line for line in server.stdout if "Accepting" in line)
        sys.exit(subprocess.run([*sys.argv[1:], f"--url=cs://localhost:{port}"]).returncode)
    finally:
        server.kill()
