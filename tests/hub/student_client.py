"""A student without a browser, who sends the hub the same requests as JupyterLab."""

import json
import re
import time
import uuid
from typing import NamedTuple

import requests
import websocket

from tests.hub.hub_server import wait_until

LESSON_PATH = "my-lessons/06_budget_and_goal.ipynb"
_BUDGET_LABEL = "Budget, in mailings"
_OUTPUT_MESSAGE_TYPES = ("display_data", "execute_result", "stream")
_TIMEOUT_SECONDS = 300
_MIN_MOVE_INTERVAL_SECONDS = 0.1


class SliderMove(NamedTuple):
    latency_seconds: float
    reply_text: str


class StudentClient:
    def __init__(self, hub_url, username, password):
        self.http_session = requests.Session()
        self.server_url = f"{hub_url}/user/{username}"
        login_url = f"{hub_url}/hub/login"
        self.http_session.get(login_url)
        xsrf_token = self.http_session.cookies["_xsrf"]
        form = {"username": username, "password": password, "_xsrf": xsrf_token}
        self.http_session.post(login_url, data=form).raise_for_status()
        self.auth_headers = {"Authorization": f"token {wait_until(self._fetch_token)}"}

    def _fetch_token(self):
        """Return the API token, or None while the student's server is starting."""
        html = self.http_session.get(f"{self.server_url}/lab").text
        match = re.search(r'"token": "(\w+)"', html)
        return match[1] if match else None

    def call_api(self, method, path, /, **body):
        response = requests.request(
            method,
            f"{self.server_url}/api/{path}",
            headers=self.auth_headers,
            json=body or None,
            timeout=_TIMEOUT_SECONDS,
        )
        response.raise_for_status()
        return response.json()

    def send_message(self, message_type, **content):
        """Send a shell message, and return the kernel's replies up to its idle status."""
        message_id = uuid.uuid4().hex
        header = {
            "msg_id": message_id,
            "msg_type": message_type,
            "session": self.kernel_id,
            "version": "5.3",
        }
        message = {"header": header, "parent_header": {}, "metadata": {}, "content": content}
        self.connection.send(json.dumps(message | {"channel": "shell"}))
        replies = []
        while not replies or replies[-1]["content"].get("execution_state") != "idle":
            frame = self.connection.recv()
            if not isinstance(frame, str):
                continue
            reply = json.loads(frame)
            if reply["parent_header"].get("msg_id") == message_id:
                replies.append(reply)
        assert [reply for reply in replies if reply["msg_type"] == "error"] == []
        return replies

    def run_lesson(self):
        self.notebook = self.call_api("GET", f"contents/{LESSON_PATH}")["content"]
        self._connect_to_kernel()
        for cell in self.notebook["cells"]:
            if cell["cell_type"] != "code":
                continue
            replies = self.send_message("execute_request", code=cell["source"], silent=False)
            cell["outputs"] = [
                _convert_to_output(reply)
                for reply in replies
                if reply["msg_type"] in _OUTPUT_MESSAGE_TYPES
            ]
            if "widgets.budget" in cell["source"]:
                self.slider_comm_id = _find_budget_comm_id(replies)

    def _connect_to_kernel(self):
        session = self.call_api("POST", "sessions", path=LESSON_PATH, type="notebook", kernel={})
        self.kernel_id = session["kernel"]["id"]
        websocket_url = self.server_url.replace("http", "ws", 1)
        self.connection = websocket.create_connection(
            f"{websocket_url}/api/kernels/{self.kernel_id}/channels",
            header=self.auth_headers,
            timeout=_TIMEOUT_SECONDS,
        )

    def drag_slider(self, positions):
        """Move the budget slider to each of `positions`, and return a `SliderMove` for each."""
        moves = []
        for position in positions:
            update = {"method": "update", "state": {"value": position}, "buffer_paths": []}
            start_time = time.monotonic()
            replies = self.send_message("comm_msg", comm_id=self.slider_comm_id, data=update)
            latency = time.monotonic() - start_time
            moves.append(SliderMove(latency, str([reply["content"] for reply in replies])))
            time.sleep(max(0, _MIN_MOVE_INTERVAL_SECONDS - latency))
        return moves

    def save_notebook(self, appended_text):
        self.notebook["cells"][0]["source"] += appended_text
        self.call_api("PUT", f"contents/{LESSON_PATH}", type="notebook", content=self.notebook)


def _find_budget_comm_id(replies):
    return next(
        reply["content"]["comm_id"]
        for reply in replies
        if reply["msg_type"] == "comm_open"
        and reply["content"]["data"]["state"].get("description") == _BUDGET_LABEL
    )


def _convert_to_output(message):
    content = {key: value for key, value in message["content"].items() if key != "transient"}
    return content | {"output_type": message["msg_type"]}
