"""Drives ParaView's own window through PyQt, from a script that `paraview --script` runs."""

import os
import sys
import time
import unittest
from pathlib import Path

from paraview import simple

if "libQt6Core" in Path("/proc/self/maps").read_text():
    from PyQt6 import QtCore, QtGui, QtTest, QtWidgets
else:
    from PyQt5 import QtCore, QtGui, QtTest, QtWidgets

Qt = QtCore.Qt
QTest = QtTest.QTest
LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier
UNITS = {"B": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30}

APPLICATION = QtWidgets.QApplication.instance()
WINDOW = next(each for each in APPLICATION.topLevelWidgets() if each.inherits("QMainWindow"))
DOCK = WINDOW.findChild(QtWidgets.QDockWidget, "propertiesDock")
FILTERS = [
    "ZFPCompress",
    "ZFPDecompress",
    "VolumeReduce",
    "VolumeProjection",
    "VolumeScan",
    "VolumeSlice",
    "VolumeContour",
    "VolumeDownsample",
    "ToSparseBlocks",
    "PointsToSparseBlocks",
    "MergeSparseBlocks",
    "ExtractActiveVoxels",
    "SparseBlocksToDense",
]


def settle():
    """Until the dock has had no timer running for a few turns of the event loop."""
    quiet_turns = 0
    while quiet_turns < 3:
        QTest.qWait(1)
        for _ in range(10):  # a new size takes a turn for each layout around it
            APPLICATION.processEvents()
        timers = DOCK.findChildren(QtCore.QTimer)
        is_busy = any(timer.isActive() and timer.isSingleShot() for timer in timers)
        quiet_turns = 0 if is_busy else quiet_turns + 1


def wait_for(condition):
    deadline = time.monotonic() + 20
    while not (found := condition()):
        assert time.monotonic() < deadline, "it did not come about"
        QTest.qWait(10)
    return found


def shown(name, kind=QtWidgets.QWidget, within=DOCK):
    """The visible widget of that name, or the first of `kind` in it. None if there is none."""
    for widget in within.findChildren(QtWidgets.QWidget, name):
        if widget.isVisible():
            return widget if isinstance(widget, kind) else widget.findChild(kind)
    return None


def menu():
    filters = WINDOW.findChild(QtWidgets.QMenu, "menuFilters")
    filters.aboutToShow.emit()
    return next(each.menu() for each in filters.actions() if each.text() == "Volume Kernels")


def create(name):
    """Through the menu, on the active source."""
    settle()
    (action,) = (each for each in menu().actions() if each.objectName() == name)
    assert action.isEnabled(), action.statusTip()
    action.trigger()
    settle()
    return simple.GetActiveSource()


def attach(name, source):
    """Through Python, with `source` on every input."""
    others = {"Other": source} if name == "MergeSparseBlocks" else {}
    return getattr(simple, name)(Input=source, **others)


def press(name):
    button = shown(name)
    assert button.isEnabled(), f"{name} is disabled"
    QTest.mouseClick(button, LEFT)
    settle()


def choose(name, text):
    box = shown(name, QtWidgets.QComboBox)
    assert box.findText(text) >= 0, text
    box.setCurrentText(text)
    settle()


def toggle(name):
    box = shown(name, QtWidgets.QCheckBox)
    QTest.mouseClick(box, LEFT, PLAIN, QtCore.QPoint(6, box.height() // 2))
    settle()


def rows_of_list(name):
    view = shown(name, QtWidgets.QTreeView)
    rows = [view.model().index(row, 0) for row in range(view.model().rowCount())]
    return view, {row.data(): row for row in rows}


def ticked(name):
    """The names that are ticked in a list of arrays."""
    settle()
    rows = rows_of_list(name)[1]
    return sorted(text for text, row in rows.items() if row.data(Qt.ItemDataRole.CheckStateRole))


def tick(name, text):
    view, rows = rows_of_list(name)
    view.scrollTo(rows[text])
    row = view.visualRect(rows[text])
    QTest.mouseClick(view.viewport(), LEFT, PLAIN, QtCore.QPoint(row.left() + 8, row.center().y()))
    settle()


def enter(name, text):
    edit = shown(name, QtWidgets.QLineEdit)
    edit.selectAll()
    QTest.keyClicks(edit, text)
    QTest.keyClick(edit, Qt.Key.Key_Return)
    settle()


def typed(name):
    return float(shown(name, QtWidgets.QLineEdit).text())


def place(widget, x, y):
    return QtCore.QPoint(round(x * widget.width()), round(y * widget.height()))


def drag_to(widget, point):
    move = QtGui.QMouseEvent(
        QtCore.QEvent.Type.MouseMove, QtCore.QPointF(point), Qt.MouseButton.NoButton, LEFT, PLAIN
    )
    APPLICATION.sendEvent(widget, move)
    QTest.qWait(100)  # longer than the panel waits after a change


def cells(name):
    """The rows of a table, without their empty cells."""
    table = wait_for(lambda: shown(name))
    rows = map(table.topLevelItem, range(table.topLevelItemCount()))
    return [[text for text in map(row.text, range(table.columnCount())) if text] for row in rows]


def bytes_of(text):
    number, unit = text.split()
    return float(number) * UNITS[unit]


def predicted_bytes():
    wait_for(lambda: cells("Prediction")[0][0] != "-")
    return bytes_of(cells("Prediction")[0][0])


def own_section():
    return shown("ProxyPanel", within=shown("PropertiesFrame"))


def room_for(name):
    """The widgets for a plane and for isovalues are wider than the dock in stock filters too."""
    if name not in ("VolumeSlice", "VolumeContour"):
        return 0
    wavelet = simple.Wavelet()
    wavelet.UpdatePipeline()
    attach(name.removeprefix("Volume"), wavelet)
    settle()
    return own_section().width()


def what_is_clipped(room=0):
    """In the filter's own section. That of Display is wider than the dock for any source."""
    section = own_section()
    room = max(room, DOCK.findChild(QtWidgets.QScrollArea).viewport().width())
    clipped = ["the section"] * (section.width() > room)
    for label in section.findChildren(QtWidgets.QLabel):
        if label.isVisible() and label.heightForWidth(label.width()) > label.height():
            clipped.append(label.text())
    for name in filter(shown, ("Prediction", "Report", "Sizes")):
        table = shown(name)
        columns = range(table.columnCount())
        figures = [row for row in cells(name) if len(row) > 1]
        for row in ([table.headerItem().text(column) for column in columns], *figures):
            clipped += [
                row[column]
                for column in columns
                if table.fontMetrics().horizontalAdvance(row[column]) + 6
                > table.columnWidth(column)
            ]
    return clipped


def resized_while_idle(*names):
    """Which of these tables change the width of a column in a tenth of a second."""
    resized = set()
    headers = [shown(name).header() for name in names]
    connections = [
        header.sectionResized.connect(lambda *_, name=name: resized.add(name))
        for name, header in zip(names, headers, strict=True)
    ]
    QTest.qWait(100)
    for header, connection in zip(headers, connections, strict=True):
        header.sectionResized.disconnect(connection)
    return sorted(resized)


def take_messages():
    """What the window Output Messages has got since the last call."""
    messages = WINDOW.findChild(QtWidgets.QWidget, "outputWidget")
    text = messages.findChild(QtWidgets.QTextEdit).toPlainText()
    QtCore.QMetaObject.invokeMethod(messages, "clear")
    return text


def delete_all():
    for proxy in sorted(simple.GetSources().values(), key=lambda proxy: -proxy.GetGlobalID()):
        simple.Delete(proxy)
    for view in simple.GetViews()[1:]:
        simple.Delete(view)
    settle()


class TestCase(unittest.TestCase):
    """Starts with a Wavelet, and fails on any message that the test did not take."""

    def setUp(self):
        self.wavelet = simple.Wavelet(WholeExtent=[-20, 20] * 3)
        self.wavelet.UpdatePipeline()

    def tearDown(self):
        delete_all()
        self.assertEqual(take_messages(), "")


def main(names=()):
    """On success it returns, so that ParaView's own exit is tested too."""
    runner = unittest.TextTestRunner(sys.__stderr__, verbosity=2)
    result = unittest.main(argv=["gui", *names], testRunner=runner, exit=False).result
    if not result.wasSuccessful():
        os._exit(1)
    print(f"Passed {result.testsRun} tests", file=sys.__stderr__)
