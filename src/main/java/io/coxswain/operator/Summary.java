package io.coxswain.operator;

import io.coxswain.job.ChildKind;
import io.coxswain.job.Notice;
import io.coxswain.plan.Action;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The events for a batch of writes: one for all its pods and Services, however many. */
final class Summary {
  private Summary() {}

  /** The verb is Create or Delete. */
  static List<Notice> of(String verb, List<? extends Action> done) {
    Map<ChildKind, List<String>> names = new EnumMap<>(ChildKind.class);
    done.forEach(
        action ->
            names.computeIfAbsent(action.kind(), unused -> new ArrayList<>()).add(action.name()));
    List<String> services =
        names.containsKey(ChildKind.POD) ? names.remove(ChildKind.SERVICE) : null;
    List<Notice> notices = new ArrayList<>();
    names.forEach(
        (kind, members) -> {
          String also =
              kind == ChildKind.POD && services != null
                  ? ", and " + list(ChildKind.SERVICE, services)
                  : "";
          notices.add(
              Notice.normal(
                  "Successful" + verb + kind.kind().name(),
                  verb + "d " + list(kind, members) + also));
        });
    return notices;
  }

  private static String list(ChildKind kind, List<String> names) {
    String first = kind.kind().name() + " " + Collections.min(names);
    return names.size() == 1 ? first : first + " and " + (names.size() - 1) + " more";
  }
}
