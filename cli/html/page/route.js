// The state of the page is the address's fragment, `#view?name=value`, so that views link to each
// other with plain links, and reloading, the Back button and bookmarks work.

// A link names neither of these kinds. The reader's choices follow them everywhere, even back
// through the history. How a view is arranged lasts while they stay in it.
const CHOICES = ['cost', 'theme'];
const ARRANGEMENT = ['filter', 'sort'];

export function href(view, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => (value ?? '') !== '');
  return `#${view}?${new URLSearchParams(given)}`;
}

function readAddress() {
  const [view, query] = location.hash.slice(1).split('?');
  return {view, parameters: Object.fromEntries(new URLSearchParams(query))};
}

const pick = (parameters, names) => Object.fromEntries(names.map(name => [name, parameters[name]]));

let route = readAddress();

export const parameter = name => route.parameters[name];

export function go(view, parameters) {
  location.hash = href(view, parameters);
}

// Updates the address without a step in the history, and without showing the view again.
export function remember(parameters) {
  route = {view: route.view, parameters: {...route.parameters, ...parameters}};
  history.replaceState('visited', '', href(route.view, route.parameters));
}

// Follows a change of the address. `isRearranged` if the view must be made anew.
export function arrive() {
  const from = route, choices = pick(from.parameters, CHOICES);
  route = readAddress();
  const staying = route.view === from.view ? pick(from.parameters, ARRANGEMENT) : {};
  remember(history.state === 'visited' ? choices : {...choices, ...staying, ...route.parameters});
  const differs = name => (from.parameters[name] || '') !== (parameter(name) || '');
  return {...route, isRearranged: ARRANGEMENT.some(differs)};
}
