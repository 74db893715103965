"""The researcher's walk, in Chromium, on tiny checkpoints. The Python API says what to expect."""

import csv
import threading

from playwright.sync_api import expect

from core import Subtext
from core.evaluation import chunks, shipping

# Each text has all three labels, so any model makes errors and gets some right.
REVIEWS = """id,text,target,label,shop
a1,The soup came cold.,soup,negative,north
a2,The soup came cold.,soup,neutral,north
a3,The soup came cold.,soup,positive,north
a4,The <b>tea</b> cost ${2+2}.,tea,negative,south
a5,The <b>tea</b> cost ${2+2}.,tea,neutral,south
a6,The <b>tea</b> cost ${2+2}.,tea,positive,south
a7,The bread was stale.,butter,negative,south
"""
CHATS = """dialogue_id,speaker,text,label
d1,Ana,We won the match!,joy
d1,Ben,I missed it.,sadness
d2,Ana,We won the match!,anger
d2,Ben,I missed it.,fear
"""


def pause_after_three_rows(monkeypatch):
    """Holds the run until the event is set, so that its progress can be read."""
    may_go_on, read_chunk = threading.Event(), chunks.read_chunk

    def read_when_allowed(subtext, rows, settings):
        if rows[0].number > 3:
            may_go_on.wait(240)
        return read_chunk(subtext, rows, settings)

    monkeypatch.setattr(chunks, "row_weight", lambda _: 32)
    monkeypatch.setattr(chunks, "read_chunk", read_when_allowed)
    return may_go_on


def test_the_researcher_s_walk(page, serve, tiny_checkpoints, tmp_path, monkeypatch):
    monkeypatch.setenv("SUBTEXT_RUNS", str(tmp_path / "runs"))
    monkeypatch.setattr(shipping, "SHIPPED", tmp_path / "shipped")
    folders = dict(tiny_checkpoints)
    embedder = str(folders.pop("embedder"))
    subtext = Subtext(folders.values(), embedder=embedder)
    may_go_on = pause_after_three_rows(monkeypatch)
    panel = page.locator("#errors-panel")
    rows = panel.locator(".rows li")

    def click(name):
        page.get_by_role("button", name=name, exact=True).click()

    def upload(name, content):
        (tmp_path / name).write_text(content)
        with page.expect_file_chooser() as chooser:
            click("Run your own file")
        chooser.value.set_files(tmp_path / name)
        expect(panel.locator(".upload h3")).to_have_text(name)
        return tmp_path / name

    def back_to_errors():
        page.get_by_role("tab", name="Errors").click()
        expect(panel).to_be_visible()

    # 1. Their own file, with progress and time left.
    page.goto(serve(subtext))
    back_to_errors()
    expect(panel).to_contain_text("There are no runs yet")
    reviews = upload("reviews.csv", REVIEWS)
    click("Run")
    expect(panel.locator(".upload")).to_contain_text("Read 3 of 7 rows, about")
    click("Cancel")
    expect(panel.locator(".upload")).to_contain_text("stopping")
    may_go_on.set()
    expect(panel.locator(".upload")).to_contain_text("Read 6 of 7 rows, then stopped.")
    click("Resume")
    expect(panel.locator(".upload")).to_contain_text("Finished.")
    rerun = subtext.batch(reviews, tmp_path / "rerun.jsonl")
    errors = rerun.filter(correct=False).sort("confidence")

    # 2. Every row is accounted for, with its id and columns.
    expect(rows.locator(".origin")).to_have_text(
        [f"row {row.row} · id {row.id} · shop: {row.shop}" for row in errors.frame.itertuples()]
    )
    panel.get_by_text("1 row could not be read").click()
    expect(panel.locator(".bad li")).to_contain_text('Row 7, id a7 The target "butter"')

    # 3. Scores and the confusion matrix, by slice.
    expect(panel.locator(".scores tbody tr").first).to_contain_text("6 sentences 33.3")
    panel.get_by_role("button", name="shop: south").press("Enter")
    south = rerun.filter(shop="south")
    expect(panel.locator(".scores tbody tr").first).to_contain_text("3 sentences 33.3")
    counts = south.confusion().to_numpy().ravel()
    expect(panel.locator(".confusion button")).to_have_text(list(map(str, counts)))

    # 4. A confident error opens without retyping.
    error = next(south.filter(correct=False).frame.itertuples())
    click(f"Gold {error.gold}, read as {error.label}: 1")
    expect(rows.locator(".said")).to_have_text(["The <b>tea</b> cost ${2+2}."])
    expect(rows).to_contain_text(f"Blame: {error.blame}.")
    click(f"Open trace of row {error.row}")
    expect(page.get_by_role("textbox", name="Sentence", exact=True)).to_have_value(error.text)
    opinion = page.get_by_role("textbox", name="Opinion", exact=True)
    expect(opinion).to_have_value(error.opinion)

    # 5. Its step is corrected, and the verdict is made again.
    opinion.fill("far too dear")
    opinion.press("Enter")
    (mended,) = subtext.sentence(error.text, "tea", aspect=error.aspect, opinion="far too dear")
    verdicts = page.locator("#sentence-panel .stage[aria-busy=false] .verdicts")
    expect(verdicts.locator(".before")).to_contain_text(error.label)
    expect(verdicts.locator(".verdict")).to_contain_text(mended.label)

    # 7. The export is the rerun's, byte for byte, and a note outlasts the page.
    back_to_errors()
    rows.get_by_text("Tag or note").click()
    rows.get_by_label("Tags").fill("price")
    click("Save")
    expect(rows.locator("summary")).to_have_text("price")
    page.reload()
    back_to_errors()
    expect(rows.locator(".label")).to_have_text(["price"])
    errors.annotate(error.Index, tags=["price"])
    for suffix in ("jsonl", "csv"):
        with page.expect_download() as download:
            click(f"Export {suffix.upper()}")
        exported = download.value.path().read_bytes()
        assert exported == errors.export(tmp_path / f"errors.{suffix}").read_bytes()
    first = next(csv.DictReader(exported.decode("utf-8-sig").splitlines(keepends=True)))
    assert (first["seed"], first["prompt"]) == ("0", errors.trace(first["key"]).prompt)

    # 6. Each step of a dialogue is switched off in turn, and compared with the whole.
    upload("chats.csv", CHATS)
    click("Run")
    picked = panel.locator("[data-key=run] option:checked")
    expect(picked).to_contain_text("chats-")
    for step in ("history", "topic", "retrieval", "commonsense"):
        switch = panel.get_by_role("switch", name=f"Use the {step}")
        switch.click()
        expect(switch).not_to_be_checked()
        click("Run")
        expect(picked).to_contain_text(f"2 rows, no {step}")
        expect(panel.locator(".comparison")).to_contain_text("Accuracy on 4 shared verdicts")
        switch.click()
        expect(switch).to_be_checked()
    panel.get_by_role("button", name="turn 2").first.click()
    expect(page.locator("#dialogue-panel .reading")).to_have_text("2. Ben I missed it.")
    expect(page.get_by_role("tab", name="Dialogue")).to_be_focused()
