import os

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from support import ROOT, Reader, needed, run


@pytest.fixture(scope="session")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = needed("chromium")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync"
    for flag in flags.split():
        options.add_argument(f"--{flag}")
    # Chromium does not start as root with its sandbox.
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, Service(needed("chromedriver"))) as driver:
        driver.set_network_conditions(offline=True, latency=0, throughput=0)
        yield driver


@pytest.fixture
def reader(browser, tmp_path):
    yield Reader(browser, tmp_path)
    assert browser.get_log("browser") == []


@pytest.fixture(scope="session")
def packages():
    """Returns each package by its file's ending."""
    archive = run(ROOT / "gridscope", "--package").stdout.strip()
    (wheel,) = (ROOT / "build").glob("gridscope-*.whl")
    (conda,) = (ROOT / "build").glob("gridscope-*.conda")
    return {"tar.xz": archive, "whl": wheel, "conda": conda}
