// SPDX-License-Identifier: MIT

// Draws index.html from the report that is embedded in it. Read it from the end.
//
// Text from the report enters the page only as text nodes, never as markup. Long lists are drawn
// a page at a time, so the document stays small however many cases there are.

"use strict";

const PAGE_ROWS = 50;
const OPEN_FINDINGS = 20;
const OPEN_INSTRUCTIONS = 20;
const OPEN_FUNCTIONS = 3;

// From most to least in need of attention, each with its colour.
const STATUSES = {
  Crash: "bad", Timeout: "bad", Fail: "bad", UnexpectedPass: "bad", BadInput: "bad",
  Missing: "bad", Flake: "warn", Warn: "warn", ExpectedFail: "warn", Skip: "faint", Pass: "good",
};
const STATUS_ORDER = Object.keys(STATUSES);

const report = JSON.parse(document.getElementById("report").textContent);

// Building blocks

function fill(node, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function")
      node.addEventListener(key, value);
    else
      node.setAttribute(key, value);
  }
  for (const child of children.flat(2).filter(child => child || child === 0))
    node.append(child);
  return node;
}

const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const section = (id, ...children) => fill(document.getElementById(id), {}, children);
const note = text => html("p", {class: "faint"}, text);
const breakable = name => name.split(/(?<=_)/).map(part => [part, html("wbr", {})]);

const number = value => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const share = (part, whole) => whole ? `${(Math.floor(1000 * part / whole) / 10).toFixed(1)}%` : "";
const sum = (items, key) => items.reduce((total, item) => total + (item[key] ?? 0), 0);

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(item[key]))
      groups.set(item[key], []);
    groups.get(item[key]).push(item);
  }
  return groups;
}

// A <details> whose contents are made when it is first opened.
function folded(attributes, title, draw, open = false) {
  const details = html("details", attributes, html("summary", {}, title));
  details.show = () => {
    details.open = true;
    if (details.children.length === 1)
      fill(details, {}, [draw()]);
  };
  details.addEventListener("toggle", () => details.open && details.show());
  if (open)
    details.show();
  return details;
}

function listing(text) {
  const kinds = {"- ": "removed", "+ ": "added"};
  return html("pre", {}, text.trimEnd().split("\n").map(
    line => html("span", {class: kinds[line.slice(0, 2)] ?? ""}, line || " ")));
}

function command(label, text) {
  const code = html("code", {}, text);
  const copy = () => {
    getSelection().selectAllChildren(code);
    navigator.clipboard?.writeText(text).catch(() => {});
  };
  return html("div", {class: "row command"}, html("span", {class: "faint"}, label), code,
              html("button", {click: copy}, "Copy"));
}

// Tables

// A column has a `title` and a `value` to sort by, and perhaps a `class` and a `draw` for its cell.
class Table {
  constructor(columns, rows, {controls = [], keep = () => true, pageRows = PAGE_ROWS} = {}) {
    Object.assign(this, {columns, rows: [...rows], keep, pageRows, sorted: null, direction: 1});
    this.search = html("input", {type: "search", placeholder: "Filter", "aria-label": "Filter",
                                 input: () => this.filter()});
    this.body = html("tbody", {});
    this.pager = html("div", {class: "row pager"});
    this.headings = columns.map(column => html("th", column.class === "number" ? {class: "number"} : {},
      html("button", {class: "link", click: () => this.sort(column)}, column.title)));
    this.node = html("div", {},
      (rows.length > 10 || controls.length > 0) && html("div", {class: "row"}, this.search, controls),
      html("div", {class: "scroll"},
           html("table", {}, html("thead", {}, html("tr", {}, this.headings)), this.body)),
      this.pager);
    this.filter();
  }

  filter() {
    const words = this.search.value.toLowerCase().split(/\s+/).filter(word => word);
    const texts = this.columns.filter(column => column.class !== "number");
    const matches = row => {
      const text = texts.map(column => column.value(row)).join(" ").toLowerCase();
      return words.every(word => text.includes(word));
    };
    this.shown = this.rows.filter(row => this.keep(row) && (!words.length || matches(row)));
    this.turnTo(0);
  }

  sort(column) {
    this.direction = this.sorted === column ? -this.direction : column.class === "number" ? -1 : 1;
    this.sorted = column;
    this.rows.sort((a, b) => {
      const [left, right] = [column.value(a), column.value(b)];
      return this.direction * ((left > right) - (left < right));
    });
    this.columns.forEach((other, i) => {
      const arrow = other !== column ? "" : this.direction > 0 ? " \u25b4" : " \u25be";
      this.headings[i].firstChild.textContent = other.title + arrow;
    });
    this.filter();
  }

  turnTo(page) {
    const first = page * this.pageRows;
    const rows = this.shown.slice(first, first + this.pageRows);
    const cell = (column, row) => html("td", {class: column.class ?? ""},
      column.draw ? column.draw(row) : column.value(row).toLocaleString("en"));
    this.body.replaceChildren(...rows.map(row => html("tr", {}, this.columns.map(c => cell(c, row)))));

    const turn = (label, to, possible) =>
      html("button", possible ? {click: () => this.turnTo(to)} : {disabled: ""}, label);
    this.pager.replaceChildren();
    if (!rows.length) {
      this.pager.append(note("Nothing matches."));
    } else if (this.shown.length > this.pageRows) {
      this.pager.append(turn("Previous", page - 1, page > 0),
                        turn("Next", page + 1, first + this.pageRows < this.shown.length),
                        `${number(first + 1)} to ${number(first + rows.length)} of ${number(this.shown.length)}`);
    }
  }
}

const textColumn = (title, key, kind = "") => ({title, value: row => row[key], class: kind});
const countColumn = (title, key) => textColumn(title, key, "number");
const timeColumn = {
  ...countColumn("Time (ms)", "seconds"),
  draw: row => (1000 * row.seconds).toLocaleString("en", {minimumFractionDigits: 2, maximumFractionDigits: 2}),
};

// The chart

// A step that crashed or left invalid IR has no size of its own, so it keeps the one before it.
function marksOf(example) {
  const marks = example.history.map(([step, size]) => ({step, size, measured: true}));
  if (!marks.some(mark => mark.step === example.step))
    marks.push({step: example.step, size: marks.at(-1)?.size ?? 0, measured: false});
  return marks;
}

function roundUp(value) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(value, 2) / 2));
  return Math.max(2, Math.ceil(value / 2 / unit) * 2 * unit);
}

function chart(example) {
  const marks = marksOf(example);
  const [width, height, left, right, top, bottom] = [1100, 170, 60, 1090, 24, 146];
  const most = roundUp(Math.max(...marks.map(mark => mark.size)));
  const slot = (right - left) / marks.length;
  const x = i => left + i * slot;
  const y = size => bottom - (bottom - top) * size / most;

  const at = marks.findIndex(mark => mark.step === example.step);
  const middle = x(at + 0.5);
  const describe = mark =>
    mark.measured ? `${mark.step}: ${counted(mark.size, "instruction")}` : mark.step;
  const path = marks.map((mark, i) => `${i ? "V" : `M${left},`}${y(mark.size)}H${x(i + 1)}`).join("");

  return html("div", {class: "scroll"}, svg("svg",
    {class: "chart", viewBox: `0 0 ${width} ${height}`, role: "img",
     "aria-label": `Instructions after each step. The guilty one is ${example.step}.`},
    [0, most / 2, most].map(size => [
      svg("line", {class: "grid", x1: left, x2: right, y1: y(size), y2: y(size)}),
      svg("text", {x: left - 8, y: y(size) + 4, "text-anchor": "end"}, number(size)),
    ]),
    svg("text", {x: left, y: height - 6},
        `Instructions after each step that changed ${example.case}`),
    svg("path", {class: "curve", d: path}),
    svg("line", {class: "guilty", x1: middle, x2: middle, y1: top - 6, y2: bottom}),
    svg("circle", {class: "guilty", cx: middle, cy: y(marks[at].size), r: 4}),
    svg("text", {class: "guilty", x: middle, y: top - 11,
                 "text-anchor": middle > width / 2 ? "end" : "start"}, describe(marks[at])),
    marks.map((mark, i) => svg("rect",
      {class: "mark", x: x(i), y: top, width: slot, height: bottom - top},
      svg("title", {}, describe(mark))))));
}

// Cases

const examplesBySignature = groupBy(report.examples, "signature");
const examplesByCase = groupBy(report.examples, "case");
const faultsByCase = groupBy(report.kernel_faults, "case");
const findingsBySignature = groupBy(report.findings, "signature");
const signaturesOf = item => Object.keys(item.findings ?? {});

function reasonOf(item) {
  const differs = item.expected && STATUSES[item.status] === "bad";
  const blame = signaturesOf(item).map(signature => findingsBySignature.get(signature)[0])
    .map(finding => `${finding.check} in ${finding.pass}`);
  return [item.reason, ...blame, differs && `the baseline expects ${item.expected}`,
          item.unexpected && "the baseline expects it to run"]
    .filter(part => part).join("; ");
}

function caseDetails(item) {
  const findings = signaturesOf(item).map(signature => {
    const example = examplesByCase.get(item.name)?.find(other => other.signature === signature);
    return [
      html("p", {}, html("a", {href: `#${signature}`}, signature), example && `: ${example.message}`),
      example ? chart(example)
              : note("Only a finding's smallest cases are charted. Run this one with --filter."),
    ];
  });
  const faults = (faultsByCase.get(item.name) ?? []).map(
    fault => html("p", {}, `The kernel's own fault, ${fault.kind}: ${fault.message}`));
  return [item.reason && listing(item.reason), findings.flat(), faults];
}

function caseName(item) {
  if (!item.reason && !item.findings && !faultsByCase.has(item.name))
    return item.name;
  const toggle = event => {
    const row = event.target.closest("tr");
    if (row.nextSibling?.className === "opened")
      row.nextSibling.remove();
    else
      row.after(html("tr", {class: "opened"}, html("td", {colspan: 7}, caseDetails(item))));
  };
  return html("button", {class: "link", click: toggle}, item.name);
}

function caseTable(cases, options) {
  const shorten = text => text.length > 160 ? `${text.slice(0, 160)}\u2026` : text;
  return new Table([
    {...textColumn("Status", "status", "word"),
     draw: item => html("span", {class: item.unexpected ? "bad" : STATUSES[item.status]}, item.status)},
    {...textColumn("Case", "name", "name"), draw: caseName},
    {title: "Why", value: reasonOf, class: "faint", draw: item => shorten(reasonOf(item))},
    countColumn("Steps", "steps"), countColumn("Changed", "changed"),
    countColumn("Compared", "compared"), timeColumn,
  ], cases, options);
}

// Returns a function that narrows the table to one status.
function drawCases() {
  const rank = item => STATUS_ORDER.indexOf(item.unexpected ? "UnexpectedPass" : item.status);
  const choice = html("select", {"aria-label": "Status", change: () => table.filter()},
    html("option", {value: ""}, "Every status"),
    STATUS_ORDER.filter(status => report.statuses[status]).map(status => html("option", {}, status)));
  const table = caseTable([...report.cases].sort((a, b) => rank(a) - rank(b)), {
    controls: [choice],
    keep: item => !choice.value || item.status === choice.value,
  });
  section("cases",
          ["fuzz", "check-patch"].includes(report.run.command) &&
            note("Only the cases that matter to a finding are listed."),
          table.node);
  return status => {
    choice.value = status;
    table.filter();
    document.getElementById("cases").scrollIntoView();
  };
}

// Findings

// A pass of the user's own must be loaded for a replay too.
function loadOptions() {
  const options = report.run.settings.match(/--load (?:'[^']*'|\\'|[^ '])+/g) || [];
  return options.map(option => `${option} `).join("");
}

function reproducerOf(finding) {
  const remark = finding.reducer_note &&
    note(`${finding.reproducer ? "Not minimal" : "Not reduced"}: ${finding.reducer_note}`);
  if (!finding.reproducer)
    return [remark, finding.command && command("Reduce", finding.command)];

  const size = finding.instructions_before
    ? `, reduced from ${counted(finding.instructions_before, "instruction")} to ${finding.instructions}`
    : "";
  const code = finding.reproducer_text.match(/^impl [^]*?^}/m)?.[0];
  return [
    remark,
    code && folded({}, `The shader before the step${size}`, () => listing(code),
                   finding.instructions <= OPEN_INSTRUCTIONS),
    folded({class: "reproducer"}, "The whole reproducer", () => listing(finding.reproducer_text)),
    command("Replay", `nircheck replay ${loadOptions()}${finding.reproducer}`),
  ];
}

function findingBody(finding) {
  const diff = finding.reduced_detail ?? finding.detail;
  const shows = item => item.findings && finding.signature in item.findings;
  const example = examplesBySignature.get(finding.signature)[0];
  return [
    html("p", {class: "lines"}, finding.reduced_message ?? finding.message),
    finding.known_cause &&
      html("p", {class: "notice"}, `A known bug of Mesa ${report.mesa}. ${finding.known_cause}`),
    diff && listing(diff),
    reproducerOf(finding),
    chart(example),
    finding.reproducer && finding.detail && folded({}, `As first seen in ${example.case}`,
      () => [html("p", {class: "lines"}, finding.message), listing(finding.detail)]),
    finding.launch && folded({}, "Inputs", () => listing(finding.launch)),
    folded({}, `Shown by ${counted(finding.cases.length, "case")}`,
           () => caseTable(report.cases.filter(shows)).node),
    html("p", {class: "faint name"}, finding.signature),
  ];
}

const noveltyOf = finding => finding.known_cause && finding.novelty === "new" ? "known" : finding.novelty;

function findingCard(finding, index, findings) {
  const novelty = noveltyOf(finding);
  const title = [
    html("span", {class: novelty === "new" ? "bad" : "warn"}, `${novelty} ${finding.check} `),
    finding.step,
    html("span", {class: "faint"}, finding.location && ` (${finding.location})`,
         `, ${counted(finding.cases.length, "case")}`),
  ];
  return folded({class: `finding ${novelty}`, id: finding.signature}, title, () => findingBody(finding),
                novelty === "new" && index < OPEN_FINDINGS ||
                finding.novelty === "new" && findings.length === 1);
}

function drawFindings() {
  const fixed = () => new Table([{title: "Signature or case", value: name => name, class: "name"}],
                                report.fixed).node;
  const isNew = finding => noveltyOf(finding) === "new";
  const findings = [...report.findings].sort((a, b) => isNew(b) - isNew(a));
  section("findings",
          findings.length ? findings.map(findingCard) : note("None."),
          report.fixed.length > 0 &&
            folded({}, `Fixed since the baseline: ${number(report.fixed.length)}`, fixed, true));

  const follow = () => document.getElementById(location.hash.slice(1))?.show?.();
  addEventListener("hashchange", follow);
  follow();
}

// The source of the pass in focus

function sourceListing(item) {
  const [ran, notRun] = [new Set(item.ran), new Set(item.not_run)];
  const line = (text, i) => {
    const at = item.source_line + i;
    const [kind, mark] = ran.has(at) ? ["ran", "\u2713"] : notRun.has(at) ? ["not-run", "\u2717"] : ["", " "];
    return html("span", {class: kind, "data-line": `${String(at).padStart(5)} ${mark} `}, text || " ");
  };
  return html("pre", {class: "source"}, item.source.split("\n").map(line));
}

// A function that ran only in part says most, so those are open.
function functionCard(item, index, items) {
  const all = item.ran.length + item.not_run.length;
  const isPartial = other => other.ran.length > 0 && other.not_run.length > 0;
  const title = [
    html("span", {class: "name"}, item.function), " ",
    html("span", {class: !item.ran.length ? "bad" : item.not_run.length ? "warn" : "good"},
         `${item.ran.length} of ${counted(all, "line")}`),
  ];
  const body = () => item.source ? sourceListing(item)
    : note(`The report has no source. Lines that never ran: ${item.not_run.join(", ") || "none"}.`);
  return folded({class: "function"}, title, body, items.length <= OPEN_FUNCTIONS ||
                isPartial(item) && items.slice(0, index).filter(isPartial).length < OPEN_FUNCTIONS);
}

// Those that never ran are often the most, and come last, under one heading.
function functionCards(items) {
  const idle = items.filter(item => !item.ran.length);
  if (idle.length <= OPEN_FUNCTIONS)
    return items.map(functionCard);
  return [
    ...items.filter(item => item.ran.length).map(functionCard),
    folded({class: "idle"}, html("span", {class: "bad"}, `${counted(idle.length, "function")} never ran`),
           () => idle.map(functionCard)),
  ];
}

function drawSource() {
  const [functions, run] = [report.coverage ?? [], report.run];
  if (!functions.length && (!run.focus || run.command === "prove"))
    return;
  const count = (items, key) => items.reduce((total, item) => total + item[key].length, 0);
  const tally = items => {
    const [ran, all] = [count(items, "ran"), count(items, "ran") + count(items, "not_run")];
    return `${number(ran)} of ${counted(all, "line")} ran (${share(ran, all)})`;
  };
  section("source", html("h2", {}, run.focus ? `Source of ${run.focus}` : "Changed functions"),
    !functions.length
      ? note("This run has no coverage. To see which lines run, give --coverage to nircheck run, " +
             "or use nircheck fuzz --focus, in a build directory.")
      : html("p", {}, html("span", {class: "key ran"}, "\u2713 ran"), " ",
             html("span", {class: "key not-run"}, "\u2717 never ran"), " Other lines have no code."),
    [...groupBy(functions, "file")].map(([file, items]) =>
      [html("h3", {}, file, html("span", {class: "faint"}, `: ${tally(items)}`)), functionCards(items)]).flat());
  document.getElementById("source").hidden = document.querySelector("[href='#source']").hidden = false;
}

// The rest

function outcomeBar(pass) {
  const part = key => pass[key] > 0 && html("span", {class: key, style: `flex: ${pass[key]}`});
  return html("div", {class: "bar", role: "img", "aria-label": `${share(pass.compared, pass.changed)} compared`},
              part("proved"), part("run"), part("not_compared"));
}

function drawPasses() {
  const isFocus = pass => pass.pass === report.run.focus;
  const passes = report.passes
    .map(pass => ({...pass, run: pass.compared - pass.proved, not_compared: pass.changed - pass.compared}))
    .sort((a, b) => isFocus(b) - isFocus(a) || b.changed - a.changed);
  section("passes", !passes.length ? note("None ran.") : [
    note("A step that changed a shader was proved right for all inputs, run on some, or not compared."),
    new Table([
      {...textColumn("Pass", "pass", "name"), draw: pass => breakable(pass.pass)},
      countColumn("Proved", "proved"), countColumn("Run", "run"),
      countColumn("Not compared", "not_compared"),
      {title: "Shares", class: "number", value: pass => pass.changed ? pass.compared / pass.changed : -1,
       draw: outcomeBar},
      countColumn("Changed", "changed"), countColumn("Steps", "steps"),
      countColumn("Run only in part", "partial"), countColumn("Left out", "left_out"), timeColumn,
    ], passes, {pageRows: passes.length}).node,
  ]);
}

function drawUnchecked() {
  const casesBy = status => [...groupBy(report.cases.filter(item => item.status === status), "reason")]
    .map(([reason, cases]) => ({reason, count: cases.length, first: cases[0].name}))
    .sort((a, b) => b.count - a.count);
  const reason = textColumn("Reason", "reason", "lines");
  const caseColumns = [countColumn("Cases", "count"), reason, textColumn("For example", "first", "name")];
  const part = (title, columns, rows) =>
    [html("h3", {}, title), rows.length ? new Table(columns, rows).node : note("None.")];

  section("unchecked",
          part("Steps that changed a shader but were not compared",
               [countColumn("Steps", "steps"), reason], report.not_compared),
          part("Calls left out for want of a precondition",
               [countColumn("Calls", "left_out"), textColumn("Pass", "pass", "name")],
               report.passes.filter(pass => pass.left_out).sort((a, b) => b.left_out - a.left_out)),
          part("Cases in which nothing was compared", caseColumns, casesBy("Warn")),
          part("Missing cases", caseColumns, casesBy("Missing")),
          part("Skipped cases", caseColumns, casesBy("Skip")),
          part("Bad input", caseColumns, casesBy("BadInput")));
}

function drawFaults() {
  section("faults", !report.kernel_faults.length ? note("None.") : [
    note("Undefined behaviour in the kernels themselves. No pass is blamed for it."),
    new Table([
      textColumn("Kind", "kind", "word"), textColumn("Case", "case", "name"),
      {title: "Inputs", class: "word", value: fault => fault.invented_inputs ? "invented" : "given"},
      textColumn("What happened", "message"),
    ], report.kernel_faults).node,
  ]);
}

function notices() {
  const run = report.run;
  const own = report.cases.filter(item => item.own_failure).length;
  const focus = report.passes.find(pass => pass.pass === run.focus) ?? {steps: 0, changed: 0, compared: 0};
  const undone = counted(run.undone, run.command === "fuzz" ? "run" : "file");
  return [
    own > 0 && `nircheck itself failed on ${counted(own, "case")}.`,
    (run.interrupted || run.undone > 0) &&
      `${run.interrupted ? "Interrupted" : "Out of time"}, with ${undone} left undone.`,
    run.missing_shards.length > 0 && `Missing shards: ${run.missing_shards.join(", ")}.`,
    run.fraction > 1 && `This is shard ${run.fraction_start} of ${run.fraction}.`,
    run.focus && `${run.focus} ran ${counted(focus.steps, "time")}, changed a shader in ` +
      `${number(focus.changed)} and was compared in ${number(focus.compared)}.` +
      (focus.proved ? ` The solver proved ${number(focus.proved)}.` : "") +
      (focus.partial ? ` Of those, ${number(focus.partial)} were compared only in part.` : "") +
      (focus.left_out ? ` It was left out ${counted(focus.left_out, "time")}.` : ""),
  ].filter(text => text).map(text => html("p", {class: "notice"}, text));
}

function commandOfRun() {
  const run = report.run;
  if (run.command === "check-patch")
    return `scripts/check-patch ${run.settings}`;
  const targets = run.command === "prove" ? [] : report.targets;
  return ["nircheck", run.command, ...targets.map(target => `--target ${target}`),
          run.focus && `--focus ${run.focus}`, run.settings].filter(word => word).join(" ");
}

function drawOverview(showStatus) {
  const findings = novelty => report.findings.filter(finding => noveltyOf(finding) === novelty).length;
  const present = STATUS_ORDER.filter(status => report.statuses[status]);
  const cases = statuses => statuses.reduce((total, status) => total + report.statuses[status], 0);
  const unexpected = cases(present.filter(status => STATUSES[status] === "bad")) +
    report.cases.filter(item => item.unexpected).length;
  const [changed, compared] = [sum(report.passes, "changed"), sum(report.passes, "compared")];
  const [proved, partial] = [sum(report.passes, "proved"), sum(report.passes, "partial")];
  const verdict = findings("new") ? counted(findings("new"), "new finding")
    : report.findings.some(finding => finding.novelty === "new") ? "No finding but known Mesa bugs"
    : unexpected ? counted(unexpected, "unexpected result")
    : cases(present) > cases(["Skip", "Warn"]) ? "Nothing unexpected" : "Nothing was checked";

  document.title = `nircheck: ${verdict}`;
  section("overview",
    html("h1", {class: unexpected ? "bad" : ""}, verdict),
    html("p", {}, `${counted(cases(present), "case")} on ${report.targets.join(", ")} ` +
         `with Mesa ${report.mesa}. Findings: ${findings("new")} new, ${report.fixed.length} fixed, ` +
         `${findings("known")} known. Of ${counted(changed, "step")} that changed a shader, ` +
         `${number(compared)} compared${changed ? ` (${share(compared, changed)})` : ""}` +
         `${proved ? `, ${number(proved)} of them proved` : ""}` +
         `${partial ? `, ${number(partial)} of them only in part` : ""}.`),
    html("p", {class: "faint name"}, commandOfRun()),
    html("div", {class: "row"}, present.map(status => html("button",
      {class: `chip ${STATUSES[status]}`, click: () => showStatus(status)},
      `${number(report.statuses[status])} ${status}`))),
    notices());
}

for (const list of ["cases", "passes"])
  report[list].forEach((item, i) => { item.seconds = report.seconds[list][i]; });
drawOverview(drawCases());
drawFindings();
drawSource();
drawPasses();
drawUnchecked();
drawFaults();
