"""The HTML report where it is hard pressed: on a real library's profile, a merged one, a very large
one, and that of awkward.c."""
import json
import os
import re
import subprocess
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from browser import Browser
from selenium.webdriver.common.keys import Keys

HERE = Path(__file__).resolve().parent
VIEWS = "findings source functions tree loops objects reuse timeline compare run heap".split()
ENVIRONMENT = {"PATH": f"{os.environ['BIN']}:{os.environ['PATH']}", "MEMPROF_QUIET": "1",
               "MEMPROF_D1": "32K,8,64", "MEMPROF_L2": "off", "MEMPROF_LL": "8M,16,64"}
FUNCTIONS = 60000

scratch = TemporaryDirectory()
folder = Path(scratch.name)
browser = Browser()


def run(*command: str | Path) -> None:
    subprocess.run(command, cwd=folder, env=ENVIRONMENT, check=True)


def write_large_profile(path: Path) -> None:
    """Function N runs N instructions, on line N."""
    numbers = range(1, FUNCTIONS + 1)
    strings = ["", "large.c", "calls were not profiled",
               *(f"function_{number}" for number in numbers)]
    tables: dict[str, tuple[str, list[list[Any]]]] = {
        "notes": ("text count", [[2, 7]]),
        "functions": ("name file line", [[2 + n, 1, n] for n in numbers]),
        "places": ("function file line", [[n, 1, n] for n in numbers]),
        "lines": ("place self", [[n, [n]] for n in numbers]),
        "nodes": ("parent kind function entries self",
                  [[0, 0, 0, 1, []], *([1, 1, n, 1, [n]] for n in numbers)]),
    }
    path.mkdir()
    (path / "profile.json").write_text(json.dumps({
        "format": "memprof", "version": 1, "events": ["Ir", "Dr", "Dw"], "strings": strings,
        "tables": {name: {"columns": columns.split(), "rows": rows}
                   for name, (columns, rows) in tables.items()}}))


def setUpModule() -> None:
    unittest.addModuleCleanup(scratch.cleanup)
    unittest.addModuleCleanup(browser.driver.quit)
    run("memprof-c++", "-O1", "-g", HERE / "real.cpp", "-o", "parser")
    run("memprof", "run", "--analyses=all", "--out=real", "./parser")
    run("memprof", "run", "--analyses=all", "--out=longer", "./parser", "twice")
    run("memprof", "merge", "--quiet", "real", "longer", "-o", "merged")
    run("memprof-cc", "-g", "-pthread", HERE / "awkward.c", "-o", "program")
    run("memprof", "run", "--analyses=all", "--out=awkward", "./program")
    run("memprof", "run", "--out=sampled", "./program")
    run("memprof", "run", "--analyses=cache", "--out=plain", "./program")
    write_large_profile(folder / "large")
    for name in "real", "merged", "awkward", "sampled", "plain":
        run("memprof", "html", "--headers", name)
    run("memprof", "html", "--no-source", "large")


def show(fragment: str, name: str) -> None:
    browser.open(folder / name / "report.html", fragment)


def edge(selector: str, side: str) -> float:
    found = "document.querySelector(arguments[0]).getBoundingClientRect()"
    return float(browser.evaluate(f"{found}.{side}", selector))


def focused() -> str:
    return " ".join(browser.evaluate("document.activeElement.innerText").split())


class Report(unittest.TestCase):
    def tearDown(self) -> None:
        self.assertEqual(browser.errors(), [])

    def sees(self, selector: str, pattern: str) -> None:
        self.assertRegex(browser.text(selector), re.compile(pattern, re.MULTILINE))

    def test_every_view_is_whole_and_fits_a_narrow_window(self) -> None:
        self.addCleanup(browser.driver.set_window_size, 1400, 900)
        cut_off = ("[...document.querySelectorAll('#page, header, nav, main, .scroll')]"
                   ".filter(it => it.scrollWidth > it.clientWidth + 1).map(it => it.innerText)")
        for name, width in ("real", 700), ("merged", 940), ("sampled", 700):
            browser.driver.set_window_size(width, 900)
            show("", name)
            for view in VIEWS:
                with self.subTest(name=name, view=view):
                    browser.evaluate("location.hash = arguments[0]", view)
                    browser.settle()
                    self.assertNotRegex(browser.text("main"), r"NaN|\[object|Infinity|\de-\d+%")
                    self.assertEqual(browser.evaluate(cut_off), [])

    def test_a_function_leads_to_its_inlined_line_and_back(self) -> None:
        show("functions?filter=scan", "awkward")
        self.sees(".details tr.linked", r"^return record->key .*:20, inlined from visit 4,09\d ")
        browser.click(".details .button", "Source")
        self.sees(".details h2", ":20$")
        browser.click(".details tr.linked", "scan")
        self.sees(".details h2", "^scan$")

    def test_a_real_function_opens_on_a_line_with_costs(self) -> None:
        show("functions?cost=Ir&filter=scan_string", "real")
        browser.click(".details .button", "Source")
        self.assertNotIn("No costs", browser.text(".details"))
        self.sees(".details tr.linked", "scan_string")

    def test_source_keeps_its_numbers_and_badges_in_sight(self) -> None:
        show(f"source?file={HERE}/awkward.c&line=33", "awkward")
        badge = ".listing [aria-current=true] .badge"
        self.assertLessEqual(edge(badge, "right"), edge(".listing", "right"))
        browser.evaluate("document.querySelector('.listing').scrollLeft = 200")
        browser.settle()
        self.assertEqual(browser.evaluate("document.querySelector('.listing').scrollLeft"), 200)
        self.assertEqual(edge(".listing .line-cost", "right"), edge(".titles .line-cost", "right"))

    def test_source_can_be_searched(self) -> None:
        show(f"source?file={HERE}/awkward.c&line=1", "awkward")
        browser.press("/", "EARLIER")
        self.sees(".toolbar [role=status]", "^1 of 2$")
        browser.press(Keys.ENTER)
        self.sees(".listing [aria-current=true]", r" 35 chain\[i\] = earlier")

    def test_choices_survive_reloading_and_going_back(self) -> None:
        def state() -> list[str]:
            return [browser.evaluate("document.documentElement.dataset.theme"),
                    browser.evaluate("document.getElementById('metric').value"),
                    browser.evaluate("document.querySelector('main input').value"),
                    browser.text(".list th[aria-sort$=scending]"), browser.text(".details h2")]

        show("functions", "awkward")
        browser.click("#metric option", "Data writes")
        browser.click(".list th button", "Calls")
        browser.press("t", "/", "li")
        browser.click(".list tbody tr", "link_up")
        expected = ["dark", "Data writes", "li", "Calls", "link_up"]
        self.assertEqual(state(), expected)
        browser.press("5")
        browser.driver.refresh()
        browser.driver.back()
        browser.settle()
        self.assertEqual(state(), expected)
        browser.driver.refresh()
        self.assertEqual(state(), expected)

    def test_the_keyboard_leaves_the_menu_and_reaches_tables(self) -> None:
        show("functions", "awkward")
        browser.press("c", Keys.ESCAPE)
        self.assertRegex(focused(), "^scan ")
        browser.press("j", Keys.ENTER)
        self.sees("nav [aria-current=true]", "Source")

    def test_a_serial_loops_reason_has_links_and_a_row(self) -> None:
        show("loops?filter=link_up", "awkward")
        self.assertEqual(browser.texts(".details .facts a"), ["line 35", "line 34"])
        self.sees(".details tr.marked", r"\ARAW chain .*:35 → .*:34 loop .* 62\Z")
        browser.click(".details .facts a", "line 34")
        self.sees(".listing [aria-current=true]", "long earlier")

    def test_both_objects_of_a_line_show_all_their_sharing(self) -> None:
        for name in "first", "second":
            show(f"objects?filter={name}", "awkward")
            groups = browser.texts(".shared summary")
            self.assertEqual(len(groups), 4)
            self.assertRegex(groups[3], r"^[\d,]+ transfers of 1 line with false sharing")
            browser.click(".shared:not([open]) b")
            self.assertEqual(len(browser.texts(".shared table")), 4)

    def test_fields_are_shaded_by_their_accesses_too(self) -> None:
        show("objects?filter=records", "awkward")
        self.sees(".details h3", r"\AFields of (struct )?record,.*\nFields of (struct )?header,")
        heats = dict(browser.evaluate(
            "[...document.querySelector('.layout').children]"
            ".map(box => [box.innerText, Number(box.style.getPropertyValue('--heat'))])"))
        self.assertEqual((heats["hot"], heats["cold"]), (1, 0))
        self.assertGreater(heats["busy, idle"], 0.5)

    def test_curves_and_working_sets_have_places_and_counts(self) -> None:
        show("reuse?filter=scan", "awkward")
        # Four reads of each of 4,096 lines, of which the read of the header had fetched the first.
        self.sees(".list tbody tr", r"^loop awkward.c:26 scan 16,384 4,095 25.0% 4,095 25.0%$")
        show("timeline?filter=scan", "awkward")
        self.sees("main tbody tr", "^loop awkward.c:26 scan 1 256 KiB 256 KiB$")

    def test_a_merged_profile_has_its_working_sets(self) -> None:
        show("timeline", "merged")
        self.assertNotIn("was off", browser.text("main"))
        self.sees("main tbody tr", "^main ")

    def test_a_missing_section_names_its_analysis(self) -> None:
        for view, analysis in ("source", "causes"), ("tree", "workingset"), ("findings", "objects"):
            show(view, "plain")
            self.assertIn(analysis, browser.texts(".missing code"))

    def test_estimates_are_marked(self) -> None:
        for view in "findings", "source", "objects", "reuse":
            show(view, "sampled")
            self.sees("main .estimate", "estimated")
            show(view, "awkward")
            self.assertEqual(browser.texts(".estimate"), [])
        show("", "sampled")
        self.sees("#metric option", r"TLB misses \(estimated\)")

    def test_a_long_name_keeps_its_method(self) -> None:
        show("functions?filter=scan_string", "real")
        method = ".list tbody .name > :last-child"
        self.sees(method, r"^scan_string\(\)$")
        self.assertLessEqual(edge(method, "right"), edge(".list tbody td", "right"))

    def test_a_large_profile_gives_a_small_page_that_says_so(self) -> None:
        self.assertLess((folder / "large/report.html").stat().st_size, 10_000_000)
        total = f"{FUNCTIONS * (FUNCTIONS + 1) // 2:,}"
        show("functions", "large")
        self.sees(".list tbody tr:first-child", "^function_60000 1 60,000 ")
        browser.press("4")
        self.sees(".details tr", f"^Instructions {total} 100.0%")
        browser.click("header a", "left out")
        self.sees("main tr", r"^functions [\d,]+ 60,000$")
        self.sees("main tr", f"^Instructions {total} ")
        self.sees("main li", "^7 calls were not profiled$")


if __name__ == "__main__":
    unittest.main()
