"""Writes the files that have time steps."""

import numpy as np
import sparse_support as sparse
from recording import save, texts
from support import compress, compress_by_default, field, grid, image, simple, vtk_array
from vtkmodules import vtkCommonDataModel as model

SHAPE = (6, 7, 9)
TIMES = (0.5, 2, 31)
IN_ONE_FILE = {"WriteAllTimeSteps": 1}
steps = {}


def give_information(algorithm):
    keys = algorithm.GetExecutive()
    information = keys.GetOutputInformation(0)
    information.Set(keys.TIME_STEPS(), TIMES, len(TIMES))
    information.Set(keys.TIME_RANGE(), (TIMES[0], TIMES[-1]), 2)
    if steps[TIMES[0]].IsA("vtkDataSet"):
        information.Set(keys.WHOLE_EXTENT(), steps[TIMES[0]].GetExtent(), 6)


def give_data(algorithm):
    keys = algorithm.GetExecutive()
    time = max(keys.GetOutputInformation(0).Get(keys.UPDATE_TIME_STEP()), TIMES[0])
    data = algorithm.GetOutputDataObject(0)
    data.ShallowCopy(steps[time])
    data.GetInformation().Set(data.DATA_TIME_STEP(), time)


def in_time(make):
    """Returns a source that gives what `make` returns for the number of each step."""
    steps.update({time: make(number) for number, time in enumerate(TIMES)})
    return simple.ProgrammableSource(
        OutputDataSetType=steps[TIMES[0]].GetDataObjectType(),
        ScriptRequestInformation="import series; series.give_information(self)",
        Script="import series; series.give_data(self)",
    )


def steady(step):
    """Only the second step has a fill value."""
    points = {"v": field((*SHAPE, 2), seed=step), "gaps": field(SHAPE, seed=step)}
    points["gaps"][0] = -1e34 if step == 1 else np.nan
    data = grid(SHAPE, model.vtkStructuredGrid, points, {"c": field((5, 6, 8), seed=step)})
    data.GetFieldData().AddArray(texts("time_units", "days since 2000-01-01"))
    data.GetFieldData().AddArray(vtk_array("Cycle", np.array([[10 * step]])))
    return data


def changing(step):
    points = {"v": field(SHAPE, seed=step)}
    points |= {"late": np.full((*SHAPE, 1), step, np.int16)} if step > 0 else {}
    data = grid(SHAPE, points=points)
    data.SetOrigin(step, 0, 0)
    data.GetFieldData().AddArray(vtk_array("Log", np.ones((step + 1, 1))))
    return data


def growing(step):
    blocks = model.vtkMultiBlockDataSet()
    blocks.SetBlock(0, grid(SHAPE, model.vtkRectilinearGrid, {"v": field(SHAPE, seed=step)}))
    blocks.SetBlock(1, image(field((3, 4, 5 + step))))
    return blocks


def write_all():
    save(
        "step",
        in_time(lambda step: image(field(SHAPE, seed=step))),
        False,
        Writetimestepsasfileseries=1,
    )
    save("series default", compress_by_default(in_time(steady)), **IN_ONE_FILE)
    save("series rate", compress(in_time(steady)), **IN_ONE_FILE)
    save("series plane", in_time(lambda step: image(field((7, 1, 9), seed=step))), **IN_ONE_FILE)
    patches = in_time(lambda step: image(sparse.patchy((9, 17, 20), seed=step)))
    save("series sparse", compress_by_default(sparse.to_sparse(patches)), **IN_ONE_FILE)
    save("changing", compress_by_default(in_time(changing)), **IN_ONE_FILE)
    save("growing", compress_by_default(in_time(growing)), **IN_ONE_FILE)
