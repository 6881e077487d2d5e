// Small helpers. Text only ever goes in as text; HTML only ever comes from the server's templates.

export const one = (selector, within = document) => within.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) handle(target, event);
  });
}

export const NO_ANSWER = "Thoth does not answer. Is tht up still running?";

/** A request with this browser's key. Null if the server does not answer. */
export function request(url, { headers, ...options } = {}) {
  const key = localStorage.getItem("key") ?? "";
  return fetch(url, { ...options, headers: { ...headers, "X-Thoth-Key": key } }).catch(() => null);
}

export const signInLink = () => make("a", { href: "/sign-in", target: "_blank" }, "Sign in again");

export const parse = (html) => new DOMParser().parseFromString(html, "text/html");

export function toast(text) {
  const message = make("p", {}, text);
  one("#toasts").append(message);
  setTimeout(() => message.remove(), 4000);
}

/** A message above the page's content, which stays until it is dismissed. */
export function notify(text, ...more) {
  const dismiss = make("button", { className: "quiet small" }, "Dismiss");
  const line = make("div", { className: "toolbar" }, make("b", { className: "grow" }, text), dismiss);
  const notice = make("div", { className: "notice callout warning stack", role: "alert" }, line, ...more);
  dismiss.onclick = () => notice.remove();
  (one("#kept") ?? one("main") ?? document.body).prepend(notice);
  notice.scrollIntoView({ block: "nearest" });
}

const latest = new WeakMap();

/** Fill an element with a fragment. False if it failed, or if a later request overtook it. */
export async function load(element, url) {
  latest.set(element, url);
  const nodes = await fragment(url).catch((error) => error);
  if (latest.get(element) !== url) return false;
  const failed = nodes instanceof Error;
  element.replaceChildren(...(failed ? [make("p", { role: "alert" }, nodes.message)] : nodes));
  return !failed;
}

export async function fragment(url) {
  const response = await request(url);
  if (!response) throw new Error(NO_ANSWER);
  const page = parse(await response.text());
  if (response.ok) return [...page.body.children];
  throw new Error(one("#cause", page)?.textContent ?? "This could not be loaded. Reload the page.");
}
