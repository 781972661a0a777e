"""A student's requests to a loopback hub, as JupyterLab sends them.

The hub must run with tls=False and subdomains=False.
"""

import json
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

import requests
import websocket
from loopback import Hub, wait_until

LECTURE_PATH = "regression-course/notebooks/2.1-simple-regression.ipynb"


class KernelError(Exception):
    """A cell raised an exception, or the kernel died."""


@dataclass
class Kernel:
    connection: websocket.WebSocket

    def execute_code(self, code: str) -> str:
        """Run `code` as one cell and return what it prints."""
        message_id = uuid.uuid4().hex
        header = {"msg_id": message_id, "msg_type": "execute_request", "version": "5.3"}
        request = {"header": header, "parent_header": {}, "metadata": {}}
        content = {"code": code, "silent": False, "stop_on_error": False}
        self.connection.send(json.dumps(request | {"content": content}))
        output = ""
        while True:
            reply = json.loads(self.connection.recv())
            state = reply["content"].get("execution_state")
            if state in ("restarting", "dead"):
                raise KernelError("The kernel died.")
            if reply["parent_header"].get("msg_id") != message_id:
                continue
            if reply["msg_type"] == "error":
                raise KernelError("{ename}: {evalue}".format_map(reply["content"]))
            output += str(reply["content"].get("text", ""))
            if state == "idle":
                return output


class StudentClient:
    """Sign in, start the server and follow the course link."""

    def __init__(self, hub: Hub, username: str) -> None:
        self.hub, self.username = hub, username
        self.session = session = requests.Session()
        self.server_url = server_url = f"{hub.url}/user/{username}"
        login_url = session.get(hub.link).url
        form = {"username": username, "password": hub.passwords[username]}
        session.post(login_url, form | {"_xsrf": session.cookies["_xsrf"]})
        wait_until(lambda: session.get(hub.link).url.startswith(server_url), 600)
        session.get(f"{server_url}/lab").raise_for_status()
        xsrf_token = session.cookies.get("_xsrf", path=f"/user/{username}/")
        session.headers["X-XSRFToken"] = str(xsrf_token)

    def read_lecture_code(self) -> list[str]:
        response = self.session.get(f"{self.server_url}/api/contents/{LECTURE_PATH}")
        cells = response.json()["content"]["cells"]
        return [cell["source"] for cell in cells if cell["cell_type"] == "code"]

    @contextmanager
    def start_kernel(self) -> Iterator[Kernel]:
        kernels_url = f"{self.server_url}/api/kernels"
        response = self.session.post(kernels_url, json={"path": LECTURE_PATH})
        kernel_url = f"{kernels_url}/{response.json()['id']}"
        request = self.session.prepare_request(requests.Request("GET", kernel_url))
        connection = websocket.create_connection(
            f"{kernel_url}/channels".replace("http", "ws", 1),
            header={name: request.headers[name] for name in ("Cookie", "X-XSRFToken")},
            timeout=600,
        )
        try:
            with closing(connection):
                yield Kernel(connection)
        finally:
            self.session.delete(kernel_url)

    def stop_server(self) -> None:
        """Press "Stop My Server" on the hub's home page."""
        self.session.get(f"{self.hub.url}/hub/home")
        xsrf_token = self.session.cookies.get("_xsrf", path="/hub/")
        self.session.delete(
            f"{self.hub.url}/hub/api/users/{self.username}/server",
            headers={"X-XSRFToken": str(xsrf_token)},
        ).raise_for_status()
