"""How many runs a device bears at a time."""

from .._devices import DeviceChoice, DeviceInfo, choice_text, devices

# A run of fewer particles for each core spends much of its step waiting for its threads.
_PARTICLES_THAT_FILL_A_CORE = 50_000
# Neighbour lists grow as a flow splashes, and the driver takes memory too.
_USABLE_MEMORY = 0.5


class Room:
    def __init__(self, device: DeviceChoice, jobs: int | None) -> None:
        self._jobs = jobs
        self._device = _device_for(choice_text(device))

    def share_of(self, particles: int, memory_bytes: int) -> float:
        """Runs may go together while their shares add up to no more than 1."""
        if self._jobs:
            return 1 / self._jobs
        device = self._device
        # A GPU serves its processes in turn, so runs that share one are slower in all.
        if device is None or not device.is_cpu:
            return 1
        cores = max(particles / _PARTICLES_THAT_FILL_A_CORE, 1)
        return max(
            cores / device.compute_units,
            memory_bytes / (_USABLE_MEMORY * device.memory_bytes),
        )


def _device_for(choice: str) -> DeviceInfo | None:
    """One of the kind that the command will take, or None if the choice is wrong."""
    listed = devices()
    if choice.isdigit():
        return dict(enumerate(listed)).get(int(choice))
    wants_cpu = choice.lower() == "cpu" or not any(device.is_gpu for device in listed)
    return next((device for device in listed if device.is_cpu == wants_cpu), None)
