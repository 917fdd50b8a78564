package io.coxswain.cli.manifest;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * The text of a file of at most 8 MiB, in UTF-8 or in UTF-16 with a byte-order mark. The methods
 * that read one throw {@link BadFileException}.
 *
 * @param name what messages call the file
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
      return decode(name, bytes);
    } catch (IOException e) {
      throw unreadable(name, e);
    }
  }

  /** Reads a file that a command line names, where {@code -} means standard input. */
  public static TextFile readArgument(Path file) {
    return file.toString().equals("-") ? read("stdin", System.in) : read(file);
  }

  /** Reads a file from the jar, such as {@code k8s/examples/tfjob-train.yaml}. */
  public static TextFile bundled(String name) {
    try (InputStream content = TextFile.class.getResourceAsStream("/" + name)) {
      return read(name, Objects.requireNonNull(content, name));
    } catch (IOException e) {
      throw unreadable(name, e);
    }
  }

  int lineAt(int offset) {
    return 1 + (int) text.chars().limit(offset).filter(character -> character == '\n').count();
  }

  /** Returns an error that names the line of the character at this offset. */
  public BadFileException errorAt(int offset, String message) {
    return new BadFileException(name, lineAt(offset), message);
  }

  private static TextFile decode(String name, byte[] bytes) throws IOException {
    CharBuffer decoded = CharBuffer.allocate(bytes.length + 1);
    try (Reader reader = new UnicodeReader(new ByteArrayInputStream(bytes))) {
      while (reader.read(decoded) >= 0) {}
      decoded.flip();
    } catch (CharacterCodingException e) {
      // The buffer holds the text before the bad byte and then NULs, which are reported below.
      decoded.clear();
    }
    TextFile file = new TextFile(name, decoded.toString());
    int nul = file.text().indexOf('\0');
    if (nul >= 0) {
      throw file.errorAt(nul, "this is not UTF-8 text; save the file as UTF-8");
    }
    return file;
  }

  private static BadFileException unreadable(String name, IOException cause) {
    return new BadFileException(name, "cannot be read: " + cause.getMessage());
  }
}
