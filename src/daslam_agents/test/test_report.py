import json
import shutil

import pytest

from daslam_env.maps import save_map
from daslam_env.worlds import load_world

BROWSER = (
    shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
)
WHITE_PIXELS = """() => {
  const canvas = document.getElementById("map");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return new Uint32Array(data.buffer).filter((pixel) => pixel === 0xffffffff).length;
}"""


@pytest.mark.skipif(BROWSER is None, reason="the report's browser test needs Chromium on the PATH")
def test_the_report_replays_the_run_offline(daslam, tmp_path):
    from playwright.sync_api import expect, sync_playwright

    name = "<img src=x onerror=alert(1)>"
    save_map(load_world("rooms").grid, tmp_path / f"{name}.yaml")
    assert daslam("explore", f"{name}.yaml", "--out", "run").returncode == 0
    result = json.loads((tmp_path / "run" / "result.json").read_text())

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=BROWSER).new_page(offline=True)
        faults, requests = [], []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "run" / "report.html").as_uri())

        expect(page.locator("h1")).to_have_text(f"scout in {name}")
        expect(page.locator("#readout")).to_contain_text(f"{result['loop_closures']} closures")
        expect(page.locator("#charts")).to_contain_text(f"{100 * result['completeness']:.1f}%")
        expect(page.locator("#charts svg")).to_have_count(3)
        at_end = page.evaluate(WHITE_PIXELS)

        page.locator("#slider").fill("0")
        expect(page.locator("#readout")).to_contain_text("0 s · 0.0 m · 0 closures")
        assert 0 < page.evaluate(WHITE_PIXELS) < at_end / 1.5

        page.get_by_role("button", name="Play").click()
        page.wait_for_function("() => document.getElementById('map').dataset.frame > 2")
    assert faults == []
    assert [url for url in requests if not url.startswith(("file:", "data:"))] == []
