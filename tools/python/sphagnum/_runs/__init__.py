"""A run's folder as `view`, `study`, `report` and `movie` read it."""
