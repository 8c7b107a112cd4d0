"""Reads IE models from engineers' workbooks: .xlsx, .ods or a folder of CSV sheets."""

from ienet_workbook.reader import WorkbookReader

__all__ = ["WorkbookReader"]
