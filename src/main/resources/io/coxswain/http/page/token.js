// Keeps the user's Kubernetes token, and shares it between the page's open tabs.
//
// The token is in sessionStorage, which ends with the tab, and a new tab asks the others for it. In
// localStorage or a cookie it would stay on disk, where the next program on the same port of
// localhost could read it.

// Two operators may share an origin under different path prefixes.
const TOKEN = `coxswain.token:${location.pathname}`;
const SIGN_OUT_TIME = `coxswain.sign-out:${location.pathname}`;

const otherTabs = new BroadcastChannel(TOKEN);

/** A tab that showed another site during a sign-out still holds the token, and must not use it. */
function stored() {
  const entry = JSON.parse(sessionStorage.getItem(TOKEN));
  if (entry && entry.time > Number(localStorage.getItem(SIGN_OUT_TIME))) return entry;
  sessionStorage.removeItem(TOKEN);
  return null;
}

function store(entry) {
  const isNew = entry.token !== currentToken();
  sessionStorage.setItem(TOKEN, JSON.stringify(entry));
  if (isNew) announceChange();
}

const announceChange = () => dispatchEvent(new Event("tokenchange"));

export const currentToken = () => stored()?.token ?? null;

/** Returns the token in what was pasted, which may be quoted or a whole header, or else null. */
export function parseToken(text) {
  const pasted = /^[\s"']*(?:authorization:\s*)?(?:bearer\s+)?["']?([!-~]+?)[\s"']*$/i;
  return pasted.exec(text)?.[1] ?? null;
}

/** Signs in every tab. */
export function signIn(token) {
  // The clock may have been set back since the last sign-out.
  const time = Math.max(Date.now(), Number(localStorage.getItem(SIGN_OUT_TIME)) + 1);
  otherTabs.postMessage({ token, time });
  store({ token, time });
}

/** Signs out every tab. */
export function signOut() {
  localStorage.setItem(SIGN_OUT_TIME, Math.max(Date.now(), stored()?.time ?? 0));
  forgetToken();
  announceChange();
}

/** Drops a token that was refused. Each other tab finds that out by itself. */
export const forgetToken = () => sessionStorage.removeItem(TOKEN);

/** Takes the token from a URL that local mode printed, or else asks the other tabs for theirs. */
export function findToken() {
  const given = new URLSearchParams(location.search).get("token");
  if (given !== null) history.replaceState(null, "", location.pathname + location.hash);
  const token = parseToken(given ?? "");
  if (token) signIn(token);
  else if (!stored()) otherTabs.postMessage("request");
}

otherTabs.onmessage = ({ data }) => {
  const own = stored();
  if (data === "request") {
    if (own) otherTabs.postMessage(own);
  } else if (!own || data.time > own.time) {
    store(data);
  }
};

addEventListener("storage", ({ key }) => key === SIGN_OUT_TIME && announceChange());
