name: angular_momentum
doc: About zero, in 2-D.
globals: {total: "sum(i.mass * cross(i.position, i.velocity))"}
