// Keeps a page current by replacing those of its regions that the server now renders differently.

import { all, make, notify, one, parse } from "./dom.js";

const SETTLE_MS = 600; // a gate that has just appeared takes no click that was meant for the last
const TYPED = "textarea, input:not([type]), input[type=search]";

const main = one("main");
const identity = (region) => region.dataset.key ?? region.outerHTML;
const shown = new Map(all("[data-region]").map((region) => [region.id, identity(region)]));
let turn = 0;

export const live = { paused: false };

/** `own` follows the reviewer's own action, which is no news to them. */
export async function refresh({ own = false } = {}) {
  const mine = ++turn;
  const headers = own
    ? {}
    : { "X-Thoth-Seen": main.dataset.version, "X-Thoth-Gate": one("#gate")?.dataset.gate ?? "" };
  const response = await fetch(location.href, { headers }).catch(() => null);
  const page = response && parse(await response.text().catch(() => ""));
  if (mine !== turn || (live.paused && !own)) return;
  report(response, page);
  if (response?.status === 200 && one("main", page)) update(page, own);
}

function report(response, page) {
  const banner = one("#connection");
  const signIn = make("a", { href: "/sign-in", target: "_blank" }, "Sign in again");
  const cause = page && one("#cause", page)?.textContent;
  let said = [];
  if (response?.status === 401) said = ["You are signed out. ", signIn, ", and this page goes on."];
  else if (!response?.ok) said = [cause ?? "Thoth does not answer. Is tht up still running?"];
  if (banner.textContent !== make("p", {}, ...said).textContent) banner.replaceChildren(...said);
  banner.hidden = !said.length;
}

function update(page, own) {
  main.dataset.version = one("main", page).dataset.version;
  document.title = page.title;
  const news = one("#news", page)?.textContent;
  if (news) notify(news);
  for (const fresh of all("[data-region]", page)) {
    const key = identity(fresh);
    if (shown.get(fresh.id) === key) continue;
    shown.set(fresh.id, key);
    if (fresh.id === "gate" && !own) {
      fresh.classList.add("settling");
      setTimeout(() => fresh.classList.remove("settling"), SETTLE_MS);
    }
    replace(document.getElementById(fresh.id), fresh);
  }
  document.dispatchEvent(new Event("updated"));
}

function replace(old, fresh) {
  const focused = old.contains(document.activeElement) ? document.activeElement : null;
  const place = all("button", old).indexOf(focused);
  const typed = all(TYPED, old).filter((field) => field.id && field.value !== field.defaultValue);
  const opened = old.id === "gate" ? [] : all("details[open]", old);
  const scrolled = all("[role=log]", old).map((log) => [log.id, log.scrollTop]);
  old.replaceWith(fresh);
  const twin = (id) => (id ? one(`#${CSS.escape(id)}`, fresh) : null);
  for (const details of opened) twin(details.id)?.setAttribute("open", "");
  for (const [id, top] of scrolled) twin(id)?.scrollTo(0, top);
  for (const field of typed) carry(field, twin(field.id));
  if (!focused) return;
  const next = focused.matches("button") && old.id === "gate" ? null : twin(focused.id);
  const buttons = all("button", fresh);
  const near = one("h2[tabindex]", fresh) ?? buttons[Math.min(place, buttons.length - 1)];
  (next ?? near)?.focus({ preventScroll: true });
  if (next && focused.matches(TYPED)) {
    next.setSelectionRange(focused.selectionStart, focused.selectionEnd);
  }
}

/** What was typed goes into the same field, or else where it can be copied from. */
function carry(field, twin) {
  if (twin?.defaultValue !== field.defaultValue) {
    const copy = make("textarea", { value: field.value, readOnly: true, ariaLabel: "Unsent text" });
    if (field.value.trim()) notify("What you were typing was not sent. Here it is.", copy);
    return;
  }
  twin.value = field.value;
  twin.closest("details")?.setAttribute("open", "");
  twin.closest("form.editor, form.describe")?.classList.add("editing");
}

async function poll(interval) {
  if (!live.paused) await refresh();
  setTimeout(poll, document.hidden ? 5 * interval : interval, interval);
}

if (main.dataset.poll) setTimeout(poll, Number(main.dataset.poll), Number(main.dataset.poll));
