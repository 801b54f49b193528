"""Pictures of a run's frames: the same for `view`, `report` and `movie`."""
