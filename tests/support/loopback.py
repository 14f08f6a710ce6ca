"""One HTTP request to a server that a test started, with whatever headers the test chooses."""

from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit


def request(url, body=None, headers=None):
    """Return the status and the text. With a body it is a POST."""
    parts = urlsplit(url)
    with closing(HTTPConnection(parts.netloc, timeout=30)) as connection:
        path = url.partition(parts.netloc)[2]
        connection.request("GET" if body is None else "POST", path, body, headers or {})
        response = connection.getresponse()
        return response.status, response.read().decode()
