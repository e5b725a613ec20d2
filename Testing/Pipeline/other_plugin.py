"""Stands for another plugin. Its filters list the class of the array "v" in three time steps."""

from paraview.util.vtkAlgorithm import VTKPythonAlgorithmBase, smproperty, smproxy
from vtkmodules.vtkCommonCore import vtkStringArray
from vtkmodules.vtkCommonExecutionModel import vtkCompositeDataPipeline


class Classes(VTKPythonAlgorithmBase):
    def __init__(self):
        super().__init__(inputType="vtkDataSet", outputType="vtkTable")
        self.classes = vtkStringArray()
        self.classes.SetName("Class")

    def RequestUpdateExtent(self, _request, inputs, _outputs):
        key = vtkCompositeDataPipeline.UPDATE_TIME_STEP()
        inputs[0].GetInformationObject(0).Set(key, self.classes.GetNumberOfValues())
        return 1

    def RequestData(self, request, inputs, outputs):
        array = self.GetInputData(inputs, 0, 0).GetPointData().GetArray("v")
        step = self.classes.InsertNextValue(array.GetClassName())
        request.Set(vtkCompositeDataPipeline.CONTINUE_EXECUTING(), step < 2)
        self.GetOutputData(outputs, 0).AddColumn(self.classes)
        return 1


@smproxy.filter()
@smproperty.input(name="Input")
class ClassesOverTime(Classes):
    def __init__(self):
        super().__init__()


@smproxy.filter()
@smproperty.input(name="Input")
class ClassesWithOwnExecutive(Classes):
    def __init__(self):
        super().__init__()
        self.SetExecutive(vtkCompositeDataPipeline())
