package io.coxswain.progress;

import io.coxswain.progress.Sample.Kind;
import io.coxswain.text.LogPattern;
import java.util.List;
import java.util.Map;

/** Reads a log with the user's pattern. Every match belongs to the training's counter. */
record CustomParser(LogPattern pattern) implements LineParser {
  @Override
  public void parse(List<String> redraws, Listener listener) {
    for (String text : redraws) {
      Map<String, String> groups = pattern.groupsIn(text);
      Long step = Numbers.count(groups.get("step"));
      Double loss = Numbers.decimal(groups.get("loss"));
      if (step != null) {
        long total = Numbers.countOrZero(groups.get("total"));
        listener.onSample(Sample.of("custom", Kind.TRAINING, step, total).withLoss(loss));
      } else if (loss != null) {
        listener.onLoss(loss);
      }
    }
  }
}
