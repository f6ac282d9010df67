// Names, shortened so that the function's own name stays in sight.

import {el} from 'dom.js';

const LONGEST_IN_FULL = 48;
const TOKEN = /\(anonymous namespace\)|operator ?(?:\(\)|[-<>=]+\*?)|->|::|[\w ]+|./gs;

// Rust's `<Type as Trait>::method` as `Type::method`.
function withoutTrait(name) {
  let depth = 0, typeEnd = 0;
  for (const {0: token, index} of name.startsWith('<') ? name.matchAll(/->|[<>]| as /g) : []) {
    if (token === '<') depth++;
    if (token === ' as ' && depth === 1) typeEnd = index;
    if (token === '>' && !--depth)
      return typeEnd ? name.slice(1, typeEnd) + name.slice(index + 1) : name;
  }
  return name;
}

// Cuts a name at its last `::`. In a long one, brackets hold only an ellipsis.
function divide(whole) {
  const name = whole.length > LONGEST_IN_FULL ? withoutTrait(whole) : whole;
  let scope = '', own = '', depth = 0, isEmpty = true;
  for (const token of name.match(TOKEN) ?? []) {
    const closes = depth > 0 && /^[>)}]$/.test(token);
    if (closes) depth--;
    if (depth === 0 || name.length <= LONGEST_IN_FULL) {
      own += token;
    } else if (isEmpty) {
      own += '…';
    }
    isEmpty = depth === 0;
    if (/^[<({]$/.test(token)) depth++;
    // A lambda's `operator()` says nothing without what comes before it.
    if (token === '::' && depth === 0 && !own.includes('(…)') && !/^[${]/.test(own)) {
      [scope, own] = [scope + own, ''];
    }
  }
  return depth ? ['', name] : [scope, own];
}

export const shortName = name => divide(name).join('');

// Where room is short, the start of the scope gives way.
export function nameText(name) {
  if (!name?.includes('::') && !name?.includes('(')) return name;
  const [scope, own] = divide(name);
  return el(
      'span.name', {title: name}, scope && el('span.scope', el('bdi', scope)), el('span', own));
}
