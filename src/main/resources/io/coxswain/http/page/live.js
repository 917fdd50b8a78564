// Keeps an up-to-date copy of every job that the user may list.

import { get, listen, pause } from "./api.js";

const RETRY_MS = 2000;

/** Calls onJobs with the jobs by UID after each change, and onError when the connection fails. */
export async function followJobs(onJobs, onError, signal) {
  while (!signal.aborted) {
    const connection = new AbortController();
    const either = AbortSignal.any([signal, connection.signal]);
    // All tabs share the browser's six connections to a server, so a hidden tab disconnects.
    addEventListener("visibilitychange", () => connection.abort(), { signal: either });
    const opened = performance.now();
    const error = await follow(onJobs, either).catch((cause) => cause);
    // The operator ends a healthy stream when the user's permissions change. That is no failure.
    const hasFailed = !either.aborted && !(error.wasLive && performance.now() - opened > RETRY_MS);
    if (hasFailed) onError(error);
    connection.abort();
    await pause(hasFailed ? RETRY_MS : 0);
  }
}

/** Opens the stream, lists, then applies the buffered events, so that no change is missed. */
async function follow(onJobs, signal) {
  const jobs = new Map();
  const apply = (type, job) => {
    if (type === "changed") jobs.set(job.uid, job);
    if (type === "deleted") jobs.delete(job.uid);
  };
  let buffered = [];
  const stream = await listen((type, job) => {
    if (buffered) return buffered.push([type, job]);
    apply(type, job);
    onJobs(jobs);
  }, signal);
  const listed = list(jobs, signal).then(() => {
    for (const [type, job] of buffered) apply(type, job);
    buffered = null;
    onJobs(jobs);
  });
  await Promise.all([listed, stream.ended]).catch((error) => {
    throw Object.assign(error, { wasLive: buffered === null });
  });
}

async function list(jobs, signal) {
  for (let cursor = ""; cursor !== null; ) {
    const page = await get(`jobs?limit=1000&cursor=${cursor}`, signal);
    for (const job of page.items) jobs.set(job.uid, job);
    cursor = page.next;
  }
}
