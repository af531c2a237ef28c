// Describes elements, and brings the document into line with a description. Text stays text.
const SVG = "http://www.w3.org/2000/svg";

// `name` is a tag with classes, like "button.primary". Children that are false or null are left out.
export function h(name, properties, ...children) {
  const [tag, ...classes] = name.split(".");
  const className = [...classes, properties?.class].filter(Boolean).join(" ");
  return { tag, properties: { ...properties, class: className || null }, children: children.flat(Infinity) };
}

// Besides attributes and handlers, an element can have:
//   key     it is made anew when this changes, and not reused for something else
//   focus   it takes the keyboard when this changes
//   initial the text that a box starts with, where the state does not follow its typing
//   reveal  it is scrolled into view when this changes
export function patch(parent, descriptions) {
  const afterwards = [];
  patchChildren(parent, descriptions, afterwards);
  for (const step of afterwards) step();
}

function patchChildren(parent, descriptions, afterwards) {
  const nodes = nodesFor(parent, descriptions);
  arrange(parent, nodes);
  descriptions.forEach((description, at) => {
    if (description?.tag) patchElement(nodes[at], description, afterwards);
    else if (nodes[at].data !== textOf(description)) nodes[at].data = textOf(description);
  });
}

// A node is known by its key wherever it stands, and without one by its place.
function nodesFor(parent, descriptions) {
  const old = [...parent.childNodes];
  const keyed = new Map(old.map((node) => [node.drawn?.key, node]));
  return descriptions.map((description, at) => {
    const key = description?.properties?.key;
    const node = key === undefined ? old[at] : keyed.get(key);
    keyed.delete(key);
    return fits(node, description) ? node : created(parent, description);
  });
}

// Moving a box would take the keyboard from it, so the others move round the one that has it.
function arrange(parent, nodes) {
  const wanted = new Set(nodes);
  for (const node of [...parent.childNodes]) if (!wanted.has(node)) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next || node.contains(document.activeElement)) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

// What is left out keeps its place as empty text, so that its neighbours are not made anew.
const textOf = (description) => (description === false ? "" : String(description ?? ""));

function fits(node, description) {
  if (!description?.tag) return node?.nodeType === Node.TEXT_NODE;
  return node?.localName === description.tag && node.drawn.key === description.properties.key;
}

function created(parent, description) {
  if (!description?.tag) return document.createTextNode("");
  const isSvg = description.tag === "svg" || parent.namespaceURI === SVG;
  const element = isSvg ? document.createElementNS(SVG, description.tag) : document.createElement(description.tag);
  element.drawn = {};
  return element;
}

function patchElement(element, { properties, children }, afterwards) {
  for (const name in { ...element.drawn, ...properties }) {
    const value = properties[name];
    if (name === "value" && "selectionStart" in element) {
      if (element.value !== value) element.value = value ?? "";
    } else if (value !== element.drawn[name]) set(element, name, value, afterwards);
  }
  element.drawn = properties;
  if (element.localName === "dialog" && !element.open) afterwards.push(() => element.showModal());
  patchChildren(element, children, afterwards);
}

function set(element, name, value, afterwards) {
  if (name === "key") return;
  if (name === "focus") value && afterwards.push(() => takeKeyboard(element));
  else if (name === "reveal") value && afterwards.push(() => reveal(element));
  else if (name === "initial") element.defaultValue = value ?? "";
  else if (name === "style") element.style.cssText = value ?? "";
  else if (name.startsWith("on")) element.addEventListener(name.slice(2), handle);
  else if (value === null || value === undefined || value === false) element.removeAttribute(name);
  else element.setAttribute(name, value === true ? "" : value);
}

function handle(event) {
  event.currentTarget.drawn[`on${event.type}`]?.(event);
}

// What was just pressed is in view already, and must not slide away before the click ends.
function reveal(element) {
  if (!element.matches(":active")) element.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function takeKeyboard(element) {
  element.focus();
  element.select?.();
}
