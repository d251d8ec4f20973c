"""The page's search box and its address, in headless Chromium."""

import random
import shutil
from urllib.parse import quote

import pytest

from builder import RACE, case, mismatch, passes, section
from chromium import Page
from clvet_reports import case_index

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("quiet_console")]

BUILD_ERROR = {"kind": "build-error", "message": "the compiler wants i < size, and has no type"}
CASES = {
    "a": case("s/g/n=3,op=sum,pattern=limits", "fail", mismatch("keys[9] is 7, expected 5")),
    "b": case("s/g/n=3,op=or,pattern=random"),
    "c": case("s/g/n=30,op=sum,pattern=limits", "crash", RACE),
    "d": case("s/g/n=512,op=and,pattern=Few", "xfail"),
    "e": case("s/h/n=513,options=-DA=1%2C2 -DB", "skip", reason="needs doubles"),
    "f": case("t/whole/seed=9007199254740993,type=int", "fail", BUILD_ERROR),
}
FINDS = {
    "n=3": "ab",
    " N == 3 ": "ab",
    "n >= 512": "de",
    "n>512": "e",
    "n <= 30": "abc",
    "n \N{GREATER-THAN OR EQUAL TO} 2^9": "de",
    "n > 3 n<0x200": "c",
    "n = 3..30": "abc",
    "n = 3\N{EN DASH}30": "abc",
    "n != 3": "cde",
    "n != 3 or 30": "de",
    "n = 3 or 513": "abe",
    "n=3 or n=30": "abc",
    "n = 513 or op = sum": "ace",
    "n = 513 or crash": "ce",
    "op=sum,n=3": "a",
    "pattern = limits, n = 3": "a",
    "pattern=LIMITS and n=30": "c",
    "pattern = few; n > 1 && op = and": "d",
    "op = and or or": "bd",
    "n=3 fail": "a",
    "n=3, PASS": "b",
    "failed": "acf",
    "waived or skipped": "de",
    "not failed": "bde",
    "status != pass, status != skip": "acdf",
    "status:crash": "c",
    "suite = t": "f",
    "group = h": "e",
    "kind = mismatch": "ad",
    "no op": "ef",
    "no op or n=3": "abef",
    "seed > 9007199254740992": "f",
    'options = "-DA=1,2 -DB"': "e",
    "s/g/n=3": "ab",
    CASES["e"]["id"]: "e",
    "data-race": "c",
    "Scan.cl:21": "c",
    "keys[9] is 7, expected 5": "a",
    "build error": "f",
    "has no type": "f",
    '"needs doubles"': "e",
}


@pytest.fixture
def small(browser, write_page, monkeypatch):
    monkeypatch.setattr(case_index, "EVIDENCE_BUDGET", 0)
    return Page(browser, write_page(section(list(CASES.values()))))


def letters(ids):
    return "".join(letter for letter, record in CASES.items() if record["id"] in ids)


def test_what_a_search_finds(small):
    assert {query: letters(small.search(query)) for query in FINDS} == FINDS
    assert small.notice == ""


def test_a_search_that_is_not_understood_says_why(small):
    for query, why in {
        "size > 3": "No case has a parameter “size”. The names are: n, op, pattern,",
        "n > big": "> needs a number, not “big”",
        "n >=": "A condition is a name",
        "n => 3": "A condition is a name",
        "512 <= n": "“<=” is no condition",
        "3<n<40": "“3<n<40” is no condition",
        "n = 3, 30": "several values as n = 3 or 4",
        "n > 1,000": "without commas",
    }.items():
        assert letters(small.search(query)) == "abcdef"
        assert small.notice.startswith("The search was not understood"), query
        assert why in small.notice
    assert letters(small.search("i < size")) == "f"
    assert small.notice.startswith("The search was taken as plain text")


def test_a_search_that_finds_nothing_names_the_part_to_blame(small):
    for query, why in {
        "op = sum, n = 4": "“n = 4”",
        "scan.cl:2": "“scan.cl:2”",
        ".*": "“.*”",
        "n=30 pass": "no case matches them all",
    }.items():
        assert (small.search(query), small.matches) == ([], "No case matches")
        assert why in small.notice


def test_any_search_gets_cases_or_a_reason(small):
    rng = random.Random(1)
    pieces = [*' ,;|"\\=<>!:/%.-^', " ", " ", "..", "%2", "0x", "2^", "3", "n", "op", "s/g/"]
    pieces += [" or ", " and ", "not ", "no ", "status", "fail", "constructor", "__proto__"]
    queries = ["".join(rng.choices(pieces, k=rng.randint(1, 7))) for _ in range(3000)]
    script = """const box = document.querySelector("input");
        history.replaceState = () => {}; // Chromium would complain of so many.
        return arguments[0].filter((query) => {
          box.value = query;
          box.dispatchEvent(new Event("input"));
          return !document.querySelector("#case-list details, #notice:not(:empty)");
        });"""
    assert small.browser.execute_script(script, queries) == []


def test_filters_combine_and_clear(page):
    assert page.matches == "1-50 of 1,638"
    page.choose("status", "any failure")
    assert page.matches == "1-50 of 97"
    page.choose("run", "Test GPU")
    assert page.matches == "1-32 of 32"
    page["input"].send_keys("n=513 RANDOM")
    assert page.ids == [f"bitonic/edges/n=513,pattern=random,type={t}" for t in ("double", "float")]
    page.choose("suite", "scan")
    assert (page.matches, page.ids) == ("No case matches", [])
    page["#clear"].click()
    assert (page.matches, page.notice, page.address) == ("1-50 of 1,638", "", "")


def test_every_square_lists_just_the_cases_that_it_counts(browser, write_page):
    odd = ["a b", 'q"\\', "or", "N", "n", "1,2", "", "fail", "1..2"]
    ids = [f"odd/g/n={n},pattern={quote(it)}" for n in (1, 10, "max") for it in odd]
    ids += ["odd/g/n=1", "odd/g/pattern=or", "odd/h/n=1,group=g", "odd/h/n=1,pattern=N"]
    ids += [f"wide/g/n={n - 9}" for n in range(90)]
    ids += [f"tall/{it}" for n in range(30) for it in (f"g/n=1,pattern=p{n}", f"g{n}/n=1")]
    page = Page(browser, write_page(section(list(map(case, ids)))))
    squares = page.evaluate("""[...document.querySelectorAll(".heat button")].map((it) => {
      it.click();
      const ids = [...document.querySelectorAll("#case-list [data-field=id]")];
      return [parseInt(it.title.split(": ").at(-1)), ids.map((id) => id.textContent)];
    })""")
    assert [len(listed) for _, listed in squares] == [counted for counted, _ in squares]
    assert sorted(it for _, listed in squares for it in listed) == sorted(ids)


FIRST = [
    case("s/g/n=3,pattern=limits", "fail", RACE),
    case("s/g/n=129,pattern=limits"),
    case("s/g/n=129,pattern=random", "skip", reason="too slow"),
]
# Each goes before what was there: a device, a suite, causes, a reason, and many sizes.
MORE = [
    *section([case(f"a/g/n={n}", "fail") for n in range(3)], device="Another GPU"),
    *section(
        [
            *(case(f"s/g/n={n},pattern=ascending") for n in range(200)),
            *(case(f"s/h/n={n}", "fail", {**RACE, "line": 5}) for n in (1, 2)),
            *(case(f"s/i/n={n}", "skip", reason="too large") for n in (1, 2)),
            *FIRST,
        ]
    ),
]


@pytest.mark.parametrize(
    ("button", "gone"),
    [
        (".heat button.fail", "No case in this report matches “n = 3”."),
        (".cause .link", "The finding or selection in the address is not in this report"),
        ("#skips .link", "The finding or selection in the address is not in this report"),
    ],
)
def test_a_selection_means_the_same_in_a_later_report(browser, write_page, button, gone):
    path = write_page(section(FIRST))
    page = Page(browser, path)
    page[button].click()
    [chosen], label = page.ids, page["#selection"].text
    shutil.copy(write_page(MORE), path)
    browser.refresh()
    assert (page.ids, page["#selection"].text, page.notice) == ([chosen], label, "")
    shutil.copy(write_page(section(FIRST[1:2])), path)
    browser.refresh()
    assert page.notice.startswith(gone)
    assert not page["#selection"].is_displayed()


def test_no_address_breaks_the_list(browser, write_page):
    path = write_page(section(passes(2)))
    for address, notice in {
        "?status=fail#cases": "No case in this report has the status “fail”",
        "?status=PASS&page=99": "",
        "?run=0&suite=%3Cimg%20src=x%3E&page=-1": "the suite “<img src=x>”",
        "?only=constructor&page=x": "is not in this report",
        "?cell=1&cause=0&label=forged&__proto__=1&text#%": "",
        "?text=n%3E&status=%ff%00#driver-[": "was not understood",
    }.items():
        page = Page(browser, path, address=address)
        assert (page.matches, page["#selection"].is_displayed()) == ("1-2 of 2", False), address
        assert notice in page.notice if notice else not page.notice
        page["#clear"].click()
        assert page.search("n=1") == ["sort/edges/n=1"]


def test_filters_survive_a_reload_and_a_selection_can_be_removed_alone(browser, showcase_file):
    page = Page(browser, showcase_file, address="?signature=abc")
    page[".cause .link"].click()
    page["input"].send_keys("n=33")
    browser.refresh()
    assert (page.matches, page["input"].get_attribute("value")) == ("1-5 of 5", "n=33")
    page["#selection"].click()
    assert (page.matches, page.address) == ("1-50 of 90", "?signature=abc&text=n%3D33#cases")


def test_back_returns_to_the_filter_and_the_page_before(page):
    page["input"].send_keys("n=513")
    page["#next"].click()
    page[".totals .xfail"].click()
    assert page.matches == "1-5 of 5"
    page.browser.back()
    assert (page.matches, page["input"].get_attribute("value")) == ("51-90 of 90", "n=513")


def test_the_place_in_the_list_survives_a_visit_to_findings(page):
    page["#next"].click()
    page["#case-list details:nth-child(30) summary"].click()
    place = "document.querySelector('#case-list [open]').getBoundingClientRect().top"
    before = page.evaluate(place)
    for way_back in (page["nav [href='#cases']"].click, page.browser.back):
        page["nav [href='#findings']"].click()
        assert page.evaluate(place) > before + 1000
        way_back()
        page.wait_for(f"Math.abs({place} - {before}) < 2")
        assert page.matches == "51-100 of 1,638"
