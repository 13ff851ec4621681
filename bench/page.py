"""This group measures live pages in headless Chromium, beside the native command. Its argument is that command."""

import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from browser import chromium
from selenium.webdriver import Chrome

ROUNDS = 5
WAIT_FOR_PICTURE = """const done = arguments[0];
const look = () => document.querySelector("#shapes > *") ? done(performance.now()) : setTimeout(look, 5);
look();"""


def milliseconds_to_picture(driver: Chrome, address: str) -> float:
    driver.get("about:blank")
    driver.get(address)
    return float(driver.execute_async_script(WAIT_FOR_PICTURE))


def milliseconds_of(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return 1000 * (time.perf_counter() - start)


def at_most(name: str, value: float, target: float, unit: str) -> bool:
    print(f"{name:<58}{value:>8.2f} {unit:<2} at most {target}{'' if value <= target else ', MISSED'}")
    return value <= target


def measure(gridscope: str, driver: Chrome, folder: Path) -> bool:
    met = True
    for lesson in ("vector", "blur"):
        page = folder / f"{lesson}.html"
        subprocess.run([gridscope, "export", lesson, "-o", page], check=True)
        first = statistics.median(milliseconds_to_picture(driver, page.as_uri()) for _ in range(ROUNDS))
        met &= at_most(f"{lesson}: the page's size", page.stat().st_size / 1e6, 3, "MB")
        met &= at_most(f"{lesson}: from opening the page to its picture", first / 1000, 1, "s")
    largest = f"{(folder / 'vector.html').as_uri()}#n={1 << 22}"
    in_page = statistics.median(milliseconds_to_picture(driver, largest) for _ in range(ROUNDS))
    command = [gridscope, "check", "--engine", "cpu", "--n", str(1 << 22)]
    native = statistics.median(milliseconds_of(command) for _ in range(ROUNDS))
    print(f"{'vector, 2^22: time over check':<58}{in_page / native:>8.2f} x  {in_page:.0f} ms; {native:.0f} ms")
    return met


def main() -> int:
    program, driver_program = shutil.which("chromium"), shutil.which("chromedriver")
    if not program or not driver_program:
        print("live pages: skipped. They need chromium and chromedriver.")
        return 0
    with chromium(program, driver_program) as driver, TemporaryDirectory() as folder:
        driver.set_window_size(1366, 768)
        return 0 if measure(sys.argv[1], driver, Path(folder)) else 1


if __name__ == "__main__":
    sys.exit(main())
