package io.coxswain.framework.trainingjob;

import io.coxswain.model.rules.FailureRule;
import io.coxswain.model.rules.Verdict;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A TrainingJob's master and parameter servers are always replaced, and that costs nothing. */
final class ServerFailureRule implements FailureRule {
  @Override
  public Verdict verdictOf(@Nullable Integer exitCode, Verdict byPolicy) {
    return Verdict.DISRUPTED;
  }

  @Override
  public <T> Optional<T> counted(T failure) {
    return Optional.empty();
  }

  @Override
  public boolean isRequired() {
    return false;
  }
}
