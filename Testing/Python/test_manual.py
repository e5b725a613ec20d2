"""The examples in docs/python.md run, and the package has the project's version."""

import contextlib
import importlib.metadata
import importlib.util
import re
import tomllib
import unittest

import reading  # isort: skip


class Manual(reading.TestCase):
    @unittest.skipUnless(importlib.util.find_spec("dask"), "there is no dask")
    def test_examples(self):
        page = (reading.ROOT / "docs/python.md").read_text()
        names = {}
        with contextlib.chdir(reading.FILES):
            for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
                exec(example, names)
        self.assert_same_bits(
            names["values"], dict(reading.recorded_arrays("wavelet"))["VTKHDF/PointData/RTData"]
        )
        self.assertEqual(names["series"].time.values.tolist(), [0.5, 2])

    def test_version(self):
        settings = tomllib.loads((reading.ROOT / "pyproject.toml").read_text())
        self.assertEqual(
            settings["project"]["version"], importlib.metadata.version("volumekernels")
        )


unittest.main()
