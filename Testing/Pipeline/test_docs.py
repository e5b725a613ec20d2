"""The manual's Python examples run, and its links lead somewhere."""

import contextlib
import re

import files
import support
from support import simple

ROOT = files.EXAMPLES.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
OCEAN = """
    import h5py
    with h5py.File(path, "w") as file:
        zfp = dict(compression=32013, compression_opts=(5, 0))
        file.create_dataset("temp", data=np.ones((2, 4, 5, 6)), **zfp)"""


def examples_in(page):
    return re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)


def anchors_in(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]


class Manual(files.TestCase):
    def test_examples_for_paraview(self):
        # Testing/Python runs the examples that need no ParaView.
        left_out = ["python"] + ["vdb"] * (not hasattr(simple, "SparseVDBReader"))
        if files.has_module("h5py"):
            files.elsewhere(OCEAN, path=str(self.folder / "ocean.nc"))
        else:
            left_out.append("hdf5")
        pages = [page for page in PAGES if page.stem not in left_out]
        examples = [each for page in pages for each in examples_in(page)]
        self.assertGreater(len(examples), 5)
        for example in examples:
            with self.subTest(example), contextlib.chdir(self.folder):
                # A Wavelet stands in for a simulation's channel.
                program = "from paraview.simple import *\n" + example.replace(
                    "TrivialProducer", "Wavelet"
                )
                exec(program, {"simple": simple})
                for proxy in simple.GetSources().values():
                    proxy.UpdatePipeline()
                for view in simple.GetViews():  # A view that has rendered would break sys.exit().
                    simple.Delete(view)
                self.assertEqual(support.take_messages(), "")

    def test_links(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!http)([^)# ]*)#?([^) ]*)\)", page.read_text()):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors_in(target))


support.main()
