package io.coxswain.plan.reason;

/** What can hold a job up, with what its owner most needs to know first. */
public enum Obstacle {
  HELD_FAILURE,
  REFUSAL,
  LOST_NODE,
  FINISHING,
  NAME_TAKEN,
  QUEUE,
  OLD_POD,
  RETRY_DELAY,
  POD_TROUBLE,
  START_ORDER,
  UNREADABLE_LOG
}
