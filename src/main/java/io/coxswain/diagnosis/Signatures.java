package io.coxswain.diagnosis;

import static io.coxswain.diagnosis.Signature.Basis.DOCS;
import static io.coxswain.diagnosis.Signature.Basis.LOGS;
import static io.coxswain.diagnosis.Signature.row;
import static io.coxswain.model.status.ReasonCode.COLLECTIVE_TIMEOUT;
import static io.coxswain.model.status.ReasonCode.CUDA_ERROR;
import static io.coxswain.model.status.ReasonCode.DEVICE_FAULT;
import static io.coxswain.model.status.ReasonCode.GPU_OUT_OF_MEMORY;
import static io.coxswain.model.status.ReasonCode.JAX_ERROR;
import static io.coxswain.model.status.ReasonCode.KILLED_BY_SIGNAL;
import static io.coxswain.model.status.ReasonCode.NCCL_ERROR;
import static io.coxswain.model.status.ReasonCode.OUT_OF_MEMORY;
import static io.coxswain.model.status.ReasonCode.PEER_LOST;
import static io.coxswain.model.status.ReasonCode.TENSORFLOW_ERROR;
import static io.coxswain.model.status.ReasonCode.XGBOOST_ERROR;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The table of known errors. The first row that matches decides, so exact rows come first. */
final class Signatures {
  private static final String TYPE = "";
  private static final String NO_GPU_MEMORY = "out of GPU memory";
  private static final String LOST = "lost its connection to a peer";
  private static final String TIMED_OUT = "timed out waiting for a peer";

  /** Shows that a connection was to a training peer, and not to a store or a database. */
  private static final String TRAINING_LIBRARIES =
      "gloo/|gloo::|gloo |[c10d]|c10d::|tcpstore|distnetworkerror|diststoreerror"
          + "|distbackenderror|nccl error|ncclsystemerror|nccl warn"
          + "|torch/distributed/distributed_c10d|torch/distributed/c10d_logger"
          + "|torch/distributed/rendezvous|torch/distributed/elastic/"
          + "|torch/distributed/rpc/|torch/nn/parallel/distributed|src/collective/|rabit/"
          + "|jax/_src/distributed|jax distributed service|coordination service"
          + "|coordinationservice|from remote target /job:|collective ops"
          + "|collective has timed out|horovodinternalerror|mpi.exception"
          + "|paddle/distributed/";

  private static final List<Signature> TABLE =
      List.of(
          // Hardware comes first, because its faults are reported as CUDA or NCCL errors.
          row(
                  DEVICE_FAULT,
                  "a GPU had an uncorrectable ECC error",
                  DOCS,
                  "uncorrectable ecc error|ecc_uncorrectable|cudaerroreccuncorrectable")
              .onAnyLine(),
          row(
                  DEVICE_FAULT,
                  "a GPU had an NVLink error",
                  DOCS,
                  "uncorrectable nvlink error|nvlink_uncorrectable"
                      + "|invalid access of peer gpu memory over nvlink")
              .onAnyLine(),
          row(
                  DEVICE_FAULT,
                  "a GPU has fallen off the bus",
                  DOCS,
                  "fallen off the bus|gpu is lost|unable to determine the device handle for gpu")
              .onAnyLine(),
          row(DEVICE_FAULT, "the GPU driver reported an Xid error", DOCS, "nvrm: xid").onAnyLine(),

          // Memory.
          row(
              GPU_OUT_OF_MEMORY,
              NO_GPU_MEMORY,
              DOCS,
              "cuda out of memory|hip out of memory|cuda error: out of memory"
                  + "|cuda_error_out_of_memory|cudaerrormemoryallocation"
                  + "|cublas_status_alloc_failed|cudnn_status_alloc_failed|torch.outofmemoryerror"
                  + "|cuda.outofmemoryerror|cuda.memory.outofmemoryerror"
                  + "|out of memory error on gpu"),
          row(
                  GPU_OUT_OF_MEMORY,
                  NO_GPU_MEMORY,
                  DOCS,
                  "cuda failure 'out of memory'|cuda failure 2 'out of memory'")
              .onAnyLine(),
          row(
                  GPU_OUT_OF_MEMORY,
                  NO_GPU_MEMORY,
                  DOCS,
                  "oom when allocating|failed to allocate memory")
              .within("device:gpu|gpu_0_bfc"),
          row(
              GPU_OUT_OF_MEMORY,
              NO_GPU_MEMORY,
              DOCS,
              "out of memory while trying to allocate"
                  + "|resource_exhausted: failed to allocate request"),
          row(
              OUT_OF_MEMORY,
              "out of shared memory",
              DOCS,
              "out of shared memory|insufficient shared memory"
                  + "|unable to allocate shared memory|unable to write to file </torch_"
                  + "|error while creating shared memory segment"),
          row(
              OUT_OF_MEMORY,
              "out of memory",
              LOGS,
              "memoryerror|bad_alloc|defaultcpuallocator|cannot allocate memory"
                  + "|oom when allocating|out of memory allocating"),

          // A tracker that cannot listen fails in the same code as one that has lost a peer.
          row(XGBOOST_ERROR, TYPE, DOCS, "address already in use|failed to bind")
              .within("src/collective/"),

          // Victims. Words that any client of any server might print need the context of training.
          row(
              PEER_LOST,
              LOST,
              DOCS,
              "ncclremoteerror|remote process exited or there was a network error"),
          row(
                  COLLECTIVE_TIMEOUT,
                  TIMED_OUT,
                  DOCS,
                  "watchdog caught collective operation timeout"
                      + "|observed flight recorder dump signal from another rank"
                      + "|received a dump signal")
              .onAnyLine(),
          row(
              COLLECTIVE_TIMEOUT,
              TIMED_OUT,
              LOGS,
              "rendezvoustimeouterror|failed to pass monitoredbarrier"
                  + "|timed out initializing process group|clients joined|wait timeout after"),
          row(
                  PEER_LOST,
                  LOST,
                  LOGS,
                  "connection closed by|connection reset|connection refused|broken pipe"
                      + "|socket closed|socket unexpectedly closed|failed to recv|failed to connect"
                      + "|connectfullmesh failed|no route to host|read error"
                      + "|connection was likely closed|software caused connection abort")
              .within(TRAINING_LIBRARIES),
          row(
                  COLLECTIVE_TIMEOUT,
                  TIMED_OUT,
                  LOGS,
                  "timed out|socket timeout|poll timeout|connect timeout|application timeout"
                      + "|deadline_exceeded|deadline exceeded|deadlineexceedederror")
              .within(TRAINING_LIBRARIES),
          row(
              PEER_LOST,
              LOST,
              DOCS,
              "rendezvousconnectionerror|rendezvousclosederror|horovod has been shut down"
                  + "|psunavailableerror|mpi_err_proc_failed"),
          row(
                  PEER_LOST,
                  LOST,
                  LOGS,
                  "unavailable|aborted|cancelled|heartbeat|another task died|other tasks died")
              .within(
                  "coordination service|coordinationservice|coordination_service"
                      + "|jax distributed service|collective ops|from remote target /job:"
                      + "|collectivereduce|collectivegather|collectivebcast|cluster check alive"),
          row(
                  PEER_LOST,
                  LOST,
                  LOGS,
                  "- [allreduce|- [allgather|- [broadcast|- [loop.cc|- [socket.h")
              .within("src/collective/"),
          row(
                  PEER_LOST,
                  LOST,
                  DOCS,
                  "has lost communication with a remote daemon"
                      + "|lost communication with remote daemon"
                      + "|an mpi communication peer process has unexpectedly disconnected"
                      + "|mca_btl_tcp_frag_recv: readv failed")
              .onAnyLine(),
          // MPICH's proxies print the same assertion after a rank's own crash, but mpiexec does
          // not.
          row(PEER_LOST, LOST, DOCS, "] control_cb (")
              .within("assert (!closed) failed")
              .onAnyLine(),
          row(PEER_LOST, LOST, LOGS, "eof (|econnreset|econnrefused|epipe").within("tensorpipe/"),

          // Signals that reach the program as an exception.
          row(
                  KILLED_BY_SIGNAL,
                  "a DataLoader worker was killed",
                  LOGS,
                  "is killed by signal|) exited unexpectedly")
              .within("dataloader worker"),

          // Errors of a library that have no more exact row above.
          row(
              NCCL_ERROR,
              "an NCCL error",
              DOCS,
              "nccl error|ncclsystemerror|ncclinternalerror|ncclinvalid|ncclunhandled"
                  + "|nccl communicator was aborted|nccl operation|watchdog got stuck"),
          row(
              CUDA_ERROR,
              "a CUDA error",
              DOCS,
              "cuda error|cuda_error_|cuda runtime error|cudnn error|cudnn_status_"
                  + "|cublas_status_|device-side assert|hip error|no cuda gpus are available"
                  + "|found no nvidia driver|nvidia driver on your system is too old"
                  + "|cuda driver version is insufficient|cuda unknown error"),
          row(TENSORFLOW_ERROR, TYPE, LOGS, "tensorflow.python.framework.errors"),
          row(JAX_ERROR, TYPE, LOGS, "jax.errors.|jax._src.|jaxruntimeerror|xlaruntimeerror"),
          row(XGBOOST_ERROR, TYPE, LOGS, "xgboosterror|dmlc::error"));

  private static final List<Signature> STANDING_ALONE =
      TABLE.stream().filter(Signature::standsAlone).toList();

  private Signatures() {}

  /** The row for an error's message, which was raised in the file at {@code path}. */
  static Optional<Signature> ofMessage(String message, String path) {
    return first(TABLE, message, path);
  }

  /** The row for a line that is not known to be part of an error. */
  static Optional<Signature> ofLine(String text) {
    return first(STANDING_ALONE, text, "");
  }

  private static Optional<Signature> first(List<Signature> rows, String text, String path) {
    String lowerCase = text.toLowerCase(Locale.ROOT);
    return rows.stream().filter(row -> row.matches(lowerCase, path)).findFirst();
  }
}
