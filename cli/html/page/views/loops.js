// Source loops over all their contexts, with verdicts and the dependences behind them.

import {excerpt} from 'code.js';
import {el} from 'dom.js';
import {bytes, count, mean, position} from 'format.js';
import {shortName} from 'names.js';
import {ran, related, reportedRows, row} from 'profile.js';
import {href} from 'route.js';
import {dependenceSection, namedPlaceColumn, numberColumn, section} from 'sections.js';
import {costColumns, Table, tableWithDetails} from 'table.js';
import {nodeKind, nodeName, nodesOf, pathTo} from 'tree.js';
import {readReason} from 'views/reason.js';
import {action, actions, analysisOff, card, costList, facts, functionHref, missingParts, verdictBadge} from 'widgets.js';

function verdictSection(loop, reason) {
  const {verdict, pragma} = loop.report;
  if (!verdict) return analysisOff('cache,deps', 'It says which loops can run in parallel.');
  const clauses = ['private', 'lastprivate', 'reduction'];
  return [
    el('p', verdictBadge(verdict), ' for the input that ran'),
    facts(
        [['why', reason.text], ...clauses.map(clause => [clause, loop.report[clause].join(', ')])]),
    pragma && el('pre', pragma),
  ];
}

function contextSection(loop, metric) {
  const callers = node => pathTo(node).filter(above => nodeKind(above) === 'function').reverse();
  const columns = [
    {
      title: 'Within',
      value: node => callers(node).slice(0, 4).map(nodeName).map(shortName).join(' ← '),
      wide: true
    },
    numberColumn('Entries', 'entries'),
    ...costColumns(metric, node => node.inclusive),
  ];
  const link = node => href('tree', {node: node.id});
  return section('In the tree', nodesOf('loop', loop), columns, {link, limit: 5});
}

function describe(loop, metric) {
  const hasCurve = related('reuse', 'loop', loop).length;
  const reason = readReason(loop), owner = loop.place?.function;
  return card(
      `Loop ${position(loop)} in ${shortName(loop.function)}`, verdictSection(loop, reason),
      excerpt(loop, 0, 4),
      actions(
          owner && action('Function', functionHref(owner)),
          hasCurve && action('Misses by cache size', href('reuse', {loop: loop.id}))),
      dependenceSection(
          'Dependences that it carries', related('deps', 'carrier', loop), reason.blames),
      contextSection(loop, metric), costList(loop.inclusive, 'Costs, with all that it runs'),
      missingParts({workingset: 'its working set', reuse: 'misses by cache size'}));
}

export function loopsView(metric) {
  const reported = key => loop => loop.report[key] ?? undefined;
  const badge = ({report: {verdict}}) =>
      verdictBadge(verdict, verdict.replace('parallel-with-', 'with '));
  const columns = [
    namedPlaceColumn('Loop', loop => loop.function, loop => loop),
    ran('deps') && {title: 'Verdict', value: reported('verdict'), cell: badge},
    numberColumn('Entries', 'entries'),
    {
      title: 'Trips',
      value: reported('trips_mean'),
      format: trips => trips < 100 ? mean(trips) : count(trips)
    },
    ran('workingset') && {title: 'Working set', value: reported('working_set_max'), format: bytes},
    ...costColumns(metric, loop => loop.inclusive),
  ];
  const link = loop => href('loops', {loop: loop.id});
  const list = new Table(
      reportedRows('loops'), columns, {link, filter: 'Filter loops', empty: 'No loop ran.'});
  return tableWithDetails(
      list, ({loop}) => row('loops', loop), loop => describe(loop, metric), 'loop');
}
