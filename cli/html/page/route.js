// The state of the page is the address's fragment, `#view?name=value`, so that views link to each
// other with plain links, and the Back button and bookmarks work.

export function href(view, parameters = {}) {
  return `#${view}?${new URLSearchParams(parameters)}`;
}

export function currentRoute() {
  const [view, query] = location.hash.slice(1).split('?');
  return {view, parameters: Object.fromEntries(new URLSearchParams(query))};
}

export function go(view, parameters) {
  location.hash = href(view, parameters);
}

// Updates the address without a step in the history, and without showing the view again.
export function remember(view, parameters) {
  history.replaceState(null, '', href(view, parameters));
}
