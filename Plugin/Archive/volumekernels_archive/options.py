"""The command line, whose settings are the properties of ZFPCompress."""

import argparse
import re
from pathlib import Path
from typing import Any

from paraview import servermanager

NUMBERS = ("ErrorBound", "NoiseFloor", "Rate", "Tolerance", "Precision", "MemoryBudget")
SWITCHES = (
    "Relative",
    "ProtectSmallValues",
    "LossyIntegers",
    "CompressPoints",
    "AutoFill",
    "CarriedFills",
)
CHOICES = ("Mode", "Backend")
LISTS = ("FillValues", "PointArrays", "CellArrays")
MODES_OF = {
    "ErrorBound": ("Error Bound", "Pointwise Bound"),
    "Rate": ("Fixed Rate",),
    "Tolerance": ("Fixed Accuracy",),
    "Precision": ("Fixed Precision",),
}


def flag_of(name: str) -> str:
    return "-" + re.sub("[A-Z]", r"-\g<0>", name).lower()


def in_words(text: str) -> str:
    """Takes a choice such as fixed-rate for ParaView's 'Fixed Rate'."""
    return text.upper() if text.lower() in ("cpu", "gpu") else text.replace("-", " ").title()


def add_settings(group: Any) -> None:
    prototype = servermanager.ProxyManager().GetPrototypeProxy("filters", "ZFPCompress")

    def add(name: str, **details: Any) -> None:
        text = " ".join(prototype.GetProperty(name).GetDocumentation().GetDescription().split())
        group.add_argument(flag_of(name), dest=name, help=text.replace("%", "%%"), **details)

    for name in CHOICES:
        domain = prototype.GetProperty(name).FindDomain("vtkSMEnumerationDomain")
        choices = [domain.GetEntryText(entry) for entry in range(domain.GetNumberOfEntries())]
        typed = "|".join(choices).lower().replace(" ", "-")
        add(name, type=in_words, choices=choices, metavar=typed)
    for name in NUMBERS:
        add(name, type=int if name == "Precision" else float, metavar="N")
    for name in SWITCHES:
        add(name, action=argparse.BooleanOptionalAction)
    for name in LISTS:
        kind, word = (float, "N") if name == "FillValues" else (str, "NAME")
        add(name, type=kind, nargs="+", action="extend", metavar=word)
    add("ArraySettings", nargs=3, action="extend", metavar=("NAME", "MODE", "N"))


def parse(arguments: list[str]) -> tuple[argparse.Namespace, dict[str, Any]]:
    """Returns the options, and the properties to give ZFPCompress."""
    parser = argparse.ArgumentParser(
        prog="volumekernels-archive",
        description="Compresses a volume or a series that ParaView opens into one .vkh5 file. It"
        " then reads that file back, and compares every value with the input.",
    )
    # Without this, argparse takes a fill value such as -1e34 for an option.
    parser._negative_number_matcher = re.compile(r"^-\.?\d")
    parser.add_argument("inputs", nargs="+", type=Path, metavar="INPUT", help="files, or a folder")
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="FILE")
    parser.add_argument("-f", "--force", action="store_true", help="replace FILE if it exists")
    parser.add_argument("-q", "--quiet", action="store_true", help="show no progress")
    parser.add_argument(
        "--variables",
        nargs="+",
        action="extend",
        metavar="NAME",
        help="those to take from NetCDF or HDF5, by default all on the largest grid",
    )
    parser.add_argument(
        "--number-steps", action="store_true", help="give the steps the times 0, 1, 2 and so on"
    )
    add_settings(parser.add_argument_group("settings of ZFPCompress"))
    options = parser.parse_args(arguments)

    settings = {name: value for name, value in vars(options).items() if name[0].isupper()}
    settings = {name: value for name, value in settings.items() if value is not None}
    for name in MODES_OF.keys() & settings.keys():
        if settings.setdefault("Mode", MODES_OF[name][0]) not in MODES_OF[name]:
            parser.error(f"{flag_of(name)} has no meaning in the mode {settings['Mode']}")
    if "ArraySettings" in settings:
        settings["ArraySettings"][1::3] = map(in_words, settings["ArraySettings"][1::3])
    if options.output.suffix.lower() != ".vkh5":
        parser.error("the output's name must end in .vkh5")
    return options, settings
