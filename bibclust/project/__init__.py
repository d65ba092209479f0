"""A project: a collection, its analysis and the user's decisions."""

from bibclust.project.project import Project

__all__ = ["Project", "load", "run"]

run = Project.run
load = Project.load
