name: shared_sound
doc: For a fluid with no `sound_speed` of its own.
functions:
  sound_speed_at_rest(): sound_speed
