# The slope of surveyed ground, each point's nearest fellow, and a map of both height and slope.
version: 1
dimensions: 2
groups:
  ground:
    kind: points
    fill:
      - points: {file: survey.csv}
stages:
  - gradient: {of: height, into: slope, radius: 15}
  - nearest: {in: ground, id: fellow, distance: gap}
  - grid: {name: map, min: [665100, 5648300], max: [665120, 5648310], spacing: 2, gradients: [height]}
  - vtk: {}
