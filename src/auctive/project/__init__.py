"""Durable labelling projects: one SQLite file with the data, the settings and a log of labels."""

from auctive.project.ledger import Entry
from auctive.project.project import Project
from auctive.project.recording import Told
from auctive.project.settings import Settings

__all__ = ["Entry", "Project", "Settings", "Told"]
