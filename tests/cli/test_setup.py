import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest


@pytest.mark.own_models
def test_after_download_the_models_load_without_asking_the_hub(cape, tmp_path):
    assert "in place" in cape("download", "--ensemble=confidence_only")
    asked = []

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

        do_HEAD = do_GET

    program = "from cape_model import *; Resolver(Config(ensemble='confidence_only'))"
    with HTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        environment = {**os.environ, "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}
        subprocess.run([sys.executable, "-c", program], env=environment, check=True)
        hub.shutdown()
    assert asked == []


def test_doctor_passes_and_names_what_is_broken(cape, tmp_path):
    assert "facebook/detr-resnet-50 runs on" in cape("doctor")
    command = [sys.executable, "-m", "cape_model", "doctor"]
    ended = subprocess.run(
        command, env={**os.environ, "HF_HUB_CACHE": str(tmp_path)}, capture_output=True, text=True
    )
    assert ended.returncode == 1
    assert "FAIL  Detector: cannot load" in ended.stdout
    assert "`cape download` fetches" in ended.stdout
