"""These helpers run gridscope and drive its pages."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

ROOT = Path(__file__).resolve().parents[2]
GRIDSCOPE = ROOT / "build" / "bin" / "gridscope"


def needed(program):
    """CI must have each program. Elsewhere a test is skipped without it."""
    path = shutil.which(program)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This needs {program}.")
    return path


def run(*command, status=0, **settings):
    result = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False, **settings)
    assert status is None or result.returncode == status, result.stdout + result.stderr
    return result


def checked(*options):
    """Returns the report of the one launch that `gridscope check` makes."""
    return json.loads(run(GRIDSCOPE, "check", "--json", "--engine", "cpu", *options, status=None).stdout)["launches"][0]


class Reader:
    """A reader has one page open at a time."""

    def __init__(self, driver, folder):
        self.driver = driver
        self.folder = folder
        self.use_screen(1366, 768)

    def use_screen(self, width, height, *, touch=False, scheme="light"):
        command = self.driver.execute_cdp_cmd
        command(
            "Emulation.setDeviceMetricsOverride",
            {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": touch},
        )
        command("Emulation.setTouchEmulationEnabled", {"enabled": touch})
        command("Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": scheme}]})

    def export(self, *options):
        page = self.folder / "a page.html"
        run(GRIDSCOPE, "export", *options, "-o", page)
        return page

    def open(self, page, address=""):
        self.driver.get("about:blank")
        self.driver.get(page.as_uri() + address)
        self.settle()

    def wait_until(self, expression):
        WebDriverWait(self.driver, 30, 0.02).until(lambda driver: driver.execute_script(f"return {expression}"))

    def settle(self):
        self.wait_until("document.getElementById('stage').ariaBusy === 'false'")

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def press(self, label):
        self.driver.find_element(By.XPATH, f"//button[text()='{label}' or @aria-label='{label}']").click()
        self.settle()

    def type(self, selector, text):
        self.find(selector).send_keys(Keys.CONTROL, "a", Keys.NULL, text)

    def slide(self, name, value):
        """Moves the slider to the value. One that lies between the slider's stops is typed."""
        reached = self.driver.execute_script(
            """const [slider, wanted] = arguments;
            for (let stop = 0; stop <= slider.max; stop++) {
              slider.value = stop;
              slider.dispatchEvent(new Event("input"));
              if (Number(slider.ariaValueText) >= wanted) break;
            }
            return Number(slider.ariaValueText);""",
            self.find(f"#{name}-slider"),
            value,
        )
        if reached != value:
            self.type(f"#{name}", str(value))
        self.settle()

    def headline(self):
        return self.find("[role=status]").text

    def counts(self):
        pairs = "[...document.querySelectorAll('[data-count]')].map((each) => [each.dataset.count, each.textContent])"
        return {name: int(text.replace(",", "")) for name, text in self.driver.execute_script(f"return {pairs}")}

    def findings(self):
        return self.driver.execute_script(
            "return [...document.querySelectorAll('#findings li')].map((each) => each.dataset.kind)"
        )

    def label(self, text):
        """Returns the picture's first text that says this."""
        return self.driver.execute_script(
            "return [...document.querySelectorAll('#shapes text')].find((each) => each.textContent === arguments[0])",
            text,
        )
