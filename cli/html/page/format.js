// Numbers and names as people read them.

const whole = new Intl.NumberFormat('en-US', {maximumFractionDigits: 0});
const rounded = new Intl.NumberFormat('en-US', {maximumFractionDigits: 1});
const small = new Intl.NumberFormat('en-US', {maximumSignificantDigits: 2});

export const count = value => whole.format(value);
export const mean = value => rounded.format(value);
export const plural = (value, noun) => `${count(value)} ${noun}${value === 1 ? '' : 's'}`;

function scaled(value, base, units) {
  let unit = 0;
  for (; Math.abs(value) >= base && unit < units.length - 1; unit++) value /= base;
  return (Math.abs(value) < 100 ? mean(value) : count(value)) + units[unit];
}

export const compact = value => scaled(value, 1000, ['', 'k', 'M', 'G', 'T', 'P']);
export const bytes = value => scaled(value, 1024, [' B', ' KiB', ' MiB', ' GiB', ' TiB']);

export function percent(part, total) {
  if (!part || !total) return '0%';
  const share = 100 * part / total;
  if (share < 0.01) return '<0.01%';
  return share.toFixed(share < 0.1 ? 2 : 1) + '%';
}

// However small it is, as the ticks of an axis must be.
export const exactPercent = share =>
    share > 0 && share < 0.001 ? `${small.format(100 * share)}%` : percent(share, 1);

export function range(min, average, max, format = mean) {
  return min === max ? format(min) : `${format(min)} to ${format(max)}, mean ${format(average)}`;
}

export const baseName = path => path.slice(path.lastIndexOf('/') + 1);

// Of anything that has a file and a line. Without -g the line is 0.
export const position = ({file, line}) => baseName(file) + (line ? `:${line}` : '');
