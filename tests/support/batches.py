"""Stand-ins for both batch APIs. Each keeps its bill, and can be told to misbehave."""

import json
import re
import time
from datetime import UTC, datetime
from email.parser import BytesParser

from tests.support import anthropic
from tests.support.servers import Response, Server, completion


class Batches(Server):
    def __init__(self, script):
        super().__init__(self.route)
        self.script = script
        self.batches, self.billed = [], []
        self.ready = True
        self.fate = lambda batch, line: "succeeded"
        """Or `errored`, `expired` or `canceled`, by the numbers of the batch and its line."""
        self.queue_limit = 10**9
        self.after_create = lambda response: response

    def run(self, lines, field):
        """Each line's id, fate and text, last line first."""
        ids = [line["custom_id"] for line in lines]
        assert len(set(ids)) == len(ids)
        assert all(re.fullmatch(r"[\w-]{1,64}", each) for each in ids)
        for number, line in reversed(list(enumerate(lines))):
            fate = self.fate(len(self.batches), number)
            if fate == "succeeded":
                self.billed.append(line[field])
            yield line["custom_id"], fate, self.script(line[field])


def _jsonl(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


class OpenAIBatches(Batches):
    def __init__(self, script):
        super().__init__(script)
        self.files = []
        self.flags = ["--model", "openai/a", "--base-url", f"{self.url}/v1"]

    def route(self, sent):
        match sent.method, sent.path.partition("?")[0].split("/")[2:]:
            case "POST", ["files"]:
                head = f"Content-Type: {sent.headers['Content-Type']}\r\n\r\n".encode()
                parts = BytesParser().parsebytes(head + sent.body).walk()
                upload = next(part for part in parts if part.get_filename())
                return {"id": self.store(upload.get_payload(decode=True))}
            case "GET", ["files", name, "content"]:
                return self.files[int(name)]
            case "DELETE", ["files", name]:
                return {"id": name, "deleted": True}
            case "POST", ["batches"]:
                return self.after_create(self.create(sent.json))
            case "GET", ["batches"]:
                after = re.search(r"after=(\d+)", sent.path)
                last = int(after[1]) if after else len(self.batches)
                # Somebody else's batch fills the first page, to make the client turn it.
                other = {"id": str(last), "created_at": int(time.time()), "input_file_id": "other"}
                page = self.batches[:last][::-1] if after else [other]
                return {"data": page, "has_more": not after}
            case "GET", ["batches", name]:
                return self.batches[int(name)] | ({} if self.ready else {"status": "in_progress"})

    def store(self, data):
        self.files.append(data)
        return str(len(self.files) - 1)

    def create(self, body):
        lines = list(map(json.loads, self.files[int(body["input_file_id"])].splitlines()))
        batch = {**body, "id": str(len(self.batches)), "created_at": int(time.time())}
        if len(lines) > self.queue_limit:
            ending = {"status": "failed", "errors": {"data": [{"code": "token_limit_exceeded"}]}}
        else:
            ending = self.finish(lines)
        self.batches.append(batch | ending)
        return batch | {"status": "validating"}

    def finish(self, lines):
        done, failed, status = [], [], "completed"
        for name, fate, text in self.run(lines, "body"):
            if fate == "succeeded":
                response = {"status_code": 200, "body": completion(text)}
                done.append({"custom_id": name, "response": response, "error": None})
            elif fate == "errored":
                response = {"status_code": 500, "body": {"error": {"message": "Oh no."}}}
                failed.append({"custom_id": name, "response": response, "error": None})
            elif fate == "expired":
                failed.append(
                    {"custom_id": name, "response": None, "error": {"code": "batch_expired"}}
                )
                status = "expired"
            else:
                status = "cancelled"
        return {
            "status": status,
            "output_file_id": self.store(_jsonl(done)) if done else None,
            "error_file_id": self.store(_jsonl(failed)) if failed else None,
        }


class AnthropicBatches(Batches):
    def __init__(self, script):
        super().__init__(script)
        self.flags = ["--model", "anthropic/a", "--base-url", self.url]

    def route(self, sent):
        match sent.method, sent.path.partition("?")[0].split("/")[4:]:
            case "POST", []:
                if len(lines := sent.json["requests"]) > self.queue_limit:
                    return anthropic.error(429, "rate_limit_error")
                self.batches.append([self.result(*row) for row in self.run(lines, "params")])
                return self.after_create(self.described(len(self.batches) - 1))
            case "GET", []:
                newest_first = reversed(range(len(self.batches)))
                return {"data": list(map(self.described, newest_first)), "has_more": False}
            case "GET", [name]:
                return self.described(int(name))
            case "GET", [name, "results"]:
                return Response(_jsonl(self.batches[int(name)]))

    def result(self, name, fate, text):
        details = {
            "succeeded": {"message": anthropic.message(text)},
            "errored": {"error": anthropic.error(500, "api_error").body},
        }
        return {"custom_id": name, "result": {"type": fate, **details.get(fate, {})}}

    def described(self, number):
        counts = dict.fromkeys(("succeeded", "errored", "canceled", "expired", "processing"), 0)
        counts["succeeded" if self.ready else "processing"] = len(self.batches[number])
        results = f"{self.url}/v1/messages/batches/{number}/results"
        return {
            "id": str(number),
            "created_at": datetime.now(UTC).isoformat(),
            "processing_status": "ended" if self.ready else "in_progress",
            "request_counts": counts,
            "results_url": results if self.ready else None,
        }
