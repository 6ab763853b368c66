"""Durable labelling projects: one SQLite file with the data, the settings and a log of labels."""

from auctive.project.adding import Added
from auctive.project.ledger import Entry
from auctive.project.project import Project
from auctive.project.recording import Told
from auctive.project.settings import Settings
from auctive.project.store import StoreError

__all__ = ["Added", "Entry", "Project", "Settings", "StoreError", "Told"]
