package io.coxswain.cli.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;

/**
 * A user's file, decoded.
 *
 * @param name for messages
 */
public record TextFile(String name, String text) {
  static final int MAX_BYTES = 8 << 20;

  public static TextFile read(Path file) {
    String name = file.toString();
    if (Files.isDirectory(file)) {
      throw new BadFileException(name, "this is a directory; name the files in it");
    }
    try (InputStream content = Files.newInputStream(file)) {
      return read(name, content);
    } catch (NoSuchFileException e) {
      throw new BadFileException(name, "there is no such file");
    } catch (AccessDeniedException e) {
      throw new BadFileException(name, "permission denied");
    } catch (IOException e) {
      throw unreadable(name, e);
    }
  }

  public static TextFile read(String name, InputStream content) {
    try {
      byte[] bytes = content.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new BadFileException(name, "larger than %d MiB; split it".formatted(MAX_BYTES >> 20));
      }
      return new TextFile(name, decode(name, bytes));
    } catch (IOException e) {
      throw unreadable(name, e);
    }
  }

  /** A file that the jar carries, such as {@code k8s/examples/tfjob-train.yaml}. */
  public static TextFile bundled(String name) {
    try (InputStream content = TextFile.class.getResourceAsStream("/" + name)) {
      return read(name, Objects.requireNonNull(content, name));
    } catch (IOException e) {
      throw unreadable(name, e);
    }
  }

  /** UTF-8, or the UTF-16 with a byte-order mark that Windows PowerShell writes. */
  private static String decode(String name, byte[] bytes) {
    int mark = bytes.length < 2 ? 0 : ByteBuffer.wrap(bytes).getChar();
    Charset charset = mark == 0xFEFF || mark == 0xFFFE ? StandardCharsets.UTF_16 : UTF_8;
    CharBuffer decoded = CharBuffer.allocate(bytes.length);
    boolean broken = charset.newDecoder().decode(ByteBuffer.wrap(bytes), decoded, true).isError();
    String text = decoded.flip().toString();
    int stop = broken ? text.length() : text.indexOf('\0');
    if (stop >= 0) {
      throw new BadFileException(
          name, lineAt(text, stop), "this is not UTF-8 text; save the file as UTF-8");
    }
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  static int lineAt(String text, int offset) {
    return 1 + (int) text.chars().limit(offset).filter(character -> character == '\n').count();
  }

  private static BadFileException unreadable(String name, IOException cause) {
    return new BadFileException(name, "cannot be read: " + cause.getMessage());
  }
}
