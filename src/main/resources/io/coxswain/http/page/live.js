// Keeps a copy of every job that the user may see.

import { get, listen, rest } from "./api.js";

const RETRY_MS = 2000;

/** Calls onJobs with a map by UID after each change, and onError after each break. */
export async function followJobs(onJobs, onError, signal) {
  while (!signal.aborted) {
    const connection = new AbortController();
    const either = AbortSignal.any([signal, connection.signal]);
    // A browser has six connections to a server for all its tabs, so a hidden one lets go.
    addEventListener("visibilitychange", () => connection.abort(), { signal: either });
    try {
      await follow(onJobs, either);
    } catch (error) {
      if (!either.aborted) onError(error);
    }
    const pause = connection.signal.aborted ? 0 : RETRY_MS;
    connection.abort();
    await rest(pause);
  }
}

/** The stream opens before the list is read and is applied after it, so no change is missed. */
async function follow(onJobs, signal) {
  const jobs = new Map();
  const apply = (type, job) => {
    if (type === "changed") jobs.set(job.uid, job);
    if (type === "deleted") jobs.delete(job.uid);
  };
  let early = [];
  const stream = await listen((type, job) => {
    if (early) return early.push([type, job]);
    apply(type, job);
    onJobs(jobs);
  }, signal);
  const listed = list(jobs, signal).then(() => {
    early.forEach(([type, job]) => apply(type, job));
    early = null;
    onJobs(jobs);
  });
  await Promise.all([listed, stream.ended]);
}

async function list(jobs, signal) {
  for (let cursor = ""; cursor !== null;) {
    const page = await get(`jobs?limit=1000&cursor=${cursor}`, signal);
    page.items.forEach((job) => jobs.set(job.uid, job));
    cursor = page.next;
  }
}
