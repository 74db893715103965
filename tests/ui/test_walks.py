"""The demoer's and the teacher's walks, in Chromium, on the shipped checkpoints."""

import json
import re

import pytest
from playwright.sync_api import expect

CHAT = """[14/03/2026, 10:30:01] Noor: Shall we meet at 10:30 by the station?
[14/03/2026, 10:30:20] Idris: Yes, the east entrance.
[14/03/2026, 10:52:11] Noor: You have kept me waiting again. I am sick of your excuses.
[14/03/2026, 10:53:40] Idris: I got the job! They just rang me!"""


class Tab:
    def __init__(self, page, name):
        self.page, self.panel = page, page.locator(f"#{name.lower()}-panel")
        page.get_by_role("tab", name=name).click()
        self.verdict = self.panel.locator(".stage[aria-busy=false] .verdict")

    def click(self, name):
        self.page.get_by_role("button", name=name).filter(visible=True).first.click()

    def box(self, name):
        return self.page.get_by_role("textbox", name=name, exact=True)

    def step(self, name):
        return self.panel.locator(f'[data-step="{name}"]')

    def enter(self, name, text):
        self.box(name).fill(text)
        self.box(name).press("Enter")

    def download(self, name, path):
        with self.page.expect_download() as download:
            self.click(name)
        download.value.save_as(path)
        return path

    def fits_the_screen(self):
        box = self.verdict.bounding_box()
        return self.page.evaluate("scrollY") == 0 and box["y"] + box["height"] < 768


@pytest.fixture
def app(page, serve, shipped):
    page.goto(serve(shipped))
    return page


def test_the_demoer_s_walk(app):
    tab = Tab(app, "Sentence")
    tab.click("No sentiment word")
    expect(tab.verdict).to_contain_text("positive")
    assert tab.box("Aspect").input_value() and tab.box("Opinion").input_value()
    expect(tab.step("label words").locator(".main-svg").first).to_contain_text("NEGATIVE")
    assert tab.fits_the_screen()

    tab.box("Sentence").fill("Something else")
    expect(tab.box("Target")).to_have_value("")
    for text, label in (
        ("We waited 95 minutes for our pizza.", "negative"),
        ("We only waited 5 minutes for our pizza.", "positive"),
        ("my new headphnes died after one day 😭", "negative"),
    ):
        tab.enter("Sentence", text)
        expect(tab.panel.locator(".reading")).to_contain_text(text[:8])
        expect(tab.verdict).to_contain_text(label)

    tab.enter("Sentence", "The room was spotless but the breakfast was stale.")
    expect(tab.panel.locator(".target")).to_have_text(
        [re.compile("room.*positive"), re.compile("breakfast.*negative")]
    )

    tab = Tab(app, "Dialogue")
    tab.box("Dialogue").fill(CHAT)
    expect(tab.box("Speaker of turn 4")).to_have_value("Idris")
    expect(tab.box("Text of turn 1")).to_have_value("Shall we meet at 10:30 by the station?")
    tab.enter("Speaker of turn 4", "Idris B")
    tab.click("Read emotions")
    expect(tab.verdict).to_contain_text("joy")
    expect(tab.panel.locator(".reading")).to_contain_text("Idris B")
    tab.panel.locator(".bubble", has_text="anger").click()
    expect(tab.verdict).to_contain_text("anger")
    for name in ("Topic", "Example", "The speaker wants", "The speaker feels", "Others feel"):
        assert tab.box(name).input_value()
    expect(tab.step("example")).to_contain_text(re.compile(r"similarity 0\.\d\d"))


def test_the_teacher_s_walk(app, tmp_path):
    tab = Tab(app, "Sentence")
    tab.click("Present")
    tab.click("No sentiment word")
    expect(tab.panel.locator(".stage[aria-busy=false] .target")).to_have_text("phone")
    for number, step in enumerate(("aspect", "opinion", "label words"), start=1):
        expect(tab.step(step).locator(".veil")).to_be_visible()
        tab.click(f"Reveal step {number}")
        tab.step(step).get_by_text("Prompt and raw answer").click()
        expect(tab.step(step).locator("pre").first).to_contain_text("fits right into my pocket")
    expect(tab.verdict).to_have_count(0)
    tab.click("Reveal the verdict")
    expect(tab.verdict).to_contain_text("positive")
    expect(tab.step("verdict")).to_contain_text("Direct answer")
    tab.click("Stop presenting")

    tab.enter("Opinion", "it is annoyingly small and hard to use")
    expect(tab.verdict).to_contain_text("negative")
    expect(tab.panel.locator(".before")).to_contain_text("positive")
    expect(tab.step("opinion").locator(".tag")).to_have_text("edited")

    saved = tab.download("Save trace", tmp_path / "trace.json")
    exported = tab.download("Export page", tmp_path / "trace.html")
    image = tab.download("Save the label-words chart", tmp_path / "chart.png")
    assert json.loads(saved.read_text("utf-8"))["label"] == "negative"
    assert image.read_bytes().startswith(b"\x89PNG")
    tab.click("Undo edits")
    expect(tab.verdict).to_contain_text("positive")
    with app.expect_file_chooser() as chooser:
        tab.click("Open trace")
    chooser.value.set_files(saved)
    expect(tab.box("Opinion")).to_have_value("it is annoyingly small and hard to use")

    tab = Tab(app, "Dialogue")
    for label in ("joy", "sadness"):
        tab.click("Same words, two contexts")
        expect(tab.verdict).to_contain_text(label)

    app.goto("about:blank")
    app.set_content(exported.read_text("utf-8"))
    expect(app.locator(".verdict")).to_contain_text("negative")
    expect(app.locator(".main-svg").first).to_contain_text("POSITIVE")


def test_markup_stays_text_and_bad_input_gets_a_message(page, serve, tiny_subtext):
    page.goto(serve(tiny_subtext))
    tab = Tab(page, "Sentence")
    tab.click("Read it")
    expect(page.get_by_role("alert")).to_have_text("The text is empty. Type a sentence.")
    markup = "<b>bold</b> ${1+1} {{x}} `a` **b** </textarea> <img src=x> =1+1"
    tab.box("Target").fill("<b>bold</b>")
    tab.enter("Sentence", f"I typed {markup}")
    expect(tab.verdict).to_be_visible()
    expect(tab.panel.locator(".reading")).to_contain_text(markup.removeprefix("<b>bold</b>"))
    tab.enter("Opinion", markup)
    expect(tab.step("opinion").locator(".tag")).to_be_visible()
    expect(tab.box("Opinion")).to_have_value(markup)

    tab = Tab(page, "Dialogue")
    tab.box("Dialogue").fill(json.dumps([{"speaker": "<i>Al</i>", "text": markup}]))
    tab.click("Read emotions")
    expect(tab.panel.locator(".said")).to_have_text(markup)
    expect(tab.panel.locator(".legendtext")).to_have_text("<i>Al</i>")
    assert page.locator(".stage img").count() == 0
