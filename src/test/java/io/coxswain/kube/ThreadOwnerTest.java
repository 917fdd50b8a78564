package io.coxswain.kube;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ThreadOwnerTest {
  private final ThreadOwner owner = new ThreadOwner();

  @Test
  void theFirstThreadToAskStaysTheOwner() {
    assertThat(owner.isCurrent()).isTrue();
    assertThat(isCurrentOnAnotherThread()).isFalse();
    assertThat(owner.isCurrent()).isTrue();
  }

  @Test
  void theThreadThatBuiltItHasNoClaim() {
    assertThat(isCurrentOnAnotherThread()).isTrue();
    assertThat(owner.isCurrent()).isFalse();
  }

  private boolean isCurrentOnAnotherThread() {
    return CompletableFuture.supplyAsync(owner::isCurrent, task -> new Thread(task).start()).join();
  }
}
