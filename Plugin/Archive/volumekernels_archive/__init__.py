"""The program volumekernels-archive, which runs in pvpython. See docs/archive.md."""
