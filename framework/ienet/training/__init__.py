"""Training any trainable algorithm: its examples, their splits, and the closing test."""

from ienet.training.classes import read_classes
from ienet.training.report import Quality, Report, Training
from ienet.training.train import train, trainer

__all__ = ["Quality", "Report", "Training", "read_classes", "train", "trainer"]
