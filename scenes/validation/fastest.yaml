name: fastest
doc: Writes the greatest speed of any particle.
globals: {speed: max(length(i.velocity))}
