"""Reading documents from files, folders and archives."""

from ienet.files.loading import load, load_with_report
from ienet.files.plugin_formats import DEFAULT_POPULATION
from ienet.files.reading import read, validate
from ienet.files.report import Entry, Finding, Report
from ienet.files.sources import Input, Upload
from ienet.files.templates import write_template

__all__ = [
    "DEFAULT_POPULATION",
    "Entry",
    "Finding",
    "Input",
    "Report",
    "Upload",
    "load",
    "load_with_report",
    "read",
    "validate",
    "write_template",
]
