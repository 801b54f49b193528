"""Serves the page on the loopback address. No route takes the path of a run's file."""

import errno
import json
import logging
import os
import socket
import threading
import webbrowser
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import flask
import plotly
from werkzeug.serving import make_server

from .._native import Error, InputError
from .._pictures.painter import Painter
from .answers import curves_of, picture_of, state_of
from .sources import Source

_LOOPBACK = "127.0.0.1"
_USUAL_PORTS = range(8642, 8742)
_PLOTLY = Path(plotly.__file__).parent / "package_data/plotly.min.js"
_POLICY = "default-src 'self'; img-src blob: data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"


def serve(source: Source, port: int | None, opens_browser: bool) -> None:
    """Until Ctrl-C."""
    # OpenGL belongs to one thread, while requests come on many.
    with _listening(port) as listener, ThreadPoolExecutor(1) as drawing:
        app = _make_app(source, drawing, drawing.submit(Painter).result())
        bound: int = listener.getsockname()[1]
        server = make_server(_LOOPBACK, bound, app, threaded=True, fd=listener.fileno())
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        address = f"http://{_LOOPBACK}:{bound}/"
        print(f"the view is at {address} until Ctrl-C", flush=True)
        # With no desktop, the choice would fall on a browser for terminals.
        if opens_browser and {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & set(
            os.environ
        ):
            # Some browsers' commands return only when their window closes.
            threading.Thread(
                target=webbrowser.open, args=[address], daemon=True
            ).start()
        with suppress(KeyboardInterrupt):
            server.serve_forever()


def _listening(port: int | None) -> socket.socket:
    for candidate in _USUAL_PORTS if port is None else [port]:
        try:
            return socket.create_server((_LOOPBACK, candidate))
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise Error(
                    f"cannot listen on port {candidate}: {error.strerror}"
                ) from None
    raise Error(f"port {candidate} is in use; choose another with --port")


def _make_app(
    source: Source, drawing: ThreadPoolExecutor, painter: Painter
) -> flask.Flask:
    app = flask.Flask(__name__)
    # Another site's name that resolves to the loopback address must not read the run.
    # Any port will do, since an SSH tunnel may have another.
    app.config["TRUSTED_HOSTS"] = [_LOOPBACK, "localhost", "[::1]"]

    @app.get("/")
    def page() -> flask.Response:
        return app.send_static_file("index.html")

    @app.get("/plotly.js")
    def plotting_library() -> flask.Response:
        return flask.send_file(_PLOTLY)

    @app.get("/state")
    def state() -> flask.Response:
        return flask.jsonify(state_of(source.read()))

    @app.get("/table")
    def table() -> flask.Response:
        return flask.jsonify(
            curves_of(source.read(), flask.request.args.get("name", ""))
        )

    @app.get("/picture")
    def picture() -> flask.Response:
        query = flask.request.args.to_dict()
        image, facts = drawing.submit(
            picture_of, painter, source.read(), query
        ).result()
        return flask.Response(
            image, mimetype="image/jpeg", headers={"Picture-Facts": json.dumps(facts)}
        )

    @app.errorhandler(InputError)
    @app.errorhandler(OSError)
    def refusal(error: Exception) -> flask.Response:
        return flask.Response(str(error), 422, mimetype="text/plain")

    @app.after_request
    def confine(response: flask.Response) -> flask.Response:
        response.headers["Content-Security-Policy"] = _POLICY
        response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Cache-Control"] = "no-cache"
        return response

    return app
