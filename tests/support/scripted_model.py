"""A model server on loopback that follows a script, in OpenAI's or Anthropic's protocol."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

TOKENS_PER_REPLY = 100
TOO_LONG = {"error": {"code": "context_length_exceeded", "message": "The prompt is too long."}}


def call(tool, /, **arguments):
    return tool, arguments


class ScriptedModel(ThreadingHTTPServer):
    """Each step of `script` is a text, a `call`, a list of calls, an HTTP status or `TOO_LONG`.

    A function stands for the step that it returns when its turn comes.
    """

    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = list(script)
        self.requests = []
        self.keys = []

    def settings(self, provider="openai", **more):
        """The `assistant` section of thoth.yaml."""
        base_url = f"http://127.0.0.1:{self.server_port}"
        return {"model": f"{provider}:scripted", "base_url": base_url, **more}


@contextmanager
def scripted_model(*script):
    with ScriptedModel(script) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        server.keys.append(self.headers["Authorization"] or self.headers["X-Api-Key"])
        step = server.script.pop(0) if server.script else "The script has ended."
        step = step() if callable(step) else step
        if step is TOO_LONG:
            return self._send(400, TOO_LONG)
        if isinstance(step, int):
            return self._send(step, {"error": {"message": f"Refused for {server.keys[-1]}"}})
        text = step if isinstance(step, str) else None
        calls = [] if text is not None else step if isinstance(step, list) else [step]
        calls = [(f"call_{len(server.requests)}_{at}", *each) for at, each in enumerate(calls)]
        reply = _anthropic if "/messages" in self.path else _openai
        return self._send(200, {"id": "reply", "model": "scripted", **reply(text, calls)})

    def _send(self, status, body):
        content = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


def _openai(text, calls):
    tool_calls = [
        {
            "id": call_id,
            "type": "function",
            "function": {"name": name, "arguments": a if isinstance(a, str) else json.dumps(a)},
        }
        for call_id, name, a in calls
    ]
    message = {"role": "assistant", "content": text, "tool_calls": tool_calls or None}
    finish = "tool_calls" if calls else "stop"
    tokens = dict.fromkeys(["prompt_tokens", "total_tokens"], TOKENS_PER_REPLY)
    return {
        "object": "chat.completion",
        "created": 1,
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {**tokens, "completion_tokens": 0},
    }


def _anthropic(text, calls):
    uses = [{"type": "tool_use", "id": i, "name": name, "input": given} for i, name, given in calls]
    return {
        "type": "message",
        "role": "assistant",
        "content": uses or [{"type": "text", "text": text}],
        "stop_reason": "tool_use" if calls else "end_turn",
        "usage": {"input_tokens": TOKENS_PER_REPLY, "output_tokens": 0},
    }
