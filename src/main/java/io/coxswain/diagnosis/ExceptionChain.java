package io.coxswain.diagnosis;

import io.coxswain.diagnosis.Traceback.Origin;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Exceptions that Python printed as one failure, in the order in which it printed them. */
record ExceptionChain(List<Traceback> links) {
  private static final int MAX_LINKS = 16;
  private static final Set<String> WORKER_ENTRY_POINTS =
      Set.of("_bootstrap", "_bootstrap_inner", "_wrap");

  static List<ExceptionChain> group(List<Traceback> all) {
    Set<Traceback> continued = Collections.newSetFromMap(new IdentityHashMap<>());
    all.forEach(traceback -> continued.add(traceback.earlier()));
    List<ExceptionChain> chains = new ArrayList<>();
    for (Traceback last : all) {
      if (!continued.contains(last)) {
        List<Traceback> links = new ArrayList<>();
        for (Traceback t = last; t != null && links.size() < MAX_LINKS; t = t.earlier()) {
          links.add(0, t);
        }
        chains.add(new ExceptionChain(links));
      }
    }
    return chains;
  }

  Traceback last() {
    return links.get(links.size() - 1);
  }

  Origin origin() {
    return links.get(0).origin();
  }

  /** A caught exception's traceback begins at the function that caught it. */
  boolean isUncaught() {
    Traceback outer = links.get(0);
    for (int i = 1; i < links.size() && links.get(i).origin() != Origin.NESTED; i++) {
      outer = links.get(i);
    }
    return outer.end().hasRankTag()
        || (!outer.frames().isEmpty() && outer.frames().get(0).isEntryPoint());
  }

  /** The exception of a thread or a child process is often why the main thread fails next. */
  boolean endedAWorker() {
    List<Frame> frames = last().frames();
    return !frames.isEmpty() && WORKER_ENTRY_POINTS.contains(frames.get(0).function());
  }

  /** The exception that says most about the failure. */
  Traceback error() {
    Traceback error = last();
    for (int i = links.size() - 2; i >= 0; i--) {
      if (saysMore(links.get(i), links.get(i + 1).origin(), error)) {
        error = links.get(i);
      }
    }
    return error;
  }

  /** If an exception has only a library's frames, the others of its chain lead to the user's. */
  String location(Traceback error) {
    List<Frame> frames = new ArrayList<>();
    links.forEach(traceback -> frames.addAll(traceback.frames()));
    frames.addAll(error.frames());
    return Frame.location(frames);
  }

  private static boolean saysMore(Traceback earlier, Origin link, Traceback chosen) {
    if (link == Origin.NESTED || earlier.isFromLauncher()) {
      return false;
    }
    Optional<Signature> earlierRow = earlier.signature().filter(row -> !row.summary().isEmpty());
    Optional<Signature> chosenRow = chosen.signature().filter(row -> !row.summary().isEmpty());
    if (earlierRow.isPresent()) {
      return chosenRow.isEmpty() || !earlierRow.get().code().blamesPeer();
    }
    if (chosenRow.isPresent()) {
      // A rank that fails and then meets its peers in a finally block is still the culprit.
      return chosenRow.get().code().blamesPeer()
          && link == Origin.RAISED_DURING
          && Frame.hasUserCode(earlier.frames())
          && !earlier.type().equals("StopIteration");
    }
    // A process pool raises its worker's exception again, from a copy that has the worker's frames.
    return link == Origin.RAISED_FROM && earlier.type().equals(chosen.type());
  }
}
