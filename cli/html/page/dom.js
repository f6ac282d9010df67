// Builds elements. Strings always become text nodes, so nothing in a profile can become markup.

function build(create, selector, parts) {
  const [tag, ...classes] = selector.split('.');
  const element = create(tag || 'div');
  element.classList.add(...classes);
  const attributes = parts[0]?.constructor === Object ? parts.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) {
      element.addEventListener(name.slice(2), value);
    } else if (value !== undefined) {
      element.setAttribute(name, value);
    }
  }
  return fill(element, parts);
}

// el('a.class', {attribute: value, onclick}, ...children); the attributes are optional.
export function el(selector, ...parts) {
  return build(tag => document.createElement(tag), selector, parts);
}

export function svg(selector, ...parts) {
  return build(tag => document.createElementNS('http://www.w3.org/2000/svg', tag), selector, parts);
}

// Replaces the children. Arrays are flattened and falsy values dropped, so `test && child` works.
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

// A listener for keydown that runs the action named after the key.
export function keys(actions) {
  return event => {
    const action = actions[event.key];
    if (!action || event.ctrlKey || event.altKey || event.metaKey) return;
    if (event.target.matches('input, select')) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  };
}
