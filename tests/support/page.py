"""A real `echokeep ui`, and a client for it that is no browser."""

import json
import subprocess
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

from tests.support.sandbox import ECHOKEEP


class Client:
    def __init__(self, url):
        self.url, self.headers = urlsplit(url), {}
        self.origin = f"http://{self.url.netloc}"

    def ask(self, path, form=None, **headers):
        connection = HTTPConnection(self.url.netloc, timeout=60)
        headers = {"Content-Type": "application/x-www-form-urlencoded"} | self.headers | headers
        connection.request("GET" if form is None else "POST", path, form and urlencode(form), headers)
        response = connection.getresponse()
        response.text = response.read().decode()
        connection.close()
        return response

    def enter(self):
        response = self.ask(f"/?{self.url.query}")
        self.headers = {"Cookie": response.getheader("Set-Cookie", "").partition(";")[0]}
        return response


@contextmanager
def serving(sandbox, *flags, command=ECHOKEEP):
    """The address that it prints. It must write nothing else, and end well."""
    command = [*command, "ui", "--json", *flags]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=sandbox.env, cwd=sandbox.project, text=True, **pipes) as process:
        try:
            yield json.loads(process.stdout.readline())["url"]
        finally:
            process.terminate()
        assert process.communicate(timeout=60) == ("", "")
        assert process.returncode == 0
