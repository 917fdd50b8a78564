package io.coxswain.progress;

import java.util.regex.Pattern;

/** The words that say what a bar or a line is about. */
enum Keywords {
  TRAINING("train(?:ing)?|(?:pre|re)train(?:ing)?|fine-?tun(?:e|ing)|epochs?"),

  EVALUATION(
      "val|valid|validat(?:e|ing|ion)|eval|evaluat(?:e|ing|ion)|test(?:ing)?|sanity"
          + "|predict(?:ing|ions?)?|infer(?:ence)?|sampling|generat(?:e|ing|ion)"),

  /** Work around the training, which is progress once the training has begun. */
  PREPARATION(
      "(?:down|up|re)?load(?:ing|ed)?|fetch(?:ing)?|sav(?:e|ed|ing)|writing|reading|shards"
          + "|(?:pre)?process(?:ing)?+(?! \\d)|prepar(?:e|ing)|tokeniz(?:e|er|ing)|extracting"
          + "|resolving|scanning|cach(?:e|ing)|convert(?:ing)?|casting|building|creating|copying"
          + "|indexing|packing|grouping|applying|computing|encoding|parsing|flattening|truncating"
          + "|compil(?:e|ing)|capturing|autotun(?:e|ing)|install(?:ing)?|initiali[sz](?:e|ing)"
          + "|calibrat(?:ing|ion)|finding|setup|setting|resum(?:e|ed|ing)|restor(?:e|ed|ing)"
          + "|(?:re)?start(?:ing)?+ (?:training )?(?:at|from)|continuing|skipping|found"),

  /** A line with one of these and no loss is a setting, or comes from a thread that only waits. */
  NO_PROGRESS(
      "namespace|config(?:uration)?|args|arguments|options|settings|h(?:yper)?param(?:eter)?s"
          + "|(?:max|num|warmup|logging|save|eval|total)_(?:train_)?(?:step|iter|epoch)s?"
          + "|batch_size|weight_decay|num_workers|output_dir"
          + "|scheduler?|will|every|until|heartbeat|waiting|retry(?:ing)?|polling");

  private final Pattern pattern;

  Keywords(String words) {
    // A word in a path, a module's name or a host's name says nothing about the line.
    pattern =
        Pattern.compile(
            "(?<![a-z/.-])(?:" + words + ")(?![a-z]|[.-]\\w)", Pattern.CASE_INSENSITIVE);
  }

  boolean occurIn(String text) {
    return pattern.matcher(text).find();
  }
}
