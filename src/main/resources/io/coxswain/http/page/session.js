// Follows who is signed in and whether the operator's data is current, and shows both in the header.

import { get, poll } from "./api.js";
import { h, patch } from "./dom.js";
import { currentToken, signOut } from "./token.js";

const POLL_MS = 3000;
const SERVICE_ACCOUNT = /^system:serviceaccount:([^:]+):([^:]+)$/;

/** The last answer of /api/v1/session, or null before the first. */
export let session = null;

let isCurrent = false;
let viewConnection = "";

/**
 * Polls the session, and calls onRefusal if the operator asks for a token or refuses this one.
 * Resolves after the first answer.
 */
export function followSession(onRefusal, signal) {
  clearSession();
  const onResult = ({ value, error }) => {
    if (error?.status === 401) return onRefusal(error.message);
    const hasChanged = value && JSON.stringify(value) !== JSON.stringify(session);
    session = value ?? session;
    isCurrent = !error;
    draw();
    if (hasChanged) dispatchEvent(new Event("sessionchange"));
  };
  return poll(() => get("session", signal), onResult, POLL_MS, signal);
}

export function clearSession() {
  session = null;
  showConnection("");
}

/** Says how the view's own requests fare: "Live", "Reconnecting", or "" if it follows nothing. */
export function showConnection(state) {
  viewConnection = state;
  draw();
}

export const signInButton = (id) =>
  h("button", { id, onclick: () => dispatchEvent(new Event("signinwanted")) }, "Sign in");

/** The view is live only if the operator is known to be connected too. */
function connection() {
  if (session && !session.connected) return "Not live";
  return viewConnection === "Live" && !isCurrent ? "Reconnecting" : viewConnection;
}

function draw() {
  const label = document.getElementById("connection");
  label.dataset.connection = connection();
  patch(label, connection());
  patch(
    document.getElementById("outage"),
    session?.connected === false &&
      "The operator cannot reach the Kubernetes API server. What you see may be out of date.",
  );
  patch(document.getElementById("account"), account());
}

function account() {
  const user = session?.user;
  return [
    user &&
      h(
        "span",
        { id: "user", title: user },
        h("span", { class: "visually-hidden" }, "Signed in as "),
        user.replace(SERVICE_ACCOUNT, "$1/$2"),
      ),
    session && !user && signInButton("sign-in"),
    currentToken() && h("button", { id: "sign-out", onclick: signOut }, "Sign out"),
  ];
}
