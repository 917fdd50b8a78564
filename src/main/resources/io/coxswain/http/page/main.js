// Chooses the view from the URL: the table of jobs, one job's details, or the sign-in form.

import { token } from "./api.js";
import { h, showConnection } from "./dom.js";
import { showJob } from "./job.js";
import { showJobs } from "./jobs.js";

const main = document.querySelector("main");
const signOut = document.getElementById("sign-out");
let view = new AbortController();
let tableUrl = "#/";

/** Local mode prints a URL that contains a token. Store it, and remove it from the address bar. */
function takeTokenFromUrl() {
  const given = new URLSearchParams(location.search).get("token");
  if (given === null) return;
  if (/^[!-~]+$/.test(given)) token.set(given);
  history.replaceState(null, "", location.pathname + location.hash);
}

/** Clears the page and cancels the previous view's requests. Returns the new view's signal. */
function startView(name) {
  view.abort();
  view = new AbortController();
  main.className = name;
  main.replaceChildren();
  signOut.hidden = !token.get();
  showConnection("");
  document.title = "Coxswain";
  return view.signal;
}

function route() {
  const job = /^#\/jobs\/([\w.-]+\/\w+\/[\w.-]+)$/.exec(location.hash);
  if (job) showJob(main, job[1], tableUrl, startView("job"));
  else showJobs(main, (url) => (tableUrl = url), startView("jobs"));
}

function showSignIn(refusal) {
  const refused = refusal && token.get() !== null;
  token.forget();
  startView("sign-in");
  const input = h("input", {
    id: "token",
    type: "password",
    autocomplete: "off",
    required: "",
    pattern: " *[!-~]+ *",
    title: "A token is one word of ASCII characters",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    token.set(input.value.trim());
    route();
  };
  main.append(
    h(
      "form",
      { class: "card", onsubmit },
      h("h1", {}, "Sign in"),
      h("p", {}, "You will see the jobs that Kubernetes lets you list. This tab keeps the token."),
      h("label", { for: "token" }, "Kubernetes token"),
      input,
      refused && h("p", { class: "refusal", role: "alert" }, refusal),
      h("button", { class: "primary" }, "Sign in"),
      h("p", {}, "For a service account: ", h("code", {}, "kubectl create token NAME")),
    ),
  );
  input.focus();
}

signOut.addEventListener("click", () => {
  token.forget();
  route();
});
addEventListener("signinneeded", (event) => showSignIn(event.detail));
addEventListener("hashchange", route);
takeTokenFromUrl();
route();
