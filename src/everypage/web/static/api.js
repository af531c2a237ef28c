// Talks to the server. Every failure becomes an Error with a sentence and a `status`, 0 if cut.
export const CONFLICT = 409;
export const LOCKED = 423;
const NO_ANSWER = "everypage did not answer.";

// The token comes after the link's #, which browsers never send. It stays off the disk, and open
// tabs tell it to each other: to a new tab, and to an old one after the server was started again.
const tabs = new BroadcastChannel("everypage");
tabs.onmessage = ({ data }) => {
  if (data.token && (data.isNew || !sessionStorage.token)) sessionStorage.token = data.token;
  else if (!data.token && sessionStorage.token) tabs.postMessage({ token: sessionStorage.token });
};

export function takeToken() {
  const given = new URLSearchParams(location.hash.slice(1));
  if (!given.has("token")) return sessionStorage.token || tabs.postMessage({});
  sessionStorage.token = given.get("token");
  tabs.postMessage({ token: sessionStorage.token, isNew: true });
  given.delete("token");
  history.replaceState(null, "", `#${given}`);
}

async function call(path, read, { password, headers, ...options } = {}) {
  headers = { Authorization: `Bearer ${sessionStorage.token}`, ...headers };
  if (password) headers["X-Password"] = encodeURIComponent(password);
  let response;
  try {
    response = await fetch(`/api/${path}`, { ...options, headers });
    if (response.ok) return await read(response);
  } catch {
    throw Object.assign(new Error(NO_ANSWER), { status: 0 });
  }
  const answer = await response.json().catch(() => ({}));
  throw Object.assign(new Error(sentence(answer?.detail)), { status: response.status, answer });
}

export function sentence(detail) {
  if (Array.isArray(detail)) detail = detail.map((each) => `${each.loc.at(-1)}: ${each.msg}`).join("; ");
  if (typeof detail !== "string" || !detail) return "Something went wrong in everypage.";
  const startsWithName = /^\S*[.:]/.test(detail);
  return (startsWithName ? detail : detail[0].toUpperCase() + detail.slice(1)).replace(/(?<![.?])$/, ".");
}

export const json = (path, options) => call(path, (response) => response.json(), options);

export function post(path, body) {
  return json(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
}

export function file(path) {
  return call(path, async (response) => ({
    name: decodeURIComponent(response.headers.get("Content-Disposition")?.split("''")[1] ?? ""),
    url: URL.createObjectURL(await response.blob()),
  }));
}

export const query = (values) => new URLSearchParams(Object.entries(values).filter(([, value]) => value));
export const documentPath = (document) => `documents/${document}`;
export const filePath = (document) => `documents/${document}/file`;
export const pagePath = ({ document, page }) => `documents/${document}/pages/${page}`;
export const picturePath = (place, reading) => `${pagePath(place)}/image?reading=${reading}`;
export const noticePath = (document) => `documents/${document}/notice`;
