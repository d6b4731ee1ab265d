# SPDX-License-Identifier: MIT
"""index.html, in headless Chromium."""

import html
import json
import os
import re
import shutil
import subprocess

import harness
import reporting
from reporting import XOR

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update"]

# Runs after the page's own script, and leaves its answer where --dump-dom shows it.
PROBE = """<script>{
const all = query => [...document.querySelectorAll(query)];
const texts = query => all(query).map(node => node.textContent);
const type = (query, text) => {
  all(query)[0].value = text;
  all(query)[0].dispatchEvent(new Event("input"));
};
const press = (query, label) => all(query).find(node => node.textContent.includes(label)).click();
let answer;
try { answer = (() => { %s })(); } catch (error) { answer = {error: String(error)}; }
document.documentElement.innerHTML = "<output></output>";
all("output")[0].textContent = JSON.stringify(answer);
}</script></body>"""


class Page(reporting.TestCase):
    def ask(self, folder, script):
        if not BROWSER:
            self.skipTest("Chromium is not installed")
        page = (folder / "index.html").read_text(encoding="utf-8")
        alone = self.write("alone/index.html", page.replace("</body>", PROBE % script))
        sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
        done = subprocess.run([BROWSER, *FLAGS, *sandbox, f"--user-data-dir={self.tmp}/profile",
                               "--dump-dom", alone.as_uri()], capture_output=True, encoding="utf-8")
        answer = re.search("<output>(.*)</output>", done.stdout, re.DOTALL)
        self.assertTrue(answer, done.stderr)
        answer = json.loads(html.unescape(answer[1]))
        self.assertNotIn("error", answer)
        return answer

    def test_a_finding_has_its_diff_reproducer_command_and_chart(self):
        run = self.chain("break_xor", "--reduce", "--checks", "all", "--skips",
                         self.write("skips", "b_and"), status=1)
        [finding] = run.findings
        page = self.ask(run.output, """
            all(".reproducer")[0].show();
            const found = {sections: texts("h2"), heading: texts("h1"), diff: texts(".finding pre"),
                           command: texts(".finding code"), guilty: texts(".finding text.guilty"),
                           marks: all(".finding .mark").length, unchecked: texts("#unchecked td")};
            type("#passes input", "break_xor");
            press("#cases td button", "c_xor");
            return {...found, passes: texts("#passes td"), charts: all("#cases svg").length};""")

        self.assertEqual((page["sections"][0], page["heading"]), ("Findings", ["1 new finding"]))
        self.assertIn("ixor", page["diff"][0])
        self.assertRegex(page["diff"][1], "^impl .*ixor.*}$")
        self.assertEqual("".join(page["diff"][2].split()),
                         "".join((run.output / finding["reproducer"]).read_text().split()))
        self.assertEqual(page["command"], [f"nircheck replay {finding['reproducer']}"])
        self.assertEqual((page["guilty"], page["charts"]), (["break_xor#1"], 1))
        self.assertGreaterEqual(page["marks"], run.cases[XOR]["changed"])
        self.assertEqual(page["passes"][:7], ["break_xor", "0", "0", "1", "", "1", "2"])
        self.assertIn("the step left invalid IR", page["unchecked"])
        self.assertIn("listed in --skips", page["unchecked"])

    def test_users_text_stays_text(self):
        names = self.add_copies([*reporting.ODD_NAMES, "<!--<script>", "@SCRIPT@\n"])
        run = self.chain("exit_with_markup", status=1)
        page = self.ask(run.output, """
            all("details").forEach(details => details.show());
            return {names: texts("#cases td.name"), message: texts(".finding p")[0],
                    markup: all("main img, main b, main script").length, title: document.title};""")
        self.assertLessEqual(set(names), set(page["names"]))
        self.assertEqual(page["message"], run.findings[0]["message"])
        self.assertEqual((page["markup"], page["title"]), (0, "nircheck: 1 new finding"))

    def test_a_focused_pass_has_its_source_as_text_with_the_lines_that_ran(self):
        run = self.nircheck("run", harness.KERNELS / "io" / "long4_arg.cl", "--focus",
                            "nir_opt_dce", "--coverage", "--no-prove", "--target", "generic")
        page = self.ask(run.output, """
            all(".idle").forEach(details => details.show());
            all("details").forEach(details => details.show());
            const lines = query => all(query).map(node => parseInt(node.dataset.line));
            return {source: all(".source").map(pre => [...pre.children].map(n => n.textContent)),
                    ran: lines(".source .ran"), notRun: lines(".source .not-run"),
                    markup: all(".source span *").length, command: texts("#overview .name"),
                    first: texts("#passes td").slice(0, 7)};""")
        coverage = run.report["coverage"]
        self.assertEqual([[line.rstrip() for line in lines] for lines in page["source"]],
                         [item["source"].split("\n") for item in coverage])
        self.assertIn("nir_opt_dce(nir_shader *shader)", page["source"][-1])
        for shown, member in ("ran", "ran"), ("notRun", "not_run"):
            self.assertTrue(page[shown])
            self.assertEqual(page[shown], [line for item in coverage for line in item[member]])
        self.assertEqual(page["markup"], 0)
        self.assertEqual(page["command"],
                         ["nircheck run --target generic --focus nir_opt_dce --no-prove"])
        name, proved, ran, not_compared, _, changed, _ = page["first"]
        self.assertEqual((name, int(proved) + int(ran) + int(not_compared)),
                         ("nir_opt_dce", int(changed)))

    def test_many_functions_that_never_ran_are_folded_into_one_line(self):
        report = self.chain("", "--output", "plain", status=0).report
        report["coverage"] = [
            {"file": "a.c", "function": f"f{i}", "ran": [i] * (i == 3), "not_run": [i] * (i != 3),
             "source_line": i, "source": f"f{i}();"} for i in range(1, 7)]
        self.write("covered/report.json", json.dumps(report))
        page = self.ask(self.nircheck("merge", "covered", status=0).output, """
            const shown = texts("#source summary");
            all(".idle")[0].show();
            return {shown, folded: texts(".idle .function .name")};""")
        self.assertEqual(page, {"shown": ["f3 1 of 1 line", "5 functions never ran"],
                                "folded": ["f1", "f2", "f4", "f5", "f6"]})

    def test_it_needs_no_other_file(self):
        page = (self.chain("", status=0).output / "index.html").read_text()
        self.assertIn("default-src 'none'", page)
        self.assertNotRegex(page, r"""\b(src|href)=["'][^#]|@import|url\(""")

    def test_50000_cases_are_paged_filtered_and_sorted(self):
        run = self.chain("break_xor", "--output", "small", status=1)
        report = run.report
        report["cases"] += [{**report["cases"][0], "name": f"generic/many.cl/k{i:05}", "steps": i}
                            for i in range(49997)]
        report["statuses"]["Pass"] += 49997
        self.write("large/report.json", json.dumps(report))
        page = self.ask(self.nircheck("merge", "large", status=1).output, """
            const names = () => texts("#cases td.name");
            const found = {nodes: all("*").length, first: names()[0]};
            press("#cases .pager button", "Next");
            found.pager = texts("#cases .pager")[0];
            press("#cases th button", "Steps");
            found.longest = names()[0];
            type("#cases input", "K31415");
            found.filtered = names();
            type("#cases input", "");
            press(".chip", "Fail");
            return {...found, failed: names()};""")
        self.assertLess(page.pop("nodes"), 3000)
        self.assertEqual(page, {"first": XOR, "pager": "PreviousNext51 to 100 of 50,000",
                                "longest": "generic/many.cl/k49996", "failed": [XOR],
                                "filtered": ["generic/many.cl/k31415"]})


if __name__ == "__main__":
    harness.main()
