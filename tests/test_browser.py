"""The workbench in real Chromium, against the real server."""

import json
import re
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright
from serving import serving

import sensownik

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    if not (
        path := next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    ):
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@contextmanager
def visiting(browser, home, locale="en"):
    """A page, on which no script may fail and nothing may be asked of another host."""
    faults = []
    with serving(home) as (_, url), browser.new_context(base_url=url, locale=locale) as context:
        context.set_default_timeout(60_000)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
        context.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        context.on("dialog", lambda dialog: dialog.accept())
        yield context.new_page()
    assert not faults


def read(page, text):
    page.goto("/")
    page.fill("textarea", text)
    page.keyboard.press("Control+Enter")
    page.wait_for_url("**/read/*")


def test_from_an_empty_home_to_a_changed_tag(browser, home, prepared, uses):
    truth = {"".join(text): sense for sense, *text in uses}
    unseen = "Dozorca wreszcie użył nowego zamku od piwnicy w nocy, ale książę nie wrócił."
    with visiting(browser, home) as page:
        read(page, unseen)
        word, address = page.locator("a.word", has_text="zamku"), page.url
        expect(word).to_have_attribute("title", "zamek-1")

        page.click("nav >> text=Corpora")
        expect(page.locator(".empty")).to_contain_text("no corpus yet")
        page.fill("#name", "moje teksty")
        page.set_input_files("#files", sorted((prepared / "texts").iterdir()))
        page.click("button.primary")
        expect(page.locator(".job.done")).to_contain_text("Files added: 240")

        page.click("text=Words to teach")
        page.click(".ranked >> text=zamek")
        page.fill("#clusters", "4")
        page.keyboard.press("Enter")
        expect(page.locator(".card")).to_have_count(4)
        expect(page.locator(".map circle")).to_have_count(240)
        expect(page.locator(".suggestion")).to_have_count(4)
        assert sensownik.Labels().select() == []

        page.keyboard.press("o")
        expect(page.locator("#card-1 .answer")).to_contain_text("outlier")
        page.keyboard.press("u")
        expect(page.locator("#card-1.open.current")).to_be_focused()
        first = page.inner_text("#card-1 .prose")
        page.keyboard.press("s")
        expect(page.locator("#card-1.skipped .prose")).not_to_have_text(first)
        expect(page.locator("#card-2")).to_be_focused()
        page.keyboard.press("ArrowUp")
        page.keyboard.press("x")
        expect(page.locator(".card")).to_have_count(5)
        for done in range(1, 6):
            if page.locator(".card.current.answered").count():  # the skipped one is not come back to
                page.click(".card.skipped h3")
            page.keyboard.press(truth[page.inner_text(".card.current .prose")][-1])
            expect(page.locator("#tally")).to_contain_text(f"{done} of 5")
        assert [
            each.name == truth[str(each.context).replace("[zamku]", "zamku")]
            for each in sensownik.Labels().select()
            if each.sense
        ] == [True] * 5

        page.keyboard.press("Shift+T")
        expect(page.locator("#changes")).to_contain_text("Uses compared: 240")
        page.keyboard.press("Shift+R")
        expect(page.locator(".card.current.open")).to_contain_text(re.compile("may be|doubtful so far"))
        suggested = page.inner_text(".card.current .suggestion b")
        page.keyboard.press("Enter")
        page.keyboard.type("nsus o1", delay=40)  # a name, begun while that label is on its way
        page.keyboard.press("Enter")
        expect(page.locator(".palette .option").last).to_contain_text("sus o1")
        assert sensownik.Labels().select()[-1].name == suggested
        page.keyboard.press("a")
        expect(page.locator(".card.answered")).to_have_count(7)
        assert sensownik.Labels().select()[-1].name == "sus o1"

        page.goto(address)
        expect(word).to_have_attribute("title", "zamek-2")
        word.click()
        expect(page.locator("#chosen")).to_contain_text("Your word model decided")
    assert sensownik.load()(unseen)[4].sense.name == "zamek-2"


def test_corrections_entries_and_two_tabs(browser, home, zamek):
    hostile = '<img src=x onerror="alert(1)"> <b>Mam</b> zamek w kurtce. </script>'
    with visiting(browser, home, "pl") as page:
        read(page, hostile)
        expect(page.locator("article")).to_have_text(hostile)
        page.click("a.word:text('zamek')")
        expect(page.locator(".tree")).to_contain_text("kurtka")
        other = page.context.new_page()
        other.goto(page.url)
        page.keyboard.press("2")
        expect(page.locator("a.word.yours")).to_have_attribute("title", "zamek-2")
        other.keyboard.press("1")
        expect(other.locator("#toast")).to_contain_text("dostał gdzie indziej etykietę zamek-2")
        assert [each.name for each in zamek.labels()] == ["zamek-2"]
        other.keyboard.press("1")
        expect(other.locator("a.word.yours")).to_have_attribute("title", "zamek-1")
        other.keyboard.press("u")
        expect(other.locator("a.word.yours")).to_have_attribute("title", "zamek-2")
        with page.expect_download() as download:
            page.click("text=Pobierz")
        tokens = [
            token
            for line in download.value.path().read_text("utf-8").splitlines()
            for token in json.loads(line)["tokens"]
        ]
        assert [(each["sense"], each["by"]) for each in tokens if each["text"] == "zamek"] == [
            ("zamek-2", "label")
        ]

        for tab in (page, other):
            tab.goto("/entry?lemma=zamek")
            expect(tab.locator(".chart")).to_contain_text("zamek-1")
        definition = ".definition textarea >> nth=0"
        page.fill(definition, "warownia")
        other.fill(definition, "twierdza")
        other.click(".example button >> nth=0")
        expect(other.locator(".picked")).to_have_count(1)
        expect(other.locator(definition)).to_have_value("twierdza")
        page.press(definition, "Control+Enter")
        expect(page.locator(".picked")).to_have_count(1)
        other.press(definition, "Control+Enter")
        expect(other.locator(".definition .trouble")).to_contain_text("„warownia”")
        other.press(definition, "Control+Enter")
        expect(other.locator("#toast")).to_have_text("Zapisano.")

        page.fill("#new-name", "hokej")
        page.keyboard.press("Enter")
        own = page.locator(".sense", has=page.locator("h2", has_text="hokej"))
        expect(page.locator(definition)).to_have_value("twierdza")
        own.locator("select").select_option("zamek-2")
        own.get_by_role("button", name="Scal").click()
        expect(page.locator("text=Obejmuje")).to_contain_text("hokej")
        with page.expect_download() as download:
            page.click("text=TEI Lex-0")
        assert re.search(
            "<def>twierdza</def>.*>hokej</note>", download.value.path().read_text("utf-8"), re.DOTALL
        )

        page.goto("/docs")
        page.click("summary:has-text('/api/tag/batch')")
        page.click("details[open] button")
        expect(page.locator("details[open] pre")).to_contain_text('"sense": "zamek-2"')
        page.click("[data-language]")
        expect(page.locator("nav")).to_contain_text("Corpora")
