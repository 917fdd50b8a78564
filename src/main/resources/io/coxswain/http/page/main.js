// Chooses what to show: the table, one job, or the form for a token.

import { token } from "./api.js";
import { h, showConnection } from "./dom.js";
import { showJob } from "./job.js";
import { showJobs } from "./jobs.js";

const main = document.querySelector("main");
const signOut = document.getElementById("sign-out");
let view = new AbortController();
let tableAddress = "#/";

/** Local mode prints an address with a token, which should not stay in the address bar. */
function takeTokenFromAddress() {
  const given = new URLSearchParams(location.search).get("token");
  if (given === null) return;
  if (/^[!-~]+$/.test(given)) token.set(given);
  history.replaceState(null, "", location.pathname + location.hash);
}

/** Stops whatever the last view was doing. */
function begin(name) {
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
  if (job) showJob(main, job[1], tableAddress, begin("job"));
  else showJobs(main, (address) => (tableAddress = address), begin("jobs"));
}

function showSignIn(refusal) {
  const refused = refusal && token.get() !== null;
  token.forget();
  begin("sign-in");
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
takeTokenFromAddress();
route();
