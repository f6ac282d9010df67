// The structs through which an object was reached, costliest first, with their fields.

import {el} from 'dom.js';
import {bytes, count} from 'format.js';
import {grouped, metricNamed, related} from 'profile.js';
import {numberColumn, section} from 'sections.js';
import {costColumns} from 'table.js';

const costOf = (fields, metric) => fields.reduce((sum, field) => sum + metric.of(field.costs), 0);

// The type's bytes from left to right, shaded by their cost. Gaps are padding. Fields with the same
// bytes share a box, and of boxes that overlap, the costliest is on top.
function strip(fields, metric) {
  const whole = fields[0].type_size;
  const boxes = [...grouped(fields, ({offset, size}) => `${offset} ${size}`).values()];
  boxes.sort((a, b) => costOf(a, metric) - costOf(b, metric));
  const most = Math.max(1, costOf(boxes.at(-1), metric));
  const box = sharers => {
    const [{offset, size}] = sharers, cost = costOf(sharers, metric);
    const name = sharers.sort((a, b) => metric.of(b.costs) - metric.of(a.costs))
                     .map(field => field.name)
                     .join(', ');
    const place = `left: ${100 * offset / whole}%; width: ${100 * size / whole}%`;
    const title = `${name}, ${bytes(size)} at ${offset}: ${count(cost)}`;
    return el('', {style: `${place}; --heat: ${Math.sqrt(cost / most)}`, title}, name);
  };
  const label = `Layout of ${fields[0].type}, by ${metric.label}`;
  return el(
      '.strip', el('span.hint', metric.label),
      el('.layout', {role: 'img', 'aria-label': label}, boxes.map(box)));
}

// The first access to a line takes its miss, so a field may be hot and never miss.
export function fieldSections(object, metric) {
  const accesses = metricNamed('accesses');
  const types = [...grouped(related('fields', 'object', object), field => field.type).values()];
  types.sort(
      (a, b) => costOf(b, metric) - costOf(a, metric) || costOf(b, accesses) - costOf(a, accesses));
  return types.map(fields => {
    const [{type, type_size}] = fields;
    const [title, list] = section(
        `Fields of ${type}, ${bytes(type_size)}`, fields,
        [
          {title: 'Field', value: field => field.name, wide: true},
          numberColumn('Offset', 'offset'),
          numberColumn('Size', 'size'),
          metric !== accesses &&
              {title: 'Accesses', value: field => accesses.of(field.costs), format: count},
          ...costColumns(metric, field => field.costs),
        ],
        {analysis: 'objects'});
    return [title, [...new Set([accesses, metric])].map(each => strip(fields, each)), list];
  });
}
