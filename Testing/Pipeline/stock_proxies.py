"""Lists the filters, writers and representations of the ParaView at hand, and runs one of them."""

import functools
import re
import shutil
from pathlib import Path

import numpy as np
import support
from paraview import servermanager, simple
from stock_inputs import STEPS
from vtkmodules.vtkCommonCore import vtkMath
from vtkmodules.vtkCommonDataModel import vtkCompositeDataSet

MANAGER = servermanager.ProxyManager().SMProxyManager
RANKS = servermanager.vtkProcessModule.GetProcessModule().GetGlobalController()

OURS = re.compile("^volume_kernels|Estimate$|SparseVDBWriter$")

# These return memory that they have not initialised, on plain input too.
UNSTABLE = ["RectilinearGridGeometryFilter", "ValidateCells"]
if RANKS.GetNumberOfProcesses() > 1:
    UNSTABLE.append("GradientMagnitude")

# VTK writes the keys of its cached ranges in no fixed order.
CACHED_RANGES = rb"(?s)\s*<InformationKey.*?</InformationKey>|METADATA\n.*?\n\n"

# A piece of a plain array can carry the cached range of the whole, which VTK then writes.
PIECE_RANGES = rb'Range(Min|Max)="[^"]*"\s*'
if RANKS.GetNumberOfProcesses() > 1:
    CACHED_RANGES += b"|" + PIECE_RANGES

# VTK closes an element in either way, depending on whether the array has any information key.
EMPTY_ELEMENT = rb">\s*</DataArray>"

# Without these, a filter would read no array, or take long.
SETTINGS = {
    "AngularPeriodicFilter": {"BlockIndices": [1, 2], "RotationAngle": 90},
    "Calculator": {"Function": "s * mag(u) + t"},
    "PythonCalculator": {"Expression": "s * mag(u) + t"},
    "ProgrammableFilter": {"Script": "output.ShallowCopy(inputs[0].VTKObject)"},
    "ExtractBlock": {"Selectors": ["/"]},
    "ExtractGrid": {"SampleRateI": 2},
    "TableToPolyData": {"XColumn": "s", "YColumn": "t", "ZColumn": "u"},
    "ProbeLine": {"Resolution": 20},
    "PlotOverLine": {"Resolution": 20},
}
SMALL_GRIDS = {"SamplingDimensions": [7, 7, 7], "SampleDimensions": [7, 7, 7]}


class NotApplicable(Exception):
    pass


def definitions_in(group):
    iterator = MANAGER.GetProxyDefinitionManager().NewSingleGroupIterator(group)
    iterator.InitTraversal()
    while not iterator.IsDoneWithTraversal():
        definition = iterator.GetProxyDefinition()
        if not OURS.search(
            f"{definition.GetAttribute('base_proxygroup')} {iterator.GetProxyName()}"
        ):
            yield iterator.GetProxyName()
        iterator.GoToNextItem()


def properties_of(proxy):
    iterator = proxy.NewPropertyIterator()
    iterator.Begin()
    while not iterator.IsAtEnd():
        yield iterator.GetKey(), iterator.GetProperty()
        iterator.Next()


def list_all():
    """Returns a (group, name) for each. A representation's name is its view's and its own."""
    found = [(group, name) for group in ("filters", "writers") for name in definitions_in(group)]
    found = [each for each in found if each[1] not in UNSTABLE]
    # A comparative view only repeats another one.
    found += [("views", name) for name in definitions_in("views") if "Comparative" not in name]
    kinds = set()
    for name in definitions_in("representations"):
        definition = MANAGER.GetProxyDefinitionManager().GetCollapsedProxyDefinition(
            "representations", name, None, False
        )
        for index in range(definition.GetNumberOfNestedElements()):
            if (element := definition.GetNestedElement(index)).GetName() == "RepresentationType":
                kinds.add(element.GetAttribute("text"))
    return found + [("views", f"RenderView/{kind}") for kind in sorted(kinds)]


def accepts(prototype, name, data):
    wanted = prototype.GetProperty(name)
    wanted.RemoveAllUncheckedProxies()
    wanted.AddUncheckedInputConnection(data.SMProxy, 0)
    is_accepted = wanted.IsInDomains() > 0
    wanted.RemoveAllUncheckedProxies()
    return is_accepted


@functools.cache
def plane():
    return simple.Plane(Origin=[1, 1, 0], Point1=[7, 2, 3], Point2=[2, 5, 2])


@functools.cache
def selection():
    return simple.IDSelectionSource(IDs=[0, 1, 0, 5, 0, 20], FieldType="POINT")


def connect(group, name, data):
    """Returns a new proxy with default settings, and with `data` or a plane on each input."""
    prototype = MANAGER.GetPrototypeProxy(group, name)
    inputs = [
        key
        for key, each in (properties_of(prototype) if prototype else [])
        if each.IsA("vtkSMInputProperty") and not each.FindDomain("vtkSMProxyListDomain")
        if key != "Selection"
    ]
    accepting = [key for key in inputs if accepts(prototype, key, data)]
    if not accepting:
        raise NotApplicable
    controller = servermanager.ParaViewPipelineController()
    proxy = servermanager._getPyProxy(MANAGER.NewProxy(group, name))
    proxy.SMProxy.UnRegister(None)
    controller.PreInitializeProxy(proxy)
    for key in inputs:
        given = data if key in accepting else plane()
        proxy.SMProxy.GetProperty(key).SetInputConnection(0, given.SMProxy, 0)
    if prototype.GetProperty("Selection"):
        proxy.SMProxy.GetProperty("Selection").SetInputConnection(0, selection().SMProxy, 0)
    controller.PostInitializeProxy(proxy)
    return proxy


def choose_arrays(proxy):
    """Fills each list of arrays that is empty by default."""
    for _, each in properties_of(proxy.SMProxy):
        domain = each.FindDomain("vtkSMArrayListDomain")
        is_list = domain and each.GetRepeatCommand() and each.GetNumberOfElementsPerCommand() == 1
        if is_list and each.GetNumberOfElements() == 0:
            for index in range(min(domain.GetNumberOfStrings(), 2)):
                each.SetElement(index, domain.GetString(index))


def contents_of(data):
    """Returns the bytes of every array and point, by a name that tells where they are."""
    if data is None:
        return {}
    found = {"class": data.GetClassName().encode()}
    if isinstance(data, vtkCompositeDataSet):
        block = data.NewIterator()
        block.InitTraversal()
        while not block.IsDoneWithTraversal():
            for name, values in contents_of(block.GetCurrentDataObject()).items():
                found[f"{block.GetCurrentFlatIndex()}/{name}"] = values
            block.GoToNextItem()
    for kind in (data.POINT, data.CELL, data.FIELD, data.ROW, data.VERTEX):
        arrays = data.GetAttributesAsFieldData(kind)
        for index in range(arrays.GetNumberOfArrays() if arrays else 0):
            array = arrays.GetAbstractArray(index)
            found[f"{kind}/{index}/{array.GetName()}"] = bytes_of(array)
    if data.IsA("vtkPointSet") and data.GetPoints():
        found["points"] = bytes_of(data.GetPoints().GetData())
    found["cells"] = str(data.GetNumberOfElements(data.CELL)).encode()
    return found


def bytes_of(array):
    if not array.IsNumeric() or array.IsA("vtkBitArray") or not array.GetNumberOfValues():
        values = range(array.GetNumberOfValues())
        return repr([array.GetVariantValue(index).ToString() for index in values]).encode()
    values = support.vtk_to_numpy(array)
    return values.dtype.str.encode() + np.ascontiguousarray(values).tobytes()


def run_filter(name, data, _folder):
    proxy = connect("filters", name, data)
    choose_arrays(proxy)
    for key, value in (SMALL_GRIDS | SETTINGS.get(name, {})).items():
        if hasattr(proxy, key):
            setattr(proxy, key, value)
    proxy.SMProxy.UpdateVTKObjects()
    algorithm, found = proxy.GetClientSideObject(), {}
    for step in range(STEPS):
        proxy.SMProxy.UpdatePipeline(step)
        for port in range(proxy.SMProxy.GetNumberOfOutputPorts()):
            producer = algorithm
            if proxy.SMProxy.IsA("vtkSMCompoundSourceProxy"):
                exposed = proxy.SMProxy.GetOutputPort(port)
                producer = exposed.GetSourceProxy().GetClientSideObject() or algorithm
            output = producer.GetOutputDataObject(port) if producer else None
            found |= {f"{step}/{port}/{key}": each for key, each in contents_of(output).items()}
    return found


def files_from(save, folder):
    """Returns the bytes of the files that `save` leaves in an empty folder."""
    folder = Path(folder) / "out"
    if RANKS.GetLocalProcessId() == 0:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
    RANKS.Barrier()
    save(folder)
    RANKS.Barrier()
    found = {
        str(file): re.sub(EMPTY_ELEMENT, b"/>", re.sub(CACHED_RANGES, b"", file.read_bytes()))
        for file in folder.rglob("*")
        if file.is_file()
    }
    RANKS.Barrier()
    return found


def run_writer(name, data, folder):
    proxy = connect("writers", name, data).SMProxy
    hints = proxy.GetHints() and proxy.GetHints().FindNestedElementByName("WriterFactory")
    if not hints or not proxy.GetProperty("FileName"):
        raise NotApplicable

    def save(into):
        ending = hints.GetAttribute("extensions").split()[0]
        proxy.GetProperty("FileName").SetElement(0, f"{into}/file.{ending}")
        proxy.UpdateVTKObjects()
        proxy.UpdatePipeline(0)

    return files_from(save, folder)


@functools.cache
def view_of(name):
    view = simple.CreateView(name)
    if view:
        view.ViewSize = [96, 96]
    return view


def run_view(name, data, folder):
    name, _, representation = name.partition("/")
    view = view_of(name)
    if not view or not view.SMProxy.CanDisplayData(data.SMProxy, 0):
        raise NotApplicable
    display = simple.Show(data, view)
    try:
        if name == "SpreadSheetView":
            return files_from(lambda into: simple.ExportView(f"{into}/a.csv", view), folder)
        if representation:
            if representation not in display.GetProperty("Representation").Available:
                raise NotApplicable
            is_on_points = "s" in data.PointData.keys()  # noqa: SIM118
            simple.ColorBy(
                display, ("POINTS", "s") if is_on_points else ("CELLS", data.CellData[0].Name)
            )
            display.SetRepresentationType(representation)
            view.CameraPosition, view.CameraFocalPoint = [40, 30, 50], [0, 0, 0]
            view.ResetCamera()

        def save(into):
            simple.SaveScreenshot(f"{into}/colours.png", view)
            if hasattr(display, "MapScalars"):
                display.MapScalars = 0
                simple.SaveScreenshot(f"{into}/direct.png", view)

        return files_from(save, folder)
    finally:
        simple.Delete(display)
        for group in ("lookup_tables", "piecewise_functions", "transfer_2d_functions"):
            for function in servermanager.ProxyManager().GetProxiesInGroup(group).values():
                simple.Delete(function)


def run(group, name, data, folder):
    """Returns what the proxy makes of `data`, as named bytes."""
    vtkMath.RandomSeed(1)
    return {"filters": run_filter, "writers": run_writer, "views": run_view}[group](
        name, data, folder
    )
