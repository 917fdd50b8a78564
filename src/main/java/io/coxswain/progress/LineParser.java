package io.coxswain.progress;

import java.util.List;

/** Finds the counts and the losses in the lines of one log. */
interface LineParser {
  /** Receives what a line shows, in the order in which it was printed. */
  interface Listener {
    void onSample(Sample sample);

    /** Receives a training loss that was printed without a count. */
    void onLoss(double loss);
  }

  void parse(List<String> redraws, Listener listener);
}
