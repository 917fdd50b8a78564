package io.coxswain.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.model.status.ErrorReport;
import io.coxswain.model.status.ReasonCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Errors that need a GPU or a cluster. These lines are composed, and come from no real run. */
class DocumentedErrorsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          GPU_OUT_OF_MEMORY | torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2 GiB
          GPU_OUT_OF_MEMORY | ResourceExhaustedError: OOM when allocating tensor on /device:GPU:0
          GPU_OUT_OF_MEMORY | XlaRuntimeError: Out of memory while trying to allocate 8 bytes.
          OUT_OF_MEMORY | RuntimeError: DataLoader worker is killed by signal: out of shared memory
          DEVICE_FAULT | RuntimeError: CUDA error: uncorrectable ECC error encountered
          DEVICE_FAULT | RuntimeError: CUDA error: uncorrectable NVLink error detected
          CUDA_ERROR | torch.AcceleratorError: CUDA error: device-side assert triggered
          CUDA_ERROR | RuntimeError: cuDNN error: CUDNN_STATUS_EXECUTION_FAILED
          NCCL_ERROR | torch.distributed.DistBackendError: NCCL error in: a.cpp:1, invalid usage
          NCCL_ERROR | RuntimeError: NCCL Error 1: unhandled cuda error
          PEER_LOST | torch.distributed.DistBackendError: NCCL error: ncclRemoteError
          PEER_LOST | DistBackendError: NCCL error: socketStartConnect: Connection refused
          PEER_LOST | HorovodInternalError: Horovod has been shut down.
          XGBOOST_ERROR | XGBoostError: src/collective/result.cc:78: - [socket.h:1]: Failed to bind
          PYTHON_EXCEPTION | botocore.exceptions.ReadTimeoutError: Read timed out
          """)
  void anExceptionIsKnownByItsMessage(ReasonCode code, String line) {
    String log =
        "Traceback (most recent call last):\n  File \"a.py\", line 8, in <module>\n" + line;

    assertThat(ErrorFinder.find(log, 1).map(ErrorReport::reason)).contains(code);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          DEVICE_FAULT | NVRM: Xid (PCI:0000:3b:00): 48, pid=7
          DEVICE_FAULT | GPU 0000:3b:00.0: GPU has fallen off the bus.
          GPU_OUT_OF_MEMORY | node:1:2 [3] alloc.h:1 NCCL WARN Cuda failure 'out of memory'
          COLLECTIVE_TIMEOUT | [rank0]:[E101 00:00:00] Watchdog caught collective operation timeout
          PEER_LOST | PRTE has lost communication with a remote daemon.
          PEER_LOST | [mpiexec@a] control_cb (mpiexec/pmiserv_cb.c:280): assert (!closed) failed
          """)
  void aLineOutranksTheAbortThatFollowsIt(ReasonCode code, String line) {
    String log = line + "\nE0101 00:00:01 api.py:1] failed (exitcode: -6) local_rank: 0";

    assertThat(ErrorFinder.find(log, 1).map(ErrorReport::reason)).contains(code);
  }

  @ParameterizedTest
  @CsvSource({"-9, a rank was killed by SIGKILL", "2, a rank exited with code 2 and no traceback"})
  void deepSpeedSaysHowARankEnded(int code, String summary) {
    String log = "worker-0: [2025-01-01 00:00:00] [ERROR] ['train.py'] exits with return code = ";

    assertThat(ErrorFinder.find(log + code, 1).map(ErrorReport::summary)).contains(summary);
  }

  @Test
  void anMpichProxyThatIsCleanedUpHasLostNoPeer() {
    String log =
        "[proxy:0@a] HYD_pmcd_pmip_control_cmd_cb (proxy/pmip_cb.c:490): assert (!closed) failed";

    assertThat(ErrorFinder.find(log, 255)).isEmpty();
  }
}
