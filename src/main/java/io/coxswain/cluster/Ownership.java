package io.coxswain.cluster;

import io.coxswain.job.JobKey;

/** Which jobs this process may write to. The answers hold only for the moment of asking. */
public interface Ownership {
  /** For a process that has no peers. */
  Ownership SOLE =
      new Ownership() {
        @Override
        public boolean owns(JobKey job) {
          return true;
        }

        @Override
        public boolean leads() {
          return true;
        }
      };

  boolean owns(JobKey job);

  /** Whether this is the one process that does cluster-wide work, such as autoscaling. */
  boolean leads();
}
