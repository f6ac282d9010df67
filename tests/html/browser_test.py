"""The HTML report of sample.c, as a reader meets it in Chromium.

`cells` is 4,096 lines of 64 bytes, eight times D1, so every sweep of it misses on every cell.
`fill` sweeps it once, and `sum` three times, or five in the earlier run.
"""
import os
import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory

from browser import Browser
from selenium.webdriver.common.keys import Keys

HERE = Path(__file__).resolve().parent
MARKUP = "</script><img src=x>"
VIEWS = "findings source functions tree loops objects reuse timeline compare run".split()
ENVIRONMENT = {"PATH": f"{os.environ['BIN']}:{os.environ['PATH']}", "MEMPROF_QUIET": "1",
               "MEMPROF_D1": "32K,8,64", "MEMPROF_L2": "off", "MEMPROF_LL": "8M,16,64"}
SOURCE = 'a "<b>&#.c'

scratch = TemporaryDirectory()
folder = Path(scratch.name)
browser = Browser()


def run(*command: str | Path) -> None:
    subprocess.run(command, cwd=folder, env=ENVIRONMENT, check=True)


def profile(name: str, analyses: str, *flags: str) -> None:
    run("memprof-cc", *flags, SOURCE, "-o", "sample")
    run("memprof", "run", "--analyses", analyses, "--out", name, "./sample", MARKUP)


def setUpModule() -> None:
    unittest.addModuleCleanup(scratch.cleanup)
    unittest.addModuleCleanup(browser.driver.quit)
    shutil.copy(HERE / "sample.c", folder / SOURCE)
    profile("earlier", "all", "-g", "-DPASSES=5")
    profile("full", "all", "-g", "-DPASSES=3")
    profile("bare", "calls", "-DPASSES=3")
    written_by_hand = HERE.parent / "lit/command/Inputs/sample.py"
    run(sys.executable, written_by_hand, "finding", f"name={MARKUP}")
    run(sys.executable, written_by_hand, "rank", "ranks=3")
    (folder / "util.h").touch()
    run("memprof", "merge", "--quiet", "rank.0", "rank.1", "rank.2", "-o", "merged")
    run("memprof", "html", "full", "--before", "earlier")
    run("memprof-cc", "-g", HERE / "heap.c", "-o", "blocks")
    run("memprof", "run", "--analyses", "heap", "--out", "heap", "./blocks")
    for name in "bare", "finding", "merged", "heap":
        run("memprof", "html", name)


def show(fragment: str, name: str = "full") -> None:
    browser.open(folder / name / "report.html", fragment)


class Report(unittest.TestCase):
    def tearDown(self) -> None:
        self.assertEqual(browser.errors(), [])

    def sees(self, selector: str, pattern: str) -> None:
        self.assertRegex(browser.text(selector), re.compile(pattern, re.MULTILINE))

    def is_at(self, title: str) -> None:
        self.assertEqual(browser.text("nav [aria-current=true]"), title)

    def test_every_view_is_whole_and_offline(self) -> None:
        for name in "full", "bare", "finding", "merged":
            show("", name)
            for number, view in enumerate(VIEWS, 1):
                with self.subTest(name=name, view=view):
                    browser.press(str(number % 10))
                    self.assertEqual(browser.texts(f"main[data-view={view}] img"), [])
                    self.sees(f"main[data-view={view}]", r"\w")
                    self.assertNotRegex(browser.text("main"), r"undefined|NaN|\[object|Infinity")
            self.assertEqual(browser.evaluate("performance.getEntriesByType('resource')"), [])

    def test_names_and_source_stay_text(self) -> None:
        show("source")
        self.assertIn(MARKUP, browser.text("header code"))
        self.assertIn(SOURCE, browser.text("main select"))
        comment = (HERE / "sample.c").read_text().splitlines()[1].strip()
        self.assertIn(comment, browser.texts(".listing code"))
        show("objects")
        self.assertIn(f"pool{MARKUP}\ufffd", browser.texts(".list td"))
        show("functions", "finding")
        self.assertEqual(browser.text(".details h2"), MARKUP)
        self.assertEqual(browser.evaluate("document.images.length"), 0)

    def test_a_finding_leads_to_its_line_and_back(self) -> None:
        show("", "finding")
        self.sees(".finding", "Loops in the wrong order 89% of D1 misses .* swap the loops")
        browser.click(".finding .button", "Source")
        self.sees(".listing [aria-current=true]", r"^900 10,000 6 total \+= square")
        browser.click(".listing .badge", "wrong order")
        self.is_at("Findings")

    def test_source_steps_from_the_costliest_line_down(self) -> None:
        show("source")
        self.sees(".listing [aria-current=true]", r"^12,288 12,288 25 total \+= cells")
        browser.press("n")
        self.sees(".listing [aria-current=true]", r"^4,096 4,096 19 cells\[i\].hot = i")
        self.sees(".details", "cells D1 4,096 0 0 12.5%")

    def test_the_chosen_cost_orders_every_view(self) -> None:
        show("functions")
        self.sees(".list tbody tr:first-child", "^sum 3 12,288 ")
        browser.click("#metric option", "Data writes")
        self.sees(".list tbody tr:first-child", "^fill 1 4,096 ")
        browser.click(".details h2")
        browser.press("/", "LINK")
        self.sees(".list tbody", r"\Alink_up 1 62 [\d.]+% 62\Z")

    def test_the_flame_graph_is_to_scale_and_zooms(self) -> None:
        def width(name: str) -> float:
            index = browser.texts(".box").index(name)
            box = f"document.querySelectorAll('.box')[{index}]"
            return float(browser.evaluate(f"{box}.offsetWidth"))

        show("tree")
        self.assertAlmostEqual(width("sum") / width("fill"), 3, delta=0.05)
        browser.click(".box", f"region{MARKUP}")
        browser.press(Keys.ENTER)
        self.assertAlmostEqual(width("sum") / width("main"), 1, delta=0.01)
        self.assertNotIn("fill", browser.texts(".box"))
        browser.driver.back()
        browser.settle()
        self.assertIn("fill", browser.texts(".box"))

    def test_loops_have_verdicts_and_dependences(self) -> None:
        show("loops")
        self.sees(".list tbody tr", "^fill .*:18 parallel 1 4,096 256 KiB 4,096 ")
        browser.click(".list tbody tr", "sum ")
        self.sees(".details pre", r"reduction\(\+: ?total\)")
        browser.click(".list tbody tr", " serial ")
        # 62 iterations, of which all but the first two read what was written two before.
        self.sees(".details tr", "^RAW chain .*:31 → .*:31 loop .*:30 distance 2 60$")
        browser.click(".details tr.linked", "link_up ← main")
        self.is_at("Tree")
        self.sees(".box[aria-current]", ":30$")

    def test_an_object_has_fields_and_a_curve(self) -> None:
        show("objects")
        self.sees(".list tbody tr:first-child", "^cells .*:14 global 256 KiB 16,384 ")
        self.sees(".details tr", "^hot 0 8 16,384 ")
        self.sees(".details tr", "^cold 8 56 0 ")
        browser.click(".details .button", "Misses by cache size")
        self.sees(".chart text", "^D1 32 KiB\nLL 8 MiB$")
        # In a cache that holds it, only the first of the four sweeps misses.
        self.sees("tr[aria-current=true]", "^cells .*:14 16,384 16,384 100.0% 4,096 25.0%$")
        browser.click(".chart svg")
        browser.press(Keys.HOME)
        self.sees("figcaption", "^cells ?100.0%")
        browser.press(Keys.END)
        self.sees("figcaption", "^cells ?25.0%")

    def test_the_heap_has_sites_and_contexts(self) -> None:
        show("", "heap")
        browser.press("h")
        self.sees(".list .hint", "peak was 100 B. In all, 3 blocks took 300 B")
        self.sees(".list tbody tr:first-child", "^scratch .*:5 100 B 300 B 3 .* 100.0%$")
        self.sees(".details", r"never used\s+297 B")
        self.sees(".details tr", "^work ← main .*:13 200 B 2 100 B ")

    def test_the_timeline_leads_to_the_tree(self) -> None:
        show("timeline")
        self.sees("figcaption", "read or written")
        self.sees("main tr", "^sum .*:39 main 3 256 KiB 256 KiB$")
        browser.click("main td:first-child", "sum")
        self.sees(".details h2", "^sum$")

    def test_before_and_after(self) -> None:
        show("compare")
        self.sees("main tr", "^sum .*:22 20,480 12,288 −8,192 −40.0%$")
        self.sees("main tr", "^cells .*:14 24,576 16,384 −8,192 −33.3%$")
        browser.click("main td a", "loop in sum")
        self.sees(".details h2", ":24 in sum$")

    def test_merged_ranks_show_their_imbalance(self) -> None:
        show("run", "merged")
        # sweep runs 400 instructions and 9,500 more for each step of scale, which is 1, 2 and 3.
        self.sees("main tr", "^sweep 9,900 28,900 9,500 1.49$")

    def test_a_view_without_data_says_how_to_get_it(self) -> None:
        show("objects", "bare")
        self.sees("main pre", "^MEMPROF_ANALYSES=objects,causes ./sample")
        show("source", "bare")
        self.sees("main", "Compile with -g")

    def test_an_address_that_names_nothing_shows_the_start(self) -> None:
        for fragment in "nowhere", "loops?loop=999", "tree?node=x&zoom=-1", "source?file=x&line=y":
            show(fragment)
            self.sees("main h2", r"\w")


if __name__ == "__main__":
    unittest.main()
