// Shows the form that asks for a token.

import { get } from "./api.js";
import { h, patch } from "./dom.js";
import { code } from "./parts.js";
import { parseToken, signIn } from "./token.js";

/**
 * @param refusal why the last token was refused, if it was
 * @param onDone called after signing in, or when the user cancels
 * @param isOptional whether the operator shows jobs without a token
 */
export function showSignIn(main, { refusal, onDone, isOptional }, signal) {
  const problem = h("p", { id: "refusal", class: "refusal", role: "alert" }, refusal);
  const input = h("input", {
    id: "token",
    type: "password",
    autocomplete: "off",
    required: "",
    "aria-describedby": "refusal",
  });

  async function onsubmit(event) {
    event.preventDefault();
    try {
      const token = await check(input.value, signal);
      signIn(token);
      if (!signal.aborted) onDone();
    } catch (error) {
      patch(problem, error.message);
      input.select();
    }
  }

  main.append(
    h(
      "form",
      { class: "card", onsubmit },
      h("h1", {}, "Sign in"),
      h("p", {}, "You will see what Kubernetes lets you see."),
      h("label", { for: "token" }, "Kubernetes token"),
      input,
      problem,
      h("button", { class: "primary" }, "Sign in"),
      isOptional && h("button", { id: "cancel", type: "button", onclick: onDone }, "Cancel"),
      h("p", {}, "For a service account: ", code("kubectl create token NAME")),
      h("p", {}, "The token is kept until you sign out or close the last tab of this page."),
    ),
  );
  input.focus();
}

async function check(pasted, signal) {
  const token = parseToken(pasted);
  if (!token) throw new Error("A token is one word of ASCII characters.");
  // On loopback the operator answers whatever the token is, but it names only a valid one's user.
  const { user } = await get("session", signal, token);
  if (!user) throw new Error("Kubernetes does not accept this token. It may have expired.");
  return token;
}
