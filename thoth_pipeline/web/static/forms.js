// Every change is a form, sent as JSON. If it fails, what was typed stays.

import { NO_ANSWER, all, make, notify, on, one, request, signInLink, toast } from "./dom.js";
import { live, refresh } from "./live.js";
import { curation } from "./tables.js";

function fieldsOf(form, submitter) {
  const data = new FormData(form, submitter);
  const fields = Object.fromEntries(data);
  for (const { dataset } of all("[data-list]", form)) fields[dataset.list] = data.getAll(dataset.list);
  if (one("[data-link]", form)) fields.credential = fields.credential.split("#").pop();
  return form.matches("#curation") ? { id: fields.id, kind: fields.kind, ...curation() } : fields;
}

async function send(form, submitter) {
  const headers = { "Content-Type": "application/json" };
  const body = JSON.stringify(fieldsOf(form, submitter));
  const response = await request(form.action, { method: "POST", headers, body });
  if (!response) return { error: "Thoth does not answer, so this may not have been saved." };
  const unexpected = response.status === 413 ? "This is too large to send." : NO_ANSWER;
  return { status: response.status, ...(await response.json().catch(() => ({ error: unexpected }))) };
}

function fail(form, { error, status }) {
  if (status === 409 && form.closest("#gate")) return notify(error); // the gate is about to be replaced
  const more = status === 401 ? [" ", signInLink(), "."] : [];
  form.append(make("p", { className: "callout error failure", role: "alert" }, error, ...more));
}

export const enter = () => (location.pathname === "/sign-in" ? location.replace("/") : location.reload());

async function succeed(form, outcome) {
  if (outcome.key) {
    localStorage.setItem("key", outcome.key);
    return enter();
  }
  if (outcome.download) {
    make("a", { href: outcome.download, download: "" }).click();
    return toast("The file goes to your downloads. A large CSV takes a while to start.");
  }
  if (outcome.location) {
    sessionStorage.warning = outcome.warning ?? "";
    form.reset();
    return location.assign(outcome.location);
  }
  const gate = one("#gate")?.dataset.key;
  for (const notice of all(".notice:not(:has(textarea))")) notice.remove();
  const fields = all("textarea, input:not([type])", form);
  for (const field of fields) field.defaultValue = field.value; // sent, so not to be carried over
  await refresh({ own: true });
  if (form.closest("dialog")) for (const field of fields) field.defaultValue = "";
  form.reset();
  form.closest("dialog")?.close();
  if (outcome.notice) toast(outcome.notice);
  if (outcome.warning) notify(outcome.warning);
  if (gate !== one("#gate")?.dataset.key) {
    one("#gate h2, #answer-title")?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
}

on("submit", "form[method=post]", async (form, event) => {
  event.preventDefault();
  const { submitter } = event;
  if (form.closest(".settling")) return toast("This gate has only just appeared. Look at it, then answer.");
  if (form.dataset.busy || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  const fields = all("textarea", form);
  const waiting = (busy) => {
    live.paused = busy;
    form.dataset.busy = busy ? "yes" : "";
    for (const field of fields) field.readOnly = busy;
    submitter?.setAttribute("aria-busy", busy);
  };
  one(".failure", form)?.remove();
  waiting(true);
  const outcome = await send(form, submitter);
  if (outcome.error) fail(form, outcome);
  else await succeed(form, outcome);
  waiting(false);
  if (outcome.status === 409) refresh({ own: true });
});

document.addEventListener("opened", () => {
  if (sessionStorage.warning) notify(sessionStorage.warning);
  sessionStorage.removeItem("warning");
});
