"""The services behind readers and searches, on loopback. Each record has the shape that the service's docs give."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

SERVICES = ("github", "depsdev", "crossref", "openalex", "arxiv", "stackexchange", "hn", "brave", "tavily", "exa")


class Answer(NamedTuple):
    body: object = ""
    status: int = 200
    headers: dict | None = None


class Asked(NamedTuple):
    path: str
    query: dict
    headers: dict
    content: bytes


class Apis(ThreadingHTTPServer):
    """`routes` maps "/SERVICE/path" to JSON, text, an `Answer`, or a function of the request. The rest is 404."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.routes, self.asked = {"/wayback": {"archived_snapshots": {}}}, []
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.settings = {f"{name}_url": f"{self.url}/{name}" for name in (*SERVICES, "wayback")}
        self.env = {f"SUREFOOT_{key.upper()}": url for key, url in self.settings.items()}
        self.env["SUREFOOT_ALLOW_HOSTS"] = "127.0.0.0/8"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *exc_info):
        self.shutdown()
        self.server_close()

    def thread(self, repo, number, title, opening, comments, **fields):
        url = f"https://github.com/{repo}/issues/{number}"
        issue = opening | {"number": number, "title": title, "state": "open", "html_url": url, "labels": []} | fields
        rows = [row | {"html_url": f"{url}#issuecomment-{n}"} for n, row in enumerate(comments, 1)]
        self.routes[f"/github/repos/{repo}/issues/{number}"] = issue | {"comments": len(rows)}
        self.routes[f"/github/repos/{repo}/issues/{number}/comments"] = paged(rows)
        return url

    def package(self, system, name, versions):
        """`versions` maps each number to its date and advisories; the last is the default."""
        path, rows = f"/depsdev/v3/systems/{system}/packages/{name}", []
        for number, (date, advisories) in versions.items():
            key = {"system": system.upper(), "name": name, "version": number}
            rows.append({"versionKey": key, "publishedAt": f"{date}T09:00:00Z", "isDefault": number == [*versions][-1]})
            self.routes[f"{path}/versions/{number}"] = rows[-1] | {
                "licenses": ["MIT"],
                "advisoryKeys": [{"id": advisory} for advisory in advisories],
                "links": [{"label": "SOURCE_REPO", "url": f"https://github.com/acme/{name}"}],
            }
        self.routes[path] = {"packageKey": {"system": system.upper(), "name": name}, "versions": rows}

    def advisory(self, name, title, **fields):
        url = f"{self.url}/osv/{name}"
        self.routes[f"/depsdev/v3/advisories/{name}"] = {
            "advisoryKey": {"id": name},
            "url": url,
            "title": title,
        } | fields

    def paper(self, doi, title, full_text, retracted=None):
        updated = {"date-parts": [retracted]}
        notices = [{"type": "retraction", "label": "Retraction", "DOI": f"{doi}.r", "updated": updated}]
        work = {
            "DOI": doi,
            "title": [title],
            "author": [{"given": "A.", "family": "Author"}],
            "publisher": "Example Press",
            "container-title": ["Journal of Examples"],
            "type": "journal-article",
            "issued": {"date-parts": [[2021, 5, 4]]},
            "resource": {"primary": {"URL": "https://journals.press.example/1"}},
        } | ({"updated-by": notices} if retracted else {})
        self.routes[f"/crossref/works/{doi}"] = {"status": "ok", "message-type": "work", "message": work}
        self.routes[f"/copies/{doi}"] = full_text
        self.routes[f"/openalex/works/doi:{doi}"] = listed = {
            "id": "https://openalex.org/W1",
            "doi": f"https://doi.org/{doi}",
            "display_name": title,
            "publication_date": "2021-05-04",
            "is_retracted": False,
            "abstract_inverted_index": None,
            "best_oa_location": {"pdf_url": f"{self.url}/copies/{doi}", "version": "acceptedVersion"},
        }
        return listed


def said(login, association, date, body, **fields):
    """An issue, comment or review on GitHub."""
    user = {"login": login, "type": "User"}
    return {"user": user, "author_association": association, "created_at": f"{date}T10:00:00Z", "body": body} | fields


def paged(rows):
    def answer(asked):
        size, page = min(int(asked.query.get("per_page", 30)), 100), int(asked.query.get("page", 1))
        link = {"Link": f'<{asked.path}?page={page + 1}>; rel="next"'} if page * size < len(rows) else {}
        return Answer(rows[(page - 1) * size : page * size], headers=link)

    return answer


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, content = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.asked.append(asked := Asked(url.path, dict(parse_qsl(url.query)), dict(self.headers), content))
        answer = self.server.routes.get(url.path, Answer({"message": "Not Found"}, 404))
        answer = answer(asked) if callable(answer) else answer
        body, status, headers = answer if isinstance(answer, Answer) else Answer(answer)
        kind = "text/html; charset=utf-8" if isinstance(body, str | bytes) else "application/json"
        body = body if isinstance(body, bytes) else (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Type": kind, "Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *args):
        pass
