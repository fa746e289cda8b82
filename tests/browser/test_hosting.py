"""deploy/nginx.conf, for real, over two replicas."""

import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection

from documents import ROOT
from playwright.sync_api import expect
from visitor import lacking

from benchmarks.harness import free_port, running_app, wait_for


@contextmanager
def nginx_over(ports, folder):
    program, port = (
        shutil.which("nginx") or shutil.which("/usr/sbin/nginx") or lacking("nginx"),
        free_port(),
    )
    temporary = (
        f"{kind}_temp_path {folder};"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    settings = (ROOT / "deploy" / "nginx.conf").read_text()
    for docker, here in {
        "server app:8501;": " ".join(f"server 127.0.0.1:{own};" for own in ports),
        "listen 8080;": f"listen 127.0.0.1:{port};",
        "/tmp/nginx.pid": f"{folder}/pid",
        "access_log off;": f"access_log off; {' '.join(temporary)}",
    }.items():
        assert docker in settings
        settings = settings.replace(docker, here)
    (folder / "nginx.conf").write_text(settings)
    with subprocess.Popen(
        [program, "-e", "stderr", "-c", folder / "nginx.conf", "-g", "daemon off;"]
    ) as server:
        try:
            wait_for(server, port)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def sessions_on(port):
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("GET", "/_stcore/metrics?families=active_sessions")
    return int(
        re.search(r"^active_sessions (\d+)", connection.getresponse().read().decode(), re.M)[1]
    )


def test_a_visitor_sticks_to_a_replica_and_outlives_it(visit, tmp_path):
    with ExitStack() as first, ExitStack() as second:
        replicas = {free_port(): first, free_port(): second}
        for port, stack in replicas.items():
            stack.enter_context(running_app(port=port))
        with nginx_over(replicas, tmp_path) as site:
            student = visit("?step=2", site=site)
            assert student.page.request.get(f"{site}/").headers["content-encoding"] == "gzip"
            # An upload is a separate request, which only the session's own replica accepts.
            student.click("Share")
            student.upload((ROOT / "examples" / "hmkcode.json").read_bytes())
            student.press("Escape")
            student.type("Input A", "0.25")
            student.address_has("x=")
            [used] = filter(sessions_on, replicas)
            updates = student.player.get_attribute("data-updates")
            replicas[used].close()
            expect(student.player).not_to_have_attribute("data-updates", updates)
            student.type("Input B", "2")
            student.press("Escape")
            expect(student.page.get_by_label("Input A")).to_have_value("0.25")
            student.page.wait_for_timeout(500)
            classmate = visit(student.page.url.removeprefix(f"{site}/"), site=site)
            classmate.sees(".sentence", "puts in 0.25 and 2")
            health = [
                subprocess.run(
                    [sys.executable, ROOT / "deploy" / "health.py", str(port)], capture_output=True
                )
                for port in replicas
            ]
            assert [check.returncode == 0 for check in health] == [
                port != used for port in replicas
            ]
