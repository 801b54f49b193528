import re
from contextlib import ExitStack

import pytest


@pytest.fixture
def view(project):
    """Starts `sphagnum view` with these words, and returns its address."""
    with ExitStack() as stack:

        def start(*words):
            process = stack.enter_context(
                project.start("view", *words, "--no-browser", "--port", "0")
            )
            stack.callback(process.terminate)
            line = process.stdout.readline()
            address = re.search(r"http://\S+", line)
            assert address, line + process.stdout.read()
            return address[0]

        yield start
