// Shows the view that the URL names, and puts the user back where they were when they return to it.
//
// A view is a function of the main element and a context. It returns an object that may have:
//   update(position)   shows the URL's new parameters
//   loaded()           resolves once the content is there
//   position()         returns what restore(position) needs beside the scroll position and the focus

import { h } from "./dom.js";
import { showHistory } from "./history.js";
import { showJob } from "./job.js";
import { showJobs } from "./jobs.js";
import { heading, notice } from "./parts.js";
import { currentRoute, VISITED } from "./route.js";
import { clearSession, followSession, showConnection } from "./session.js";
import { showSignIn } from "./sign-in.js";
import { currentToken, findToken, forgetToken } from "./token.js";
import { showUsage } from "./usage.js";

const VIEWS = {
  jobs: { title: "Jobs", show: showJobs, isList: true },
  history: { title: "History", show: showHistory, isList: true },
  usage: { title: "Usage", show: showUsage },
  job: { show: showJob },
  unknown: { title: "No such page", show: showUnknown },
};
const MAX_POSITIONS = 100;

const main = document.querySelector("main");
const positionsByUrl = new Map();
let sessionRequests = new AbortController();
let viewRequests = new AbortController();
let shown = null;
let lastList = { url: "#/", title: "Jobs" };

const currentUrl = () => location.hash || "#/";

/** Starts afresh, because what was shown may have been for another user. */
async function start() {
  stop();
  main.append(notice("Loading"));
  const { signal } = sessionRequests;
  await followSession(onRefusal, signal);
  if (!signal.aborted) navigate();
}

function stop() {
  sessionRequests.abort();
  sessionRequests = new AbortController();
  clearView("");
  clearSession();
}

/** Clears the page and cancels the previous view's requests. Returns the new view's signal. */
function clearView(name, title) {
  viewRequests.abort();
  viewRequests = new AbortController();
  shown = null;
  main.className = name;
  main.replaceChildren();
  showConnection("");
  document.title = title ? `${title} · Coxswain` : "Coxswain";
  for (const link of document.querySelectorAll("header nav a")) {
    link.ariaCurrent = link.id === `to-${name}` ? "page" : null;
  }
  return viewRequests.signal;
}

function onRefusal(cause) {
  const refusal = currentToken() && cause;
  forgetToken();
  askForToken({ refusal, isOptional: false });
}

function askForToken(options) {
  stop();
  showSignIn(main, { ...options, onDone: start }, clearView("sign-in", "Sign in"));
}

async function navigate({ isNewFilter = false } = {}) {
  const route = currentRoute();
  const { title = route.job.name, show, isList } = VIEWS[route.view];
  const key = JSON.stringify([route.view, route.job]);
  const previous = shown;
  if (previous?.isLoaded) savePosition(previous);

  // A job's link to its list counts as going back.
  const isReturn =
    (history.state === VISITED && !isNewFilter) || (isList && previous?.route.view === "job");
  const saved = isReturn ? positionsByUrl.get(currentUrl()) : undefined;
  if (history.state !== VISITED) history.replaceState(VISITED, "");
  if (isList) lastList = { url: currentUrl(), title };

  let view = previous?.view;
  if (key === previous?.key) {
    view.update?.(saved?.own);
  } else {
    const signal = clearView(route.view, title);
    view = show(main, { route, lastList, saved: saved?.own, signal });
    scrollTo(0, 0);
    if (previous) document.getElementById("heading").focus({ preventScroll: true });
  }
  const visit = { key, route, view, url: currentUrl(), isLoaded: false };
  shown = visit;
  await view.loaded?.();
  visit.isLoaded = true;
  if (saved && shown === visit) restorePosition(view, saved);
}

function savePosition({ url, view }) {
  positionsByUrl.delete(url);
  positionsByUrl.set(url, { scrollY, focus: document.activeElement.id, own: view.position?.() });
  if (positionsByUrl.size > MAX_POSITIONS) positionsByUrl.delete([...positionsByUrl.keys()][0]);
}

function restorePosition(view, { scrollY, focus, own }) {
  scrollTo(0, scrollY);
  view.restore?.(own);
  if (focus) document.getElementById(focus)?.focus({ preventScroll: true });
}

function showUnknown() {
  const toJobs = h("a", { href: "#/" }, "See all jobs");
  main.append(
    heading("No such page", "visually-hidden"),
    notice("No such page", "The address may be mistyped. ", toJobs),
  );
  return {};
}

history.scrollRestoration = "manual";
findToken();
addEventListener("hashchange", () => (shown ? navigate() : start()));
addEventListener("parameterchange", () => navigate({ isNewFilter: true }));
addEventListener("tokenchange", start);
addEventListener("signinwanted", () => askForToken({ isOptional: true }));
// The browser may bring the whole page back from its cache, after a sign-out in another tab.
addEventListener("pageshow", ({ persisted }) => persisted && start());
start();
