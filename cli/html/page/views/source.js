// Annotated source. Only the lines in sight exist as elements, so a file's length costs nothing.

import {colouredLine, linesOf} from 'code.js';
import {el, fill, keys} from 'dom.js';
import {baseName, count, percent} from 'format.js';
import {costliestLines, costsByFile} from 'lines.js';
import {metricNamed, reportedRows, rows, sourceChanged, total} from 'profile.js';
import {go, href, remember} from 'route.js';
import {describeLine} from 'views/line.js';
import {SourceSearch} from 'views/search.js';
import {card, hint} from 'widgets.js';

const LINE_HEIGHT = 20;
const MARGIN = 20;  // lines drawn beyond those in sight

// A map from line to the badges of its loops and findings.
function badgesOf(file) {
  const badges = new Map();
  const add = (line, badge) => badges.set(line, [...badges.get(line) ?? [], badge]);
  for (const loop of reportedRows('loops').filter(row => row.file === file)) {
    const verdict = loop.report.verdict ?? undefined;
    add(loop.line, {text: verdict ?? 'loop', verdict, to: href('loops', {loop: loop.id})});
  }
  for (const {id, place, title} of rows('findings').filter(row => row.place?.file === file)) {
    add(place.line, {text: title, verdict: 'finding', to: href('findings', {id})});
  }
  return badges;
}

class Listing {
  constructor(file, metric, details, search) {
    Object.assign(
        this, {file, metric, details, search, text: linesOf(file), badges: badgesOf(file)});
    this.costs = costsByFile().get(file)?.lines ?? new Map();
    this.costliest = costliestLines(metric, file);
    this.columns = [metric, metricNamed(metric.name === 'accesses' ? 'Ir' : 'accesses')];
    this.length = [...this.costs.keys()].reduce((a, b) => Math.max(a, b), this.text?.length ?? 1);
    this.window = el('.window');
    this.scroller =
        el('.listing', {tabindex: 0, 'aria-label': file, onscroll: () => this.draw()},
           el('', {style: `height: ${this.length * LINE_HEIGHT}px`}, this.window));
    const titles = this.columns.map(column => el('span.line-cost', column.label));
    const absent = 'The page does not hold this file: memprof html could not read it, or was ' +
        'told not to. Its costs are shown alone.';
    const changed = 'This file is newer than the profile, so its lines may have moved.';
    const warning = this.text ? sourceChanged(file) && el('p.worse', changed) : hint(absent);
    this.parts = [warning, el('.line.titles', titles), this.scroller];
    new ResizeObserver(() => this.draw()).observe(this.scroller);
  }

  draw() {
    const {scrollTop, clientHeight} = this.scroller;
    const first = Math.max(1, Math.floor(scrollTop / LINE_HEIGHT) - MARGIN);
    const last =
        Math.min(this.length, Math.ceil((scrollTop + clientHeight) / LINE_HEIGHT) + MARGIN);
    const lines = Array.from({length: last - first + 1}, (_, index) => this.line(first + index));
    fill(this.window, lines).style.top = `${(first - 1) * LINE_HEIGHT}px`;
  }

  line(number) {
    const costs = this.costs.get(number)?.costs;
    const values = this.columns.map(column => costs ? column.of(costs) : 0);
    const heat = values[0] && Math.sqrt(values[0] / this.metric.of(this.costliest[0].costs));
    const onclick = event =>
        event.target.closest('a') || !getSelection().isCollapsed || this.select(number);
    const badge = ({text, verdict, to}) =>
        el('a.badge', {href: to, 'data-verdict': verdict, tabindex: -1}, text);
    const text = this.text?.[number - 1], badges = this.badges.get(number);
    return el(
        this.search.matches(text) ? '.line.found' : '.line',
        {onclick, style: `--heat: ${heat}`, 'aria-current': number === this.selected},
        el('.gutter', values.map(value => el('span.line-cost', value && count(value))),
           el('span.line-number', String(number))),
        text !== undefined && colouredLine(this.text, number - 1),
        badges && el('.badges', badges.map(badge)));
  }

  select(number) {
    this.selected = Math.max(1, Math.min(this.length, number));
    const {scrollTop, clientHeight} = this.scroller, top = (this.selected - 1) * LINE_HEIGHT;
    if (top < scrollTop || top + LINE_HEIGHT > scrollTop + clientHeight) {
      this.scroller.scrollTop = top - clientHeight / 2;
    }
    this.draw();
    const place = {file: this.file, line: this.selected};
    fill(this.details, describeLine(place, this.metric));
    remember(place);
  }

  // Moves along the lines in order of cost.
  stepByCost(by) {
    const rank = this.costliest.findIndex(({line}) => line === this.selected);
    const next = this.costliest[rank < 0 ? 0 : rank + by];
    if (next) this.select(next.line);
  }
}

export function sourceView(metric) {
  const files = [...costsByFile().values()].sort((a, b) => metric.of(b.costs) - metric.of(a.costs));
  if (!files.length) {
    return {element: card('Source', hint('The profile has no source lines. Compile with -g.'))};
  }
  let listing;
  function visit({file = files[0].file, line}) {
    if (listing?.file !== file) {
      listing = new Listing(file, metric, details, search);
      choice.value = file;
      fill(body, listing.parts);
    }
    listing.select(Number(line) || listing.costliest[0]?.line || 1);
  }
  const here = () => ({file: listing.file, line: listing.selected});
  const search = new SourceSearch(files.map(({file}) => file), here, visit);
  const option = ({file, costs}) =>
      el('option', {value: file},
         `${baseName(file)} · ${percent(metric.of(costs), metric.of(total))} · ${file}`);
  const onchange = event => go('source', {file: event.target.value});
  const choice = el('select', {'aria-label': 'File', onchange}, files.map(option));
  const stepper = (text, key, by) =>
      el('button.button', {onclick: () => listing.stepByCost(by)}, text, el('kbd', key));
  const toolbar =
      el('.toolbar', choice, search.box, search.status, stepper('Costlier', 'p', -1),
         stepper('Cheaper', 'n', 1));
  const body = el('.fills'), details = el('aside.details');
  const onkeydown = keys({
    ArrowDown: () => listing.select(listing.selected + 1),
    ArrowUp: () => listing.select(listing.selected - 1),
    n: () => listing.stepByCost(1),
    p: () => listing.stepByCost(-1),
  });
  return {
    element: el('.split', el('section.card.list', {onkeydown}, toolbar, body), details),
    show(parameters) {
      visit(parameters);
      if (!document.activeElement.matches('select')) listing.scroller.focus();
    },
  };
}
