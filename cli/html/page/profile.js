// The data that `memprof html` put in the page: an excerpt of profile.json, a legend that says how
// to read it, some of the command's reports, and source files.
//
// A table becomes objects when it is first asked for: `id` is a row's number, strings are looked
// up, a reference is the row itself or undefined, and costs are an array.

export const embedded = id => document.getElementById(id)?.content.textContent;

const profile = JSON.parse(embedded('profile'));
const legend = JSON.parse(embedded('legend'));

// A name that is not UTF-8 comes as its bytes.
const strings = profile.strings.map(
    string => Array.isArray(string) ? new TextDecoder().decode(Uint8Array.from(string)) : string);

export const sourceText = file => embedded(`source-${strings.indexOf(file)}`);

// Whether the file was newer than the profile when the page was written.
export const sourceChanged = file =>
    JSON.parse(embedded('changed-sources') ?? '[]').includes(strings.indexOf(file));

// Remembers what a function of at most one argument returned.
export function once(compute) {
  const known = new Map();
  return key => (known.has(key) ? known : known.set(key, compute(key))).get(key);
}

export const noCosts = () => profile.events.map(() => 0);

export function addCosts(sum, more) {
  for (let event = 0; event < more.length; event++) sum[event] += more[event];
  return sum;
}

function decoder(type, ownTable, ownRows) {
  if (type === 'number') return value => value;
  if (type === 'string') return value => strings[value];
  if (type === 'costs') return value => addCosts(noCosts(), value);
  const targets = type === ownTable ? ownRows : rows(type);
  return value => value ? targets[value - 1] : undefined;
}

// Each column's `type`, and the `rule` by which rows with equal keys combine it.
export const columnsOf = table => legend.tables[table];

export const rows = once(table => {
  const {columns = [], rows: encoded = []} = profile.tables[table] ?? {};
  const decoded = encoded.map((_, index) => ({id: index + 1}));
  columns.forEach((column, position) => {
    const decode = decoder(columnsOf(table)[column].type, table, decoded);
    encoded.forEach((values, index) => decoded[index][column] = decode(values[position]));
  });
  return decoded;
});

// The costs in a row of `memprof report`, which has a key for each event.
export const costsIn = (report, prefix) => profile.events.map(event => report[prefix + event] ?? 0);

// The rows of `functions` or `loops`, each with what `memprof report` says of it as `report`.
export const reportedRows = once(table => {
  const reports = JSON.parse(embedded(table));
  return rows(table).map((entry, index) => Object.assign(entry, {
    report: reports[index],
    self: addCosts(noCosts(), reports[index].self),
    inclusive: addCosts(noCosts(), reports[index].inclusive),
  }));
});

export const row = (table, id) => rows(table)[id - 1];

// A map from each key to the items that have it.
export function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

const indexes = once(table => once(column => grouped(rows(table), entry => entry[column])));

// The rows whose column has this value.
export const related = (table, column, value) => [...indexes(table)(column).get(value) ?? []];

export const truncated = profile.truncated;
export const fact = name => related('facts', 'name', name)[0]?.value ?? '';
export const estimated = analysis => fact('estimated').split(',').includes(analysis);
export const ran = analysis =>
    fact('analyses').split(',').includes(analysis) || estimated(analysis);

// For each table of which the page holds only a part: how many rows it lacks, and of how many.
export const leftOut = JSON.parse(embedded('left-out'));

export const total = costsIn(legend.total, '');

// A metric is an event, or the sum of the read and the write events of one kind.
function metric(name, label, events) {
  const positions = events.map(event => profile.events.indexOf(event));
  const of = costs => positions.reduce((sum, position) => sum + costs[position], 0);
  const mark = events.some(event => legend.estimated.includes(event)) ? ' (estimated)' : '';
  return positions.includes(-1) ? [] : [{name, label: label + mark, events, of}];
}

export const mainMetrics = [
  metric('Ir', legend.events.Ir, ['Ir']),
  metric('accesses', 'Data accesses', ['Dr', 'Dw']),
  metric('D1m', 'D1 misses', ['D1mr', 'D1mw']),
  metric('D2m', 'L2 misses', ['D2mr', 'D2mw']),
  metric('DLm', 'LL misses', ['DLmr', 'DLmw']),
].flat();
export const otherMetrics = profile.events.filter(event => event !== 'Ir')
                                .flatMap(event => metric(event, legend.events[event], [event]));
export const metrics = [...mainMetrics, ...otherMetrics];

export const metricNamed = name => metrics.find(candidate => candidate.name === name);
export const defaultMetric =
    metrics.find(({events}) => String(events) === String(legend.usual)) ?? metrics[0];

// Objects have no instructions, say, so accesses stand in for such a metric.
export function dataMetric(chosen) {
  return rows('objects').some(object => chosen.of(object.costs)) ? chosen : metricNamed('accesses');
}
