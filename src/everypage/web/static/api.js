// The token comes after the link's #, which browsers never send, and stays in this tab.
const given = new URLSearchParams(location.hash.slice(1)).get("token");
if (given) {
  sessionStorage.token = given;
  history.replaceState(null, "", "/");
}

const LOCKED = 423;
let unlocking = null;

async function unlock(path) {
  const documentPath = `/api/${path.split("/", 2).join("/")}`;
  let question = "This document is encrypted. Its password:";
  for (let password; (password = prompt(question)); question = "That password is wrong. Try again:") {
    const headers = { Authorization: `Bearer ${sessionStorage.token}`, ...withPassword(password) };
    const response = await fetch(documentPath, { headers });
    if (response.status !== LOCKED) return response.ok && !(await response.json()).locked;
  }
  return false;
}

export async function call(path, options = {}) {
  const headers = { Authorization: `Bearer ${sessionStorage.token}`, ...options.headers };
  const response = await fetch(`/api/${path}`, { ...options, headers });
  if (response.ok) return response;
  if (response.status === LOCKED) {
    // Requests that fail together share one question.
    const again = unlocking ??= unlock(path).finally(() => (unlocking = null));
    if (await again) return call(path, options);
  }
  const { detail } = await response.json();
  const problems = Array.isArray(detail) && detail.map((p) => `${p.loc.at(-1)}: ${p.msg}`).join("; ");
  throw Object.assign(new Error(problems || detail), { status: response.status });
}

export const get = async (path) => (await call(path)).json();

export async function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  return (await call(path, { method: "POST", headers, body: JSON.stringify(body) })).json();
}

export const withPassword = (password) => (password ? { "X-Password": encodeURIComponent(password) } : {});

export async function download(path) {
  const response = await call(path);
  const link = document.createElement("a");
  link.download = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
