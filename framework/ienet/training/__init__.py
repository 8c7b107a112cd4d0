"""Training any trainable algorithm: its examples, their splits, and the closing test."""

from ienet.training.classes import read_classes
from ienet.training.pipeline import train, trainer
from ienet.training.report import Quality, Report, Training

__all__ = ["Quality", "Report", "Training", "read_classes", "train", "trainer"]
