// Follows one job. It polls instead of using the event stream, because a replica can change
// without any change to the job's summary.

import { get, poll, withQuery } from "./api.js";
import { jobPath } from "./route.js";
import { session } from "./session.js";

const JOB_POLL_MS = 2000;
const RECORD_POLL_MS = 5000;

/**
 * Keeps to the job that it finds first, even if another takes its name. After each poll it calls
 * onChange with an object that has:
 *
 *   job          the last details that were seen, or null
 *   isDeleted    whether that job has been deleted
 *   successor    the job that has the name now, if that is another
 *   error        why the last poll failed, if it did
 *   record       the job's attempts, series and time from the history, or null
 *   recordError why the record could not be read, if so
 *
 * Resolves once the job and its record have each been asked for once.
 */
export async function watchJob(identity, onChange, signal) {
  const state = { job: null, isDeleted: false, successor: null, record: null };
  const path = jobPath(identity);
  let uid = identity.uid;
  let firstRecord = null;
  let finalRecord = null;

  const find = (query) =>
    get(withQuery(path, query), signal).catch((error) => {
      if (error.status === 404) return null;
      throw error;
    });

  /** A name that no job has now means the last job that had it. */
  async function findFirst() {
    try {
      return await get(path, signal);
    } catch (error) {
      if (error.status !== 404 || !session?.history) throw error;
      const record = await get(`${path}/history`, signal);
      return get(withQuery(path, { uid: record.uid }), signal);
    }
  }

  async function loadJob() {
    const job = await (uid ? find({ uid }) : findFirst());
    uid ||= job.uid;
    const isDeleted = !job || Boolean(job.deletionTime);
    const named = isDeleted ? await find({}) : null;
    const successor = named?.uid === uid ? null : named;
    return { job: job ?? state.job, isDeleted, successor };
  }

  function onJob({ value, error }) {
    Object.assign(state, value, { error });
    if (error?.status === 403) Object.assign(state, { job: null, record: null });
    if (state.job && session?.history) {
      firstRecord ??= poll(loadRecord, onRecord, RECORD_POLL_MS, signal);
    }
    onChange(state);
  }

  async function loadRecord() {
    if (finalRecord) return finalRecord;
    const isFinal = Boolean(state.job?.deletionTime);
    const record = await get(withQuery(`${path}/history`, { uid }), signal);
    if (isFinal) finalRecord = record;
    return record;
  }

  function onRecord({ value, error }) {
    Object.assign(state, { record: value ?? state.record, recordError: error });
    onChange(state);
  }

  await poll(loadJob, onJob, JOB_POLL_MS, signal);
  await firstRecord;
}
