"""A folder on a local server, which can be made to fail."""

from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.server.fault == "hangs":
            self.server.closing.wait()
        elif self.server.fault:
            self.send_error(self.server.fault)
        else:
            super().do_GET()

    def log_message(self, *_):
        pass


@contextmanager
def serving(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        server.address = f"http://127.0.0.1:{server.server_port}/"
        server.fault, server.closing = None, Event()
        Thread(target=server.serve_forever).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
