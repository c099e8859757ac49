"""A stand-in for a language model: it answers from a script, and keeps the requests, which show what it was told.

It speaks three streaming APIs: Anthropic's Messages, OpenAI's Responses and Google's generateContent.
"""

import json
import socketserver
import threading
from collections import deque
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from uuid import uuid4


@dataclass
class Call:
    """A step that calls a tool. An MCP tool is named without the prefix that the client gives it."""

    tool: str
    arguments: dict | str = field(default_factory=dict)


def strings(value):
    """Every string in a JSON value."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from strings(part)


@dataclass
class Request:
    body: dict
    prompt: str | None = None  # the script that it belongs to; None for the client's own errands, such as a title

    @property
    def messages(self):
        return self.body.get("messages") or self.body.get("input") or self.body.get("contents") or []

    @property
    def text(self):
        """All that the model is told, apart from the tools' descriptions."""
        system = [self.body.get(key) for key in ("system", "instructions", "systemInstruction")]
        return "\n".join(strings([system, [message for message in self.messages if "tools" not in message]]))

    @property
    def tools(self):
        """Each tool that is offered, by name. Codex lists them in a message, and in namespaces."""
        offered = {}
        for tool in (tool for holder in (self.body, *self.messages) for tool in holder.get("tools") or ()):
            for inner in tool.get("functionDeclarations") or tool.get("tools") or [tool]:
                namespace = {"namespace": tool["name"]} if "tools" in tool else {}
                offered[inner.get("name") or inner["type"]] = inner | namespace
        return offered

    def full_name(self, tool):
        return tool if tool in self.tools else next((name for name in self.tools if name.endswith(f"_{tool}")), tool)


def _said(part):
    return part.get("text") or part.get("encrypted_content") or ""


def _anthropic(request, step):
    if isinstance(step, Call):
        block = {"type": "tool_use", "id": f"toolu_{uuid4().hex}", "name": request.full_name(step.tool), "input": {}}
        delta, reason = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}, "tool_use"
    else:
        block, delta, reason = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}, "end_turn"
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{uuid4().hex}", "type": "message", "role": "assistant", "model": request.body["model"]}
    yield {"type": "message_start", "message": message | {"content": [], "usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}


def _openai(request, step):
    if isinstance(step, Call):
        name = request.full_name(step.tool)
        item = {"call_id": f"call_{uuid4().hex}", "name": name}
        if namespace := request.tools.get(name, {}).get("namespace"):
            item["namespace"] = namespace
        if isinstance(step.arguments, str):
            item |= {"type": "custom_tool_call", "input": step.arguments}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(step.arguments)}
    else:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": step}]}
    response = {"id": f"resp_{uuid4().hex}"}
    yield {"type": "response.created", "response": response}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": response}


def _google(request, step):
    is_call = isinstance(step, Call)
    part = (
        {"functionCall": {"name": request.full_name(step.tool), "args": step.arguments}} if is_call else {"text": step}
    )
    yield {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}


_APIS = {"/messages": _anthropic, "/responses": _openai, ":streamGenerateContent": _google}


class ScriptedModel:
    """`scripts` holds, for each prompt, what the model does next: a `Call`, or a text that ends its turn.

    A step may also be a function of the request that returns one of those. When a script runs out, the model
    says "Done."
    """

    def __init__(self, scripts):
        self._scripts = {prompt: deque(steps) for prompt, steps in scripts.items()}
        self.requests = []

    def told(self, prompt):
        """What the model was told in each request of that prompt's conversation."""
        return [request.text for request in self.requests if request.prompt == prompt]

    def _prompt_of(self, request):
        for message in reversed(request.messages):
            if message.get("role") == "user" or message.get("type") == "agent_message":
                parts = message.get("content") or message.get("parts") or []
                text = parts if isinstance(parts, str) else "\n".join(_said(part) for part in parts)
                if prompt := next((prompt for prompt in self._scripts if prompt in text), None):
                    return prompt
        return None

    def _next_step(self, request):
        request.prompt = self._prompt_of(request) if request.tools else None
        self.requests.append(request)
        steps = self._scripts.get(request.prompt)
        step = steps.popleft() if steps else "Done."
        return step(request) if callable(step) else step

    @contextmanager
    def serving(self, listener):
        """Answer on a socket that already listens, which may be in another network namespace."""
        next_step = self._next_step

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                api = next((api for end, api in _APIS.items() if self.path.partition("?")[0].endswith(end)), None)
                if not api:
                    return self.send_error(404)
                request = Request(json.loads(body))
                events = list(api(request, next_step(request)))
                with suppress(ConnectionError):
                    self.send_response(200)
                    self.send_header("Content-Type", "text/event-stream")
                    self.end_headers()
                    for event in events:
                        name = f"event: {event['type']}\n" if "type" in event else ""
                        self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
                return None

            def log_message(self, *_):
                pass

        server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler, bind_and_activate=False)
        server.socket.close()
        server.socket, server.daemon_threads = listener, True
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()
            server.server_close()
