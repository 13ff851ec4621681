import pytest
from browser import chromium
from support import ROOT, Reader, needed, run


@pytest.fixture(scope="session")
def browser():
    with chromium(needed("chromium"), needed("chromedriver")) as driver:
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
