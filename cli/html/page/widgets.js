// Small pieces that several views share.

import {el} from 'dom.js';
import {baseName, count, percent} from 'format.js';
import {nameText, shortName} from 'names.js';
import {estimated, fact, mainMetrics, otherMetrics, ran, total} from 'profile.js';
import {href} from 'route.js';
import {nodeName} from 'tree.js';

export const sourceHref = ({file, line}) => href('source', {file, line});

// Where room is short, the file's name gives way and the line stays.
const positionText = ({file, line}) => [el('span.file', baseName(file)), `:${line}`];

export function placeLink(place, text) {
  if (!place.line) return text ?? baseName(place.file);
  return el('a', {href: sourceHref(place), title: place.file}, text ?? positionText(place));
}

export function loopLink(loop) {
  const text = loop.line ? positionText(loop) : loop.function;
  return el('a', {href: href('loops', {loop: loop.id}), title: loop.file}, text);
}

export const functionHref = ({id}) => href('functions', {id});
export const objectLink = object => el('a', {href: href('objects', {id: object.id})}, object.name);
export const nodeLink = (node, text = nameText(nodeName(node))) =>
    el('a', {href: href('tree', {node: node.id})}, text);

export const action = (text, target) => el('a.button', {href: target}, text);
export const actions = (...links) => el('.actions', links);
export const hint = (...text) => el('p.hint', text);
export const card = (title, ...content) => el('section.card', title && el('h2', title), content);

// A card whose title is a function's name, which may run to many lines.
export function namedCard(name, ...content) {
  const full = shortName(name) !== name &&
      el('details.full-name', el('summary', 'Full name'), el('code', name));
  return card(shortName(name), full, content);
}

export const verdictBadge = (verdict, text = verdict) =>
    el('span.badge', {'data-verdict': verdict}, text);

// Nothing, unless the analysis's figures are estimates.
export const estimateBadge = analysis => estimated(analysis) && sampleBadge();

export function sampleBadge() {
  const title = 'From a sample. MEMPROF_ANALYSES=all counts exactly.';
  return el('span.badge.estimate', {title}, 'estimated');
}

// Pairs of label and value; those without a value are left out.
export function facts(pairs) {
  const present = pairs.filter(([, value]) => value);
  return el('dl.facts', present.map(([label, value]) => [el('dt', label), el('dd', value)]));
}

export function shareBar(part, whole) {
  const width = whole ? Math.min(100, 100 * part / whole) : 0;
  return el('span.share', {style: `--share: ${width}%`}, percent(part, whole));
}

function costTable(costs, metrics) {
  const rows = metrics.filter(metric => metric.of(costs)).map(metric => {
    const value = metric.of(costs);
    return el(
        'tr', el('td', metric.label), el('td.number', count(value)),
        el('td.number', shareBar(value, metric.of(total))));
  });
  return rows.length && el('table.costs', el('tbody', rows));
}

// Every event of `costs` that is not zero, with its share of the run.
export function costList(costs, title) {
  const others = costTable(costs, otherMetrics);
  return costs.some(Boolean) && [
    title && el('h3', title),
    costTable(costs, mainMetrics),
    others && el('details', el('summary', 'Other events'), others),
  ];
}

// Names the parts of a view that are missing. `parts` says what each analysis would have added.
export function missingParts(parts) {
  const off = Object.keys(parts).filter(analysis => !ran(analysis));
  const part =
      (analysis, index) => [index && '; ', `${parts[analysis]} (`, el('code', analysis), ')'];
  return off.length &&
      el('p.hint.missing',
         `Not shown, since the ${off.length > 1 ? 'analyses were' : 'analysis was'} off: `,
         off.map(part), '.');
}

// Takes the place of what the analyses would have shown.
export function analysisOff(analyses, answers) {
  return el(
      '.off', el('p', `The analysis for this view was off. ${answers} To turn it on, run:`),
      el('pre', `MEMPROF_ANALYSES=${analyses} ${fact('command')}`));
}
