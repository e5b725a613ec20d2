"""Adds files that several ranks have written to the folder that is named."""

import numpy as np
import ranks
import sparse_support as sparse
import support
from recording import FOLDER, record
from support import compress, compress_by_default, simple
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkRectilinearGrid, vtkStructuredGrid

SHAPE = (70, 26, 75)
FORMS = {
    "plain": (vtkRectilinearGrid, lambda data: data),
    "default": (vtkImageData, compress_by_default),
    "curvilinear": (vtkStructuredGrid, compress_by_default),
    "rate": (vtkImageData, compress),
    "accuracy": (vtkImageData, lambda data: compress(data, Mode="Fixed Accuracy")),
    "sparse": (vtkImageData, sparse.to_sparse),
    "sparse default": (vtkImageData, lambda data: compress_by_default(sparse.to_sparse(data))),
}

support.capture_messages()
values = sparse.patchy((*SHAPE, 2), 3)
arrays = {"v": values, "gaps": np.where(values[..., :1] > 70, np.nan, values[..., :1])}
for seed, (name, (kind, form)) in enumerate(FORMS.items()):
    path = FOLDER / f"ranks {name}.vkh5"
    simple.SaveData(str(path), form(ranks.Split(SHAPE, arrays, kind=kind, seed=seed).source()))
    assert not (messages := support.take_messages()), messages
    if ranks.RANK == 0:
        record(path, ranks.alone)
    ranks.CONTROLLER.Barrier()
