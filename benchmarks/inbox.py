"""The inbox in a real browser: with a short queue, and with a long one in a very large palace."""

import argparse
import json
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks import corpus, report, scratch

SHORT_QUEUE = 100
PAGE_LOADS = 30
KEY_PRESSES = 40
# About as fast as anyone can read a title and press a key.
PAUSE_MS = 400

# From the key's own timestamp to the end of the first frame that shows another proposal.
_STOPWATCH = """() => {
    const shown = () => document.querySelector("#item article")?.dataset.id;
    window.timings = [];
    addEventListener("keydown", ({ timeStamp }) => {
        const before = shown();
        const stop = () => timings.push(performance.now() - timeStamp);
        const look = () => (shown() === before ? requestAnimationFrame(look) : setTimeout(stop));
        requestAnimationFrame(look);
    }, true);
}"""


def queue(palace: scratch.Palace, total: int) -> None:
    """Bring the queue up to this many proposals. Importing the earlier ones again adds nothing."""
    file = palace.folder / "proposals.jsonl"
    file.write_text("".join(f"{json.dumps(each)}\n" for each in corpus.short_records(total, seed=7)))
    palace.run("import", str(file), "--project", scratch.PROJECT)


@contextmanager
def signed_in(palace: scratch.Palace, browser: Browser) -> Iterator[Page]:
    command = [scratch.COMMAND, "serve", "--port", "0"]
    with subprocess.Popen(command, env=palace.environment, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            base = re.findall(r"(http\S+)/admin/", server.stdout.readline())[0]
            with browser.new_context(base_url=base, viewport={"width": 1440, "height": 900}) as context:
                context.request.get(json.loads(palace.run("login", "--json"))["url"], max_redirects=0)
                yield context.new_page()
        finally:
            server.terminate()


def page_load(page: Page) -> float:
    page.goto("/admin/")
    return float(page.evaluate("performance.getEntriesByType('navigation')[0].responseEnd"))


def key_presses(page: Page, key: str) -> list[float]:
    page.goto("/admin/")
    page.evaluate(_STOPWATCH)
    for done in range(1, KEY_PRESSES + 1):
        page.wait_for_timeout(PAUSE_MS)
        page.locator("#item:not([aria-disabled])").wait_for()
        page.keyboard.press(key)
        while page.evaluate("timings.length") < done:
            page.wait_for_timeout(PAUSE_MS / 4)
    return list(page.evaluate("timings"))


def measure(palace: scratch.Palace, browser: Browser, approved: int, pending: int) -> list[object]:
    report.progress(f"Measuring {pending:,} pending and {approved:,} approved")
    queue(palace, pending)
    with signed_in(palace, browser) as page:
        start = time.perf_counter()
        first_page = page_load(page)
        page.locator("#look-alikes > :not([data-comparing])").wait_for(timeout=600_000)
        first_look_alikes = (time.perf_counter() - start) * 1000
        loads = [page_load(page) for _ in range(PAGE_LOADS)]
        keys = [key_presses(page, key) for key in "ja"]
    spreads = (report.percentile(timings, rank) for timings in (loads, *keys) for rank in (50, 95))
    return [pending, approved, *spreads, first_page, first_look_alikes]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--approved", type=int, default=100_000)
    parser.add_argument("--pending", type=int, default=5_000)
    parser.add_argument("--keep", type=Path, help="A folder to keep the filled palace in, for the next run")
    options = parser.parse_args()

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with scratch.empty_palace() as palace:
            rows = [measure(palace, browser, 0, SHORT_QUEUE)]
        with scratch.filled_palace(options.approved, keep=options.keep) as palace:
            rows += [
                measure(palace, browser, options.approved, size) for size in (SHORT_QUEUE, options.pending)
            ]

    timings = [f"{what} p{rank}, ms" for what in ("Page", "Next key", "Approve key") for rank in (50, 95)]
    print(report.table(["Pending", "Approved", *timings, "First page, ms", "First look-alikes, ms"], rows))


if __name__ == "__main__":
    main()
