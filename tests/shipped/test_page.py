"""These tests work exported pages in Chromium, from file:// and with no network."""

import base64
import re
import time
import zlib

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select
from support import GRIDSCOPE, ROOT, checked, run

LAUNCHES = [
    "--n 1000 --block 256",
    "--n 1000 --block 256 --grid ceil(n/256.0)",
    "--n 1000 --block 256 --grid ceil(n/256)",
    "--n 256 --block 256 --grid (n-1)/256+1",
    "--n 1000 --block 256 --no-guard",
    "--n 101 --block 10",
    "--n 10 --block 2",
    "--n 10 --block 2 --grid 1",
    "--n 2000 --block 512",
    "--n 15,10 --block 10,10 --grid 1,1",
    "--n 150,100 --block 16,16",
    "--n 76,62 --block 16,16",
    "--n 200,150 --block 16,16",
    "--n 14,10 --block 4,4 --no-guard",
    "--n 10,6,5 --block 4,4,4",
    "--n 1000 --block 8,4,2 --grid 3,3,2",
    "--n 1000 --block 1025",
    "--n 64,64 --block 32,33",
    "--n 4,4,100 --block 1,1,65",
    "--n 100 --block 256 --grid n/256",
]


def expect_as_check(reader, report):
    assert reader.findings() == [each["kind"] for each in report["findings"]]
    expected = {f"{part}.{name}": count for part in ("threads", "warps") for name, count in report[part].items()}
    assert reader.counts() == {name: count for name, count in expected.items() if count is not None}


@pytest.mark.parametrize("launch", LAUNCHES)
def test_the_sliders_give_the_counts_of_check(reader, launch):
    sizes = dict(re.findall(r"--(n|block|grid) (\S+)", launch))
    is_formula = "n" in sizes.get("grid", "")
    # The page starts with 3 on each axis.
    start = {name: text if name == "grid" and is_formula else re.sub(r"\d+", "3", text) for name, text in sizes.items()}
    reader.open(reader.export(*[f"--{name}={text}" for name, text in start.items()]))
    for name, text in sizes.items():
        for axis, value in enumerate([] if name == "grid" and is_formula else text.split(",")):
            reader.slide(f"{name}-{axis}", int(value))
    if "--no-guard" in launch:
        reader.find("#guard").click()
        reader.settle()
    report = checked(*launch.split())
    if report["valid"]:
        expect_as_check(reader, report)
    else:
        assert reader.headline() == "CUDA would refuse this launch"
        assert reader.find("#detail").text in report["findings"][0]["message"]


def test_the_mouse_and_the_keys_move_a_slider(reader):
    reader.open(reader.export("vector"))
    ActionChains(reader.driver).drag_and_drop_by_offset(reader.find("#n-0-slider"), 40, 0).perform()
    reader.find("#block-0-slider").send_keys(Keys.ARROW_LEFT)
    reader.find("#n-0").send_keys(Keys.ARROW_UP)
    reader.settle()
    n = int(reader.find("#n-0").get_property("value"))
    assert n > 2000
    assert reader.counts()["threads.filtered"] == -n % 250
    Select(reader.find("#grid-formula")).select_by_visible_text("ceil(n/250)")
    reader.settle()
    assert reader.counts()["threads.launched"] == n // 250 * 250


def test_a_link_shares_the_state(reader):
    page = reader.export("vector")
    assert page.stat().st_size < 3e6
    reader.open(page, "#n=1025&block=256")
    assert reader.headline() == "255 out-of-bounds threads, filtered by i < n"
    Select(reader.find("#grid-formula")).select_by_visible_text("(n-1)/256+1")
    reader.press("Warps")
    reader.press("Previous warp")
    reader.press("Dark")
    reader.wait_until("location.hash.includes('theme=dark')")
    shown = reader.find("#shapes").get_property("innerHTML")
    address = reader.driver.execute_script("return location.hash")
    assert address.startswith("#n=1025&grid=(n-1)/block.x+1&view=warps&thread=")
    reader.open(page, address)
    assert reader.find("#shapes").get_property("innerHTML") == shown
    reader.driver.execute_script("location.hash = 'n=7&block=4'")
    reader.wait_until("document.getElementById('status').textContent.startsWith('1 out-of-bounds thread')")


def test_the_pointer_and_the_keys_choose_threads_and_elements(reader):
    reader.open(reader.export("fill"))
    ActionChains(reader.driver).move_to_element(reader.label("1")).perform()
    reader.wait_until("document.getElementById('subject').textContent === 'Thread 1 of block 0'")
    reader.find("#canvas").send_keys(Keys.ARROW_LEFT, Keys.ARROW_UP)
    reader.settle()
    assert reader.find("#subject").text == "Thread 0 of block 3"
    assert "3 * 2 + 0 = 6" in reader.find("#formulas").text
    assert "a[6] = 7" in reader.find("#source").text


def test_a_phone_has_it_all_by_touch_and_follows_the_dark_scheme(reader):
    reader.use_screen(360, 740, touch=True, scheme="dark")
    reader.open(reader.export("--n", "7,6", "--block", "4,4"))
    cell = reader.label("15")
    x, y = reader.driver.execute_script(
        "arguments[0].scrollIntoView({block: 'center'}); const box = arguments[0].getBoundingClientRect();"
        "return [box.x + box.width / 2, box.y + box.height / 2]",
        cell,
    )
    for kind, points in [("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])]:
        reader.driver.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    reader.wait_until("document.getElementById('subject').textContent === 'Thread (1, 2) of block (0, 0)'")
    reader.press("blockDim")
    reader.type("#block-1", "3")
    reader.settle()
    assert reader.counts()["threads.launched"] == 8 * 6
    assert reader.driver.execute_script("return document.documentElement.scrollWidth") == 360
    assert reader.find("body").value_of_css_property("background-color") == "rgba(20, 24, 31, 1)"


def test_a_lecture_asks_before_it_answers(reader):
    reader.open(reader.export("week-one"))
    for _ in range(40):
        if reader.find("#next").text == "Show the answer":
            break
        reader.press("Next")
    assert reader.headline().endswith("?")
    assert reader.counts() == {}
    place = reader.find("#place").text
    reader.press("Show the answer")
    assert not reader.headline().endswith("?")
    assert reader.find("#place").text == place


def test_play_and_page_down_go_through_the_steps(reader):
    reader.open(reader.export("average"))
    reader.find("#canvas").send_keys(Keys.PAGE_DOWN, Keys.PAGE_DOWN)
    reader.settle()
    assert reader.find("#detail").text.startswith("Step 2 of")
    reader.press("Play")
    reader.wait_until("document.getElementById('detail').textContent.startsWith('Step 4 of')")
    reader.press("Pause")


def test_a_launch_past_the_limit_gets_a_message(reader):
    reader.open(reader.export("vector"), "#n=1e9")
    assert reader.headline() == "This launch is too large for a live page"
    assert "at most 4,194,304" in reader.find("#detail").text
    reader.slide("n-0", 1 << 22)
    assert reader.counts()["threads.active"] == 1 << 22


def test_a_long_launch_leaves_the_page_awake_and_gives_way(reader):
    reader.open(reader.export("matrix-product", "--n", "8,8", "--block", "8,8"))
    for stop in (True, False):
        reader.driver.execute_script(f"location.hash = 'view=mapping&block=16,16&n=2048,{2048 - stop}'")
        reader.wait_until("!document.getElementById('busy').hidden")
        if stop:
            reader.press("Stop")
            assert reader.headline() == "This launch was stopped"
    reader.driver.execute_script("location.hash = 'view=mapping&n=9,9'")
    time.sleep(0.1)
    reader.settle()
    assert reader.counts()["threads.launched"] == 16 * 16


def test_users_text_stays_text(reader, tmp_path):
    text = "</script><img src=x onerror=alert(1)>&amp;{title}"
    scene = tmp_path / "scene.toml"
    source = f'__global__ void k() {{ printf("{text} 线程"); }} // <!-- {text}'
    scene.write_text(
        f"format = 5\ntitle = '{text}'\nnote = '{text}'\n[kernel]\nsource = '{source}'\n[launch]\nn = [1]\nblock = [1]\n"
    )
    reader.open(reader.export(scene))
    assert reader.driver.title == reader.find("h1").text == reader.find("#note").text == text
    assert source in reader.find("#source").text
    assert f"{text} 线程" in reader.find("#shapes").get_property("textContent")
    assert reader.driver.execute_script("return document.images.length") == 0


def test_a_page_has_no_path_of_the_authors_machine(reader, tmp_path):
    (tmp_path / "kernel.cu").write_text("__global__ void k(int* a) { a[threadIdx.x] = 1; }")
    page = reader.export(tmp_path / "kernel.cu").read_bytes()
    packed = re.findall(rb"[A-Za-z0-9+/]{1000,}=*", page)
    assert len(packed) == 6
    for part in [page, *(zlib.decompress(base64.b64decode(each), wbits=47) for each in packed)]:
        for folder in (tmp_path, ROOT, ".cache/gridscope"):
            assert str(folder).encode() not in part


def test_the_browser_computes_what_the_native_engine_does(reader, tmp_path):
    source = tmp_path / "maths.cu"
    source.write_text("""#include <cuda_fp16.h>
        __global__ void k() {
          float x = 1 + threadIdx.x / 3.f;
          printf("%.9g %.9g %.9g %.17g %.9g\\n", expf(x), __fdiv_ru(1, x), __fmaf_rz(x, x, -x), __dmul_rd(x / 7., 0.1),
                 __half2float(__float2half(x)));
        }""")
    options = [source, "--n", "4", "--block", "4"]
    lines = re.findall(r"^[-\d.e ]{20,}$", run(GRIDSCOPE, "check", "--engine", "cpu", *options).stdout, re.MULTILINE)
    assert len(lines) == 4
    page = reader.export(*options)
    for thread, line in enumerate(lines):
        reader.open(page, f"#thread={thread}")
        assert line[:50] in reader.find("#verdict").text


def test_each_lesson_of_the_site_gives_the_counts_of_check_in_each_view(reader, tmp_path):
    run(GRIDSCOPE, "site", "-o", tmp_path / "site")
    names = re.findall(r'href="([^"]+)\.html"', (tmp_path / "site" / "index.html").read_text())
    assert len(names) == 40
    for name in names:
        reader.open(tmp_path / "site" / f"{name}.html")
        if name != "week-one" and not name.startswith("lecture"):
            expect_as_check(reader, checked(name))
        for view in ["Warps", "Memory", "Multiprocessors", "Steps", "Tiles", "Mapping"]:
            reader.press(view)
            assert reader.find("#status").get_property("className") == "", (name, view, reader.find("#detail").text)
