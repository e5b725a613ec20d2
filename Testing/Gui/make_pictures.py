"""Saves the pictures of the manual into the current folder. See docs/panel.md."""

import galaxy
import gui
from gui import APPLICATION, DOCK, WINDOW, QtGui, choose, create, enter, press, toggle
from paraview import simple

DARK = {"Base": "#232323", "Text": "#eeeeee", "PlaceholderText": "#999999", "Highlight": "#2a82da"}


def grab(widget: gui.QtWidgets.QWidget, height: int = -1) -> QtGui.QPixmap:
    """From the screen: ParaView's number fields cannot draw themselves elsewhere."""
    gui.QTest.qWait(500)  # for the window to be drawn
    corner = widget.mapToGlobal(gui.QtCore.QPoint())
    height = widget.height() if height < 0 else height
    screen = APPLICATION.primaryScreen()
    return screen.grabWindow(0, corner.x(), corner.y(), widget.width(), height)


def grab_section() -> QtGui.QPixmap:
    return grab(gui.shown("ProxyPanel", within=gui.shown("PropertiesFrame")), 520)


def show_volume(data: object) -> None:
    display = simple.Show(data)
    simple.ColorBy(display, ("POINTS", "Stars"))
    display.SetRepresentationType("Volume")
    display.SetScalarBarVisibility(simple.GetActiveView(), False)
    colours = simple.GetColorTransferFunction("Stars")
    colours.ApplyPreset("Inferno (matplotlib)")
    colours.RescaleTransferFunction(0, 0.36)
    simple.GetOpacityTransferFunction("Stars").Points = [0.008, 0, 0.5, 0, 0.36, 0.9, 0.5, 0]
    display.ScalarOpacityUnitDistance = 2
    view = simple.GetActiveView()
    view.UseColorPaletteForBackground, view.Background = 0, [0.02, 0.02, 0.05]
    view.OrientationAxesVisibility = 0
    simple.Render()  # the first one resets the camera
    view.CameraPosition, view.CameraViewUp = [0, 350, 70], [0.2, 0, -1]
    simple.Render()


def main() -> None:
    for toolbar in WINDOW.findChildren(gui.QtWidgets.QToolBar):
        toolbar.hide()
    WINDOW.findChild(gui.QtWidgets.QDockWidget, "pipelineBrowserDock").hide()
    WINDOW.setGeometry(0, 0, 1100, 760)
    stars = simple.PassArrays(Input=galaxy.load(), PointDataArrays=["Stars"])
    stars.UpdatePipeline()

    compressed = create("ZFPCompress")
    enter("ErrorBound", "0.001")
    press("Accept")
    show_volume(compressed)
    DOCK.findChild(gui.QtWidgets.QScrollArea).horizontalScrollBar().setValue(0)
    grab(WINDOW).save("panel.png")

    sections = [grab_section()]
    simple.SetActiveSource(stars)
    create("ToSparseBlocks")
    toggle("AutoBackground")
    enter("Tolerance", "0.01")
    choose("Backend", "CPU")
    press("Accept")
    sections.append(grab_section())
    palette = QtGui.QPalette(QtGui.QColor("#353535"))
    for role, colour in DARK.items():
        palette.setColor(getattr(QtGui.QPalette.ColorRole, role), QtGui.QColor(colour))
    APPLICATION.setPalette(palette)
    simple.SetActiveSource(compressed)
    simple.Show(compressed)
    choose("Mode", "Fixed Rate")
    enter("Target", "2 MB")
    press("Accept")
    sections.append(grab_section())

    step = sections[0].width() + 24
    sheet = QtGui.QPixmap(3 * step, sections[0].height())
    painter = QtGui.QPainter(sheet)
    for index, section in enumerate(sections):
        painter.fillRect(index * step, 0, step, sheet.height(), section.toImage().pixelColor(0, 0))
        painter.drawPixmap(index * step + 12, 0, section)
    painter.end()
    sheet.save("panels.png")


main()
