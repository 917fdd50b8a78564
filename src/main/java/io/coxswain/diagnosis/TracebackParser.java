package io.coxswain.diagnosis;

import io.coxswain.diagnosis.Traceback.Origin;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the Python tracebacks of one source, line by line. */
final class TracebackParser {
  private static final String HEADER = "Traceback (most recent call last)";
  private static final int MAX_MESSAGE_LINES = 400;
  private static final int MAX_STRAY_LINES = 20;

  private static final Pattern EXCEPTION =
      Pattern.compile("([A-Za-z_][\\w.<>]{0,200}+)(?::|$| \\(\\d)");

  /** Other output can land inside a traceback, so a word must look like the name of a type. */
  private static final Pattern TYPE_NAME =
      Pattern.compile(
          "\\w*(?:Error|Exception)|_?[A-Z]++[a-z]++[A-Z][A-Za-z]*+|Empty|Full|Timeout|Abort");

  /** Ranks without tags that fail at once write their types one after the other. */
  private static final Pattern DOUBLED_TYPE =
      Pattern.compile("(\\w{1,60}?Error)(?=[A-Z]\\w*Error)");

  private static final Pattern GROUP_MARGIN = Pattern.compile(" {2,40}+[|+](?: |$)");
  private static final Pattern NATIVE_FRAME =
      Pattern.compile(
          " *+(?:frame #\\d|\\[bt] |Stack trace:|Exception raised from |C\\+\\+ CapturedTraceback"
              + "|#\\d++ |@ ++0x)");
  private static final Pattern LOG_RECORD =
      Pattern.compile(
          "\\[?[IWEF]\\d{3,4} |\\[?\\d{4}-\\d\\d-\\d\\d|(?:INFO|WARNING|ERROR)\\b|-{20}|={20}"
              + "|\\[\\d\\d:\\d\\d:\\d\\d]|terminate called|Fatal Python error|\\+-");
  private static final Pattern IGNORED =
      Pattern.compile("Exception ignored |--- Logging error|\\bWARN(?:ING)?\\b.*(?i:retry|ignor)");
  private static final Pattern LOGGED = Pattern.compile("\\b(?:ERROR|WARNING|CRITICAL)\\b");

  private final List<Traceback> found;
  private List<Frame> frames = new ArrayList<>();
  private List<String> lines = new ArrayList<>();
  private List<String> message = new ArrayList<>();
  private Origin origin = Origin.UNKNOWN;
  private String type = "";
  private String previousText = "";
  private boolean open;
  private boolean inGroup;
  private boolean quotesUserCode;
  private int frameIndent;
  private int strayLines;
  private @Nullable LogLine end;
  private @Nullable Traceback last;

  private TracebackParser(List<Traceback> found) {
    this.found = found;
  }

  /** Every traceback of a log, in the order of their exception lines. */
  static List<Traceback> parse(List<LogLine> log) {
    List<Traceback> found = new ArrayList<>();
    Map<String, TracebackParser> bySource = new LinkedHashMap<>();
    for (LogLine line : log) {
      bySource.computeIfAbsent(line.source(), source -> new TracebackParser(found)).accept(line);
    }
    bySource.values().forEach(TracebackParser::close);
    found.sort(Comparator.comparingInt(traceback -> traceback.end().number()));
    return found;
  }

  private void accept(LogLine line) {
    String text = withoutGroupMargin(line.text());
    // An exception's message can itself begin with the traceback of another process.
    boolean endsStack = open && end == null && !typeOf(text).isEmpty();
    if (isHeader(text) && !endsStack) {
      // A second header among the frames is that of another rank, which has no tag.
      if (!open || end != null || strayLines > 0) {
        begin(originOf(text));
        lines.add(HEADER + ":");
      }
    } else if (!open) {
      // A syntax error in the script has no header, and the log's start may have been cut off.
      if (Frame.parse(text).isPresent()) {
        begin(Origin.UNKNOWN);
        readStack(line, text);
      }
    } else if (end == null) {
      readStack(line, text);
    } else {
      readMessage(text);
    }
    if (!text.isEmpty()) {
      previousText = text;
    }
  }

  private static boolean isHeader(String text) {
    return text.endsWith(HEADER + ":") || (text.startsWith("╭") && text.contains(HEADER));
  }

  private String withoutGroupMargin(String text) {
    Matcher margin = GROUP_MARGIN.matcher(text);
    boolean hasMargin = margin.lookingAt();
    if (hasMargin && text.contains("Exception Group Traceback")) {
      inGroup = true;
    }
    return inGroup && hasMargin ? text.substring(margin.end()) : text;
  }

  private Origin originOf(String header) {
    if (previousText.contains("was the direct cause of the following exception")) {
      return Origin.RAISED_FROM;
    }
    if (previousText.contains("During handling of the above exception")) {
      return Origin.RAISED_DURING;
    }
    if (header.startsWith("Original ") || previousText.contains("+---------------- 1 -")) {
      return Origin.NESTED;
    }
    if (IGNORED.matcher(previousText.substring(0, Math.min(previousText.length(), 300))).find()) {
      return Origin.IGNORED;
    }
    return LOGGED.matcher(previousText).find() ? Origin.LOGGED : Origin.UNKNOWN;
  }

  private void begin(Origin why) {
    close();
    frames = new ArrayList<>();
    lines = new ArrayList<>();
    message = new ArrayList<>();
    origin = why;
    open = true;
    quotesUserCode = false;
    frameIndent = 2;
    strayLines = 0;
  }

  private void readStack(LogLine line, String text) {
    String stripped = text.stripLeading();
    int indent = text.length() - stripped.length();
    Optional<Frame> frame = Frame.parse(text);
    if (frame.isPresent()) {
      frames.add(frame.get());
      frameIndent = Math.max(indent, 2);
      strayLines = 0;
      lines.add(text);
    } else if (indent >= frameIndent || text.startsWith("│") || text.startsWith("╰")) {
      lines.add(text);
    } else {
      type = typeOf(stripped);
      if (!type.isEmpty()) {
        end = line;
        message.add(stripped);
        lines.add(text);
      } else if (++strayLines > MAX_STRAY_LINES) {
        open = false;
      }
    }
  }

  /** The type that an exception's line names, or nothing if this is some other line. */
  private String typeOf(String text) {
    Matcher exception = EXCEPTION.matcher(text);
    if (!exception.lookingAt()) {
      return "";
    }
    String name = exception.group(1);
    String shortName = name.substring(name.lastIndexOf('.') + 1);
    Matcher doubled = DOUBLED_TYPE.matcher(name);
    if (doubled.lookingAt()) {
      return doubled.group(1);
    }
    boolean qualified =
        shortName.length() < name.length()
            && shortName.matches("[A-Z][A-Za-z]++|(?:gai|h)?error|timeout");
    boolean usual = shortName.endsWith("Error") || shortName.endsWith("Exception");
    boolean plausible = qualified || TYPE_NAME.matcher(shortName).matches();
    return plausible && (usual || strayLines == 0) ? name : "";
  }

  private void readMessage(String text) {
    if (message.size() >= MAX_MESSAGE_LINES
        || LOG_RECORD.matcher(text.stripLeading()).lookingAt()
        || text.startsWith("Exception ignored ")
        || text.startsWith("During handling of the above")
        || text.startsWith("The above exception was")
        || TrainingOutput.isProgress(text)) {
      close();
    } else if (!NATIVE_FRAME.matcher(text).lookingAt()) {
      message.add(text);
      lines.add(text);
      // TensorFlow quotes the frames inside a tf.function as part of its message.
      quotesUserCode |= text.contains("defined at (most recent call last)");
      if (quotesUserCode || message.get(0).endsWith("in user code:")) {
        Frame.parse(text).ifPresent(frames::add);
      }
    }
  }

  private void close() {
    if (end != null) {
      last =
          new Traceback(type, message, frames, lines, end, origin, origin.isLinked() ? last : null);
      found.add(last);
    }
    open = false;
    end = null;
  }
}
