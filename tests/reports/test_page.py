"""The HTML report in headless Chromium, on made-up results."""

import pytest
from selenium.webdriver import Keys

from builder import case, everywhere, mismatch, passes, section, showcase
from chromium import Page
from clvet_reports import case_index

pytestmark = pytest.mark.usefixtures("quiet_console")


def test_the_verdict_comes_first_and_every_section_follows(page):
    assert page.texts("body > :first-child h1") == ["Not qualified 2 causes"]
    titles = "Overview,Findings,Size and pattern,Skips,Benchmarks,Mutation,Drivers,Cases"
    assert page.texts("h2") == page.texts("nav a") == titles.split(",")
    assert page.words(".grid button")[:4] == [
        "32 failed of 180",
        "175 passed 5 waived",
        "180 passed",
        "90 passed 90 skipped",
    ]
    assert page.texts("#skips td")[:2] == ["needs cl_khr_fp64", "Test CPU"]
    assert len(page.texts("#benchmarks circle")) == 16


def test_an_incomplete_run_does_not_look_qualified(browser, write_page):
    whole = Page(browser, write_page(section(passes(2))))
    assert whole["h1"].text == "Qualified"
    green = whole["h1"].value_of_css_property("color")
    page = Page(browser, write_page(section(passes(2), shard=(1, 2))))
    assert page["h1"].text == "Incomplete"
    assert page["h1"].value_of_css_property("color") != green
    assert page[".gaps"].text == "Test GPU: shard 2 of 2 is missing"
    assert page[".grid .tag"].text == "incomplete: 2 missing"
    assert page.words(".grid .unreached") == ["2 passed so far"]


def test_a_dozen_suites_fit_the_grid(browser, write_page):
    page = Page(browser, write_page(section([case(f"suite-{n}/a") for n in range(12)])))
    assert page[".grid"].rect["width"] < page["#overview"].rect["width"]


def test_the_lines_of_a_race_stand_side_by_side(page):
    left, right = page[".places figure"], page[".places figure + figure"]
    assert "tmp[lid] += tmp[lid - step];" in left.text
    assert "tmp[lid] = in[gid];" in right.text
    assert left.rect["y"] == right.rect["y"]
    assert left.rect["x"] + left.rect["width"] < right.rect["x"]


def test_the_heat_map_turns_red_past_512(page):
    assert page[".heat .only"].text == "only when n > 512 pattern != constant"
    red = page.evaluate(
        """[...document.querySelector(".heat tbody tr").querySelectorAll(".fail")]
           .map((it) => it.closest("table").rows[0].cells[it.parentNode.cellIndex].textContent)"""
    )
    assert red == ["513", "1000", "1024", "4096"]


def test_mutation_shows_scores_and_the_unexplained_survivor_first(page):
    assert page.texts("#mutation > div td.number") == ["85.0%", "94.4%", "17", "3", "1", "1"]
    assert page.texts("#mutation details tbody th") == ["barrier", "comparison"]
    assert page.texts(".mutant .tag") == ["unexplained", "equivalent", "equivalent"]
    assert page[".mutant del"].text == "if (i < n)"
    assert page[".mutant ins"].text == "if (i <= n)"
    assert page[".mutant ins mark"].text == "="


@pytest.mark.parametrize(
    ("button", "matches"),
    [
        (".totals .xfail", "1-5 of 5"),
        (".grid button", "1-50 of 180"),
        (".cause .link", "1-50 of 65"),
        (".heat button.fail", "1-2 of 2"),
        ("#skips .link", "1-50 of 270"),
    ],
)
def test_a_figure_leads_to_its_cases(page, button, matches):
    page[button].click()
    assert page.matches == matches
    assert 0 <= page.evaluate("document.activeElement.getBoundingClientRect().top") < 400


def test_a_device_leads_to_its_driver(page):
    page[".grid a"].click()
    assert "cl_khr_subgroups" in page["#drivers [open]"].text
    page.browser.refresh()
    assert page.texts("#drivers [open] h3") == ["Test GPU"]


def test_copying_a_command(page):
    copied = page.copy("[data-copy]")
    assert copied == "clvet run --case 'scan/edges/n=33,pattern=ascending,type=float'"


def test_from_a_square_to_its_command_by_keyboard(page):
    stops = 0
    while not page.evaluate("document.activeElement.matches('.heat button')"):
        page.press(Keys.TAB)
        stops += 1
        assert stops < 40
    assert page.browser.switch_to.active_element.value_of_css_property("outline-style") == "solid"
    page.press(Keys.DOWN, Keys.DOWN, Keys.RIGHT, Keys.ENTER)
    assert page["input"].get_attribute("value") == "n = 1000, pattern = descending"
    page.press(*[Keys.TAB] * 8, Keys.ENTER)
    assert page["#case-list [open] .command code"].text == (
        "clvet run --case 'bitonic/edges/n=1000,pattern=descending,type=double'"
    )


def test_a_grid_is_one_stop_for_tab(page):
    page[".heat button.fail"].send_keys(Keys.LEFT, Keys.TAB)
    assert page.browser.switch_to.active_element.text.startswith("scan on Simulator")


def test_searching_and_paging_by_keyboard(page):
    page.press("/", "scan/edges race")
    assert page.matches == "1-50 of 65"
    page["#next"].send_keys(Keys.ENTER, Keys.ENTER)
    assert page.matches == "51-65 of 65"
    page["#previous"].send_keys(Keys.SPACE, Keys.SPACE)
    assert page.matches == "1-50 of 65"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_both_schemes_are_legible_and_can_be_switched(browser, showcase_file, scheme):
    page = Page(browser, showcase_file, scheme)
    assert page.is_dark == (scheme == "dark")
    assert page.faint_texts == []
    page["#theme"].send_keys(Keys.ENTER)
    assert page.is_dark != (scheme == "dark")
    page.evaluate("document.querySelector('h2').style.color = 'var(--edge)'")
    assert len(page.faint_texts) == 1


def test_long_names_do_not_widen_a_narrow_page(browser, write_page):
    page = Page(browser, write_page(showcase() + everywhere("long" * 40)), width=390)
    page.evaluate("[...document.querySelectorAll('.cause .link')].at(-1).click()")
    page.open_everything()
    assert not page.scrolls_sideways
    page.evaluate("document.body.style.minWidth = '400px'")
    assert page.scrolls_sideways


def test_hostile_text_stays_text_in_the_list(browser, write_page):
    text = "</script><!--<script>\"'><img src=x onerror=\"document.title='x'\">$&"
    page = Page(browser, write_page(everywhere(text)))
    page[".cause .link"].click()
    assert text in page["#selection"].text
    page[".heat button.fail"].send_keys(Keys.ENTER)
    for field, shown in (("headline", f"{text}; not fully checked: {text}"), ("rerun", text)):
        assert page.texts(f"#case-list [data-field={field}]") == [shown]
    page.search('"<img src=y>"')
    assert "<img src=y>" in page.notice
    assert page.texts("img") == []
    assert browser.title == "Not qualified \N{MIDDLE DOT} clvet"


def test_past_the_budget_a_case_keeps_its_message_and_command(browser, write_page, monkeypatch):
    monkeypatch.setattr(case_index, "EVIDENCE_BUDGET", 1)
    failures = [case(f"a/b/n={n}", "fail", mismatch("wrong", detail=f"dump {n}")) for n in (1, 2)]
    page = Page(browser, write_page(section(failures)))
    first, second = page.texts("#case-list details")
    assert "dump 1" in first
    assert all(part in second for part in ("left out", "wrong", "--case 'a/b/n=2'"))


def test_100_000_cases(browser, write_page):
    cases = [case(f"sort/edges/n={n}", "fail" if n > 99_000 else "pass") for n in range(100_000)]
    page = Page(browser, write_page(section(cases)))
    assert page.matches == "1-50 of 100,000"
    assert page.ids[0] == "sort/edges/n=99001"
    assert page.evaluate("document.querySelectorAll('*').length") < 2000
    assert page[".heat .only"].text == "only when n > 99000"
    page.press("/", "n=54321")
    assert page.ids == ["sort/edges/n=54321"]


def test_a_square_says_where_it_is(browser, write_page):
    ids = ["a/b/n=1,pattern=random", "a/powers/n=2", "a/whole"]
    page = Page(browser, write_page(section([case(name, "fail") for name in ids])))
    assert page.evaluate("[...document.querySelectorAll('.heat button')].map(it => it.title)") == [
        "n = 1, pattern = random: 1 fail",
        "n = 2, group = powers: 1 fail",
        "no n, group = whole: 1 fail",
    ]
    assert page[".heat button"].accessible_name == "n = 1, pattern = random: 1 fail"


def test_a_device_that_was_never_reached_leaves_the_bar_open(browser, write_page):
    page = Page(browser, write_page(section(passes(2), sections=2)))
    assert page.words(".totals > *") == ["2 pass", "an unknown number without a result"]
    assert page[".bar .unreached"].rect["width"] > 100


def test_programs_that_shrink_alike_share_a_card_and_come_first(browser, write_page):
    def program(number, cause, **fields):
        triage = {"suspect": "driver", "suspect_reason": "it passes elsewhere", "cause": cause}
        return case(f"made/random/program={number}", "fail", **triage, **fields)

    evidence = [{"ran": "Oclgrind", "status": "pass"}]
    cases = [
        program(1, "if(barrier)", shrunk_kernel="a longer kernel", reproducer="out/1"),
        program(2, "if(barrier)", shrunk_kernel="a kernel", reproducer="out/1", evidence=evidence),
        *(program(number, "mismatch in made/random, not shrunk") for number in (3, 4, 5)),
    ]
    page = Page(browser, write_page(section(cases)))
    assert page.texts(".cause h3") == [
        "Driver fault in programs that shrink to: if(barrier)",
        "Driver fault in programs of made/random that were not shrunk",
    ]
    assert page["h1"].text.endswith(" 1 suspected driver bug and 3 unshrunk programs")
    assert page.words(".reproducer") == ["out/1 was not found when this page was made."]
    assert page.texts(".cause .aside") == ["2 cases", "3 cases"]
    assert page.texts(".kernel") == ["a kernel"]
    assert page.words(".triage")[0].endswith("the driver: it passes elsewhere. pass Oclgrind")
    assert ["clvet repro" in advice for advice in page.texts(".advice")] == [False, True]
    assert page.texts(".heat") == []


def test_nothing_is_cut_off_on_a_phone(browser, showcase_file):
    page = Page(browser, showcase_file, width=390)
    page.open_everything()
    page.evaluate("document.querySelector('.log').append('expected 1 (0x1), got 2 '.repeat(9))")
    page.evaluate("document.querySelector('.heat .scroll').scrollLeft = 999")
    assert page.evaluate("document.querySelector('.heat .scroll').scrollLeft") > 100
    hidden = """[...document.querySelectorAll("nav a, .grid button, .heat tbody th, .log, .rows")]
        .filter((it) => {
          const { left, right } = it.getBoundingClientRect();
          return left < 0 || right > 390 || (it.matches(".log") && it.scrollWidth > it.clientWidth);
        }).map((it) => it.textContent.slice(0, 80))"""
    assert page.evaluate(hidden) == []


def test_a_wide_heat_map_opens_at_its_first_failure(browser, showcase_file):
    assert 100 < Page(browser, showcase_file, width=390)[".heat button.fail"].rect["x"] < 350


def test_the_focused_square_is_never_under_the_labels_or_the_bar(browser, showcase_file):
    page = Page(browser, showcase_file, width=390)
    page.evaluate("""window.covered = [], document.addEventListener("keyup", () => {
      const { left, right, top } = document.activeElement.getBoundingClientRect();
      const shown = [left + 1, right - 1].map((x) => document.elementFromPoint(x, top + 1));
      if (shown.some((it) => it !== document.activeElement)) covered.push(left);
    })""")
    page[".heat tbody tr:last-child button.fail"].send_keys(Keys.RIGHT * 3)
    page.evaluate("scrollBy(0, document.activeElement.getBoundingClientRect().top - 100)")
    page.press(Keys.LEFT * 17, Keys.UP * 4)
    assert page.evaluate("document.activeElement.title").startswith("n = 1, pattern = ascending")
    assert page.evaluate("covered") == []


@pytest.mark.parametrize("status", ["xfail", "error", "skip", "fail"])
def test_a_square_in_which_some_pass_looks_like_neither_kind(browser, write_page, status):
    statuses = {1: ("pass", "pass"), 2: (status, "pass"), 3: (status, status)}
    cases = [
        case(f"a/b/n={n},pattern=p,type={i}", it)
        for n, both in statuses.items()
        for i, it in enumerate(both)
    ]
    page = Page(browser, write_page(section(cases)))
    looks = "[...document.querySelectorAll('{}')].map((it) => getComputedStyle(it).background)"
    squares = page.evaluate(looks.format(".heat button"))
    assert len(set(squares)) == 3
    assert set(squares) <= set(page.evaluate(looks.format(".legend i")))
    assert ("gradient" in page.evaluate(looks.format(".grid button"))[0]) == (status == "xfail")
