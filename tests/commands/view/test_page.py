"""Drives the page in Chromium, and looks at what the screen shows."""

import io
import signal
import time

import numpy as np
import pytest
from PIL import Image
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait


class Page:
    def __init__(self, browser, address):
        self.browser = browser
        browser.get("about:blank")
        browser.get_log("browser")
        browser.get(address)
        self.wait_for_picture(None)

    def __getitem__(self, name):
        return self.browser.find_element("id", name)

    def wait(self, condition):
        return WebDriverWait(self.browser, 90, 0.05).until(lambda _: condition())

    def wait_for_picture(self, earlier):
        script = "const p = arguments[0]; return p.dataset.quality === 'full' && p.complete && p.src"
        self.wait(
            lambda: self.browser.execute_script(script, self["picture"])
            not in (False, earlier)
        )

    def after(self, action):
        """Does it, and waits until the pictures have stopped coming."""
        earlier = self["picture"].get_attribute("src")
        action()
        while earlier != self["picture"].get_attribute("src") or action:
            self.wait_for_picture(earlier)
            earlier, action = self["picture"].get_attribute("src"), None
            time.sleep(0.7)

    def choose(self, name, text):
        self.after(lambda: Select(self[name]).select_by_visible_text(text))

    def pixels(self):
        """Without the colour bar."""
        shot = Image.open(io.BytesIO(self["stage"].screenshot_as_png)).convert("RGB")
        return np.asarray(shot, int)[:, :-124]

    def colored(self):
        return np.ptp(self.pixels(), axis=2) > 70

    def block_on_floor(self):
        """The middle of the coloured particles, in m along the grey floor from 0 to 5."""
        pixels = self.pixels()
        # An axis is grey too, but far taller.
        heights = (abs(pixels - [195, 201, 209]).max(axis=2) < 8).sum(axis=0)
        is_floor = (heights > 20) & (heights < 100)
        first, last = np.flatnonzero(is_floor)[[0, -1]]
        return 5 * (np.nonzero(self.colored())[1].mean() - first) / (last - first)

    def cursor(self):
        script = "return document.querySelector('.plot')?.layout?.shapes[0]?.x0"
        return self.browser.execute_script(script)


def test_it_draws_the_particles_and_the_slider_moves_them(browser, with_runs, view):
    page = Page(browser, view("out/sliding"))
    assert page["status"].text == "done"
    assert page.block_on_floor() == pytest.approx(0.5, abs=0.05)
    page.after(lambda: page["time"].send_keys(Keys.RIGHT * 3))
    page.wait(lambda: page.cursor() == 3)
    assert page.block_on_floor() == pytest.approx(3.5, abs=0.05)
    assert page["clock"].text == "t = 3 s, frame 4 of 5"
    assert page["remark"].get_attribute("textContent") == ""

    page.choose("color", "heat")
    rows = np.nonzero(page.colored())[0]
    lightness = page.pixels().sum(axis=2)
    top, bottom = (
        lightness[row][page.colored()[row]].mean()
        for row in (rows.min() + 9, rows.max() - 9)
    )
    assert top > bottom + 150
    assert float(page["high"].get_attribute("placeholder")) == pytest.approx(0.95)

    page["play"].click()
    page.wait(lambda: page.cursor() == 4 and page["play"].text == "Play")
    assert browser.get_log("browser") == []


def test_in_3d_it_shows_the_water_in_its_tank_and_clips_and_turns(
    browser, with_runs, view
):
    page = Page(browser, view("out/tank"))
    page.choose("color", "pressure")
    whole = page.colored()
    # The near walls would hide nearly all of it.
    assert whole.mean() > 0.05
    page.choose("clip", "across z")
    page.after(lambda: page["place"].send_keys(Keys.HOME))
    assert not page.colored().any()
    page.after(page["flip"].click)
    assert (page.colored() != whole).mean() < 0.01
    page.after(
        ActionChains(browser).drag_and_drop_by_offset(page["stage"], -150, 0).perform
    )
    assert (page.colored() != whole).mean() > 0.02
    page.after(page["reset"].click)
    assert (page.colored() != whole).mean() < 0.01
    assert browser.get_log("browser") == []


def test_a_live_run_brings_new_frames_unasked_and_its_death_is_told(
    browser, project, view
):
    settings = ("--set=duration=1e4", "--set=step=1e-4")
    with project.start("run", "sliding.yaml", "--quiet", *settings) as run:
        try:
            while (
                run.poll() is None and not (project / "out/sliding/floor.pvd").exists()
            ):
                time.sleep(0.05)
            page = Page(browser, view("out/sliding"))
            assert page["status"].text == "running"
            assert page["progress"].is_displayed()
            assert "of 10000 s" in page["facts"].text
            seen, caption = page.pixels(), page["picture"].get_attribute("alt")
            page.wait(lambda: page["picture"].get_attribute("alt") != caption)
            assert (page.pixels() != seen).any()
            shown = float(caption.split()[-2])
            page.wait(lambda: (page.cursor() or 0) > shown)
        finally:
            run.send_signal(signal.SIGKILL)
    page.wait(lambda: page["status"].text == "killed before its end")


def test_a_scene_shows_before_it_runs_with_its_warnings_and_follows_edits(
    browser, project, view
):
    scene = project / "sliding.yaml"
    text = scene.read_text().replace("heat: y", "heat: y, unused: 1")
    scene.write_text(text)
    page = Page(browser, view("sliding.yaml", "--set", "dp=0.05"))
    assert page["status"].text == "not run yet"
    assert "'unused'" in page["messages"].text
    assert "400" in page["summary"].text
    assert page.block_on_floor() == pytest.approx(0.5, abs=0.05)
    scene.write_text(text.replace("kind: points", "kind: pints"))
    page.wait(lambda: "sliding.yaml:8:" in page["messages"].text)
    page.after(
        lambda: scene.write_text(
            text.replace("[0, 0], max: [1, 1]", "[2, 0], max: [3, 1]")
        )
    )
    assert page.block_on_floor() == pytest.approx(2.5, abs=0.05)
    assert not (project / "out").exists()


def test_a_scene_that_writes_no_frames_shows_too(browser, project, view):
    scene = project / "sliding.yaml"
    scene.write_text(scene.read_text().replace("  - vtk: {every: interval}\n", ""))
    page = Page(browser, view("sliding.yaml"))
    assert page.block_on_floor() == pytest.approx(0.5, abs=0.05)
    assert "add the stage 'vtk'" in page["summary"].text


def test_another_run_into_the_folder_takes_the_place_of_the_first(
    browser, with_runs, view
):
    page = Page(browser, view("out/sliding"))
    with_runs.expect(0, "run", "sliding.yaml", "--set=duration=12", "--set=step=1e-4")
    page.wait(
        lambda: page["clock"].text.endswith("of 13") and page["status"].text == "done"
    )
    script = "return document.querySelector('.plot')?.layout?.xaxis.range"
    page.wait(lambda: browser.execute_script(script) == pytest.approx([0, 12], abs=0.1))


def test_names_stay_text(browser, project, view):
    name = project.run_with_odd_names()
    page = Page(browser, view(name))
    assert page["name"].text == name
    assert name in page["layers"].text
    page.wait(lambda: f"{name}.csv" in page["tables"].text)
    browser.find_element("tag name", "summary").click()
    page.wait(lambda: page["tables"].text.count("<b>bold</b>") >= 1)
    assert len(browser.find_elements("css selector", "img, b")) == 1
    assert browser.title == f"{name} · Sphagnum"


def test_a_half_written_run_shows_what_is_whole(browser, with_runs, view):
    for name, size in (("block/block_000004.vtp", 3000), ("totals.csv", -20)):
        file = with_runs / "out/sliding" / name
        file.write_bytes(file.read_bytes()[:size])
    page = Page(browser, view("out/sliding"))
    assert page.block_on_floor() == pytest.approx(0.5, abs=0.05)
    page.wait(lambda: "its last row is cut short" in page["tables"].text)
    page["time"].send_keys(Keys.END)
    page.wait(lambda: "block_000004.vtp" in page["trouble"].text)
    assert "cut short" in page["trouble"].text
