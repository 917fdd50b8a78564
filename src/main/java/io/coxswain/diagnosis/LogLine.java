package io.coxswain.diagnosis;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One line of a log, without the tags that launchers put before it.
 *
 * @param number its position in the log, from 0
 * @param source its tags, which tell apart the ranks that share a log
 */
record LogLine(int number, String source, String text) {
  /** Longer lines are cut, which bounds the work of every pattern that reads one. */
  private static final int MAX_LENGTH = 2000;

  private static final int MAX_TAGS = 4;

  private static final Pattern TAG =
      Pattern.compile(
          "\\[[a-z_]{1,20}+\\d{1,6}+]:" // PyTorch's [rank1]: and torchrun's [default1]:
              + "|\\[[\\w@.,:-]{1,100}+] ?<std(?:out|err)>:" // Open MPI and Horovod
              + "|\\[\\d{1,6}+](?= )"); // MPICH

  /** A prefix of pdsh or srun looks like ordinary text, except before the start of a traceback. */
  private static final Pattern HOST_BEFORE_TRACEBACK =
      Pattern.compile("([\\w.-]{1,100}+): (?:\\[rank\\d|Traceback \\(most|  File \"|\\[20\\d\\d-)");

  private static final Pattern RANK_TAG = Pattern.compile("\\[rank\\d{1,6}+]:");

  static List<LogLine> split(String log) {
    List<String> texts = log.lines().toList();
    Set<String> hosts = hosts(texts);
    List<LogLine> lines = new ArrayList<>();
    for (String text : texts) {
      lines.add(parse(lines.size(), text, hosts));
    }
    return lines;
  }

  /** PyTorch adds its tag only in the hook that prints an uncaught exception. */
  boolean hasRankTag() {
    return source.contains("[rank");
  }

  private static Set<String> hosts(List<String> texts) {
    Set<String> hosts = new HashSet<>();
    for (String text : texts) {
      Matcher host = HOST_BEFORE_TRACEBACK.matcher(text);
      if (host.lookingAt() && !Character.isUpperCase(text.charAt(0))) {
        hosts.add(host.group(1));
      }
    }
    return hosts;
  }

  private static LogLine parse(int number, String whole, Set<String> hosts) {
    int colon = whole.indexOf(':');
    boolean hasHost = colon > 0 && hosts.contains(whole.substring(0, colon));
    StringBuilder source = new StringBuilder(hasHost ? whole.substring(0, colon + 1) : "");
    String text = withoutProgressBar(hasHost ? after(whole, colon + 1) : whole);
    for (int i = 0; i < MAX_TAGS && text.startsWith("["); i++) {
      Matcher tag = TAG.matcher(text);
      if (!tag.lookingAt()) {
        break;
      }
      source.append(tag.group());
      text = after(text, tag.end());
    }
    return new LogLine(number, source.toString(), cut(text).stripTrailing());
  }

  /** A bar does not end its line, so a traceback can begin behind it. */
  private static String withoutProgressBar(String text) {
    if (!text.endsWith("Traceback (most recent call last):") || TAG.matcher(text).lookingAt()) {
      return cut(text);
    }
    String end = text.substring(Math.max(0, text.length() - MAX_LENGTH));
    Matcher tag = RANK_TAG.matcher(end);
    return tag.find() ? end.substring(tag.start()) : end;
  }

  /** Drops the blank that some launchers put after a tag. Python indents by an even number. */
  private static String after(String text, int tagEnd) {
    int end = tagEnd;
    while (end < text.length() && text.charAt(end) == ' ') {
      end++;
    }
    return text.substring(tagEnd + (end - tagEnd) % 2);
  }

  private static String cut(String text) {
    return text.length() > MAX_LENGTH ? text.substring(0, MAX_LENGTH) : text;
  }
}
