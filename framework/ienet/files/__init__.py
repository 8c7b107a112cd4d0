"""Reading documents from files, folders and archives."""

from ienet.files.checking import Checker, Unparsed, check_population
from ienet.files.loading import load, load_with_report
from ienet.files.plugin_formats import DEFAULT_POPULATION
from ienet.files.reading import read, read_unparsed, validate
from ienet.files.report import Entry, Finding, Report
from ienet.files.sources import Input, Upload
from ienet.files.templates import write_template

__all__ = [
    "DEFAULT_POPULATION",
    "Checker",
    "Entry",
    "Finding",
    "Input",
    "Report",
    "Unparsed",
    "Upload",
    "check_population",
    "load",
    "load_with_report",
    "read",
    "read_unparsed",
    "validate",
    "write_template",
]
