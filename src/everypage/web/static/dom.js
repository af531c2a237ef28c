export const byId = (id) => document.getElementById(id);

// Strings become text nodes, so a document's words can never become markup.
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const STATUS_LABELS = { trusted: "Trusted", review: "Needs review", unread: "Not read" };

let toastTimer;

export function toast(message) {
  const box = Object.assign(byId("toast"), { textContent: message, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.hidden = true), 8000);
}

export const reviewer = () => byId("reviewer").value;
