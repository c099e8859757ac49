// Every screen is rendered by the server. This adds results as you type, the live log, the keys and the theme.
"use strict";

const TYPING_PAUSE_MS = 120;
const LOG_POLL_MS = 1500;
const root = document.documentElement;

// Before the first paint, so that the page does not flash in the other theme.
if (localStorage.theme) root.dataset.theme = localStorage.theme;

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = localStorage.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
}

/** Keeps the element that a form's `data-updates` names in step with the form, and the address too. */
function keepUpdated(form) {
  const target = document.getElementById(form.dataset.updates);
  const query = () => new URLSearchParams([...new FormData(form)].filter(([, value]) => value)).toString();
  // A field that asks for what is too slow for every keystroke.
  const onEnter = form.querySelector("[data-on-enter]");
  let request, timer, isTyping = false;

  async function load(seen = "") {
    request?.abort();
    const mine = (request = new AbortController());
    if (!seen) target.ariaBusy = "true";
    try {
      const address = `${form.dataset.source ?? location.pathname}?${query()}${seen && `&seen=${seen}`}`;
      const response = await fetch(address, { signal: mine.signal });
      if (response.status !== 204) {
        const page = new DOMParser().parseFromString(await response.text(), "text/html");
        const fresh = page.getElementById(target.id) ?? page.querySelector("main .empty");
        target.dataset.version = fresh.dataset.version ?? "";
        target.replaceChildren(...(fresh.id ? fresh.childNodes : [fresh]));
      }
      document.getElementById("offline").hidden = true;
    } catch {
      if (mine.signal.aborted) return;
      document.getElementById("offline").hidden = false;
    }
    request = target.ariaBusy = null;
  }

  function setAddress(replacing) {
    history[replacing ? "replaceState" : "pushState"](null, "", `?${query()}`);
    shownAddress = location.search;
    clearTimeout(timer);
  }

  function changed(event) {
    const typed = event.target.type === "search";
    if (typed && onEnter) onEnter.value = "";
    // A run of keystrokes is one step for the back button.
    setAddress(typed && isTyping);
    isTyping = typed;
    timer = setTimeout(load, typed ? TYPING_PAUSE_MS : 0);
  }

  async function finishTyping(event) {
    if (event.key !== "Enter" || event.target.type !== "search" || event.isComposing) return;
    event.preventDefault();
    if (onEnter) onEnter.value = "1";
    setAddress(true);
    isTyping = false;
    await load();
    if (!isTyping && document.activeElement === event.target) moveThroughItems(1);
  }

  async function follow() {
    // Not under the reader's eyes: the rows stay put while they are scrolled or selected.
    const isBeingRead = target.scrollTop > 0 || (!getSelection().isCollapsed && target.contains(getSelection().anchorNode));
    if (!(document.hidden || request || isBeingRead)) await load(target.dataset.version);
    setTimeout(follow, LOG_POLL_MS);
  }

  form.addEventListener("input", changed);
  form.addEventListener("keydown", finishTyping);
  form.addEventListener("submit", (event) => event.preventDefault());
  if (form.dataset.source) follow();
}

function moveThroughItems(step) {
  const items = [...document.querySelectorAll("[data-item]")];
  items[Math.max(items.indexOf(document.activeElement) + step, 0)]?.focus();
}

let pendingKey = "";

function onKey(event) {
  const field = event.target.closest("input:not([type=radio], [type=checkbox]), textarea, select");
  if (event.key === "Escape") {
    event.target.closest(".switcher")?.querySelector("summary").focus();
    document.querySelector(".switcher")?.removeAttribute("open");
    if (field) event.preventDefault();
    field?.blur();
  } else if (field?.type === "search" && event.key === "ArrowDown") {
    event.preventDefault();
    moveThroughItems(1);
  } else if (!(field || event.ctrlKey || event.metaKey || event.altKey)) {
    const keys = pendingKey + event.key;
    pendingKey = keys === "g" ? "g " : "";
    const element = document.querySelector(`[data-key="${CSS.escape(keys)}"]`);
    // A key that is held down must not decide one question after another.
    if (element && !event.repeat) {
      event.preventDefault();
      element.focus();
      element.click();
    } else if (keys === "j" || keys === "k") {
      moveThroughItems(keys === "j" ? 1 : -1);
    }
  }
}

function onSubmit(event) {
  if (event.defaultPrevented) return;
  if (root.ariaBusy) event.preventDefault();
  root.ariaBusy = "true";
  // If the person stops the browser's loading, no event says so.
  setTimeout(() => (root.ariaBusy = null), 10_000);
}

let shownAddress = location.search;

addEventListener("keydown", onKey);
addEventListener("submit", onSubmit);
addEventListener("pageshow", () => (root.ariaBusy = null));
addEventListener("popstate", () => location.search !== shownAddress && location.reload());
addEventListener("click", (event) => {
  if (event.target.closest("#theme")) switchTheme();
  if (!event.target.closest(".switcher")) document.querySelector(".switcher")?.removeAttribute("open");
});
addEventListener("DOMContentLoaded", () => document.querySelectorAll("[data-updates]").forEach(keepUpdated));
