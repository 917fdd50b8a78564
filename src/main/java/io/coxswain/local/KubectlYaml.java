package io.coxswain.local;

import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;

/** YAML as kubectl reads it: {@code 0755} is octal, {@code yes} is true, and a date is text. */
final class KubectlYaml {
  private static final int MAX_DEPTH = 100;
  private static final int MAX_ALIASES = 1_000;

  private long sizeLeft;

  private KubectlYaml(int maxSize) {
    this.sizeLeft = maxSize;
  }

  /** The documents that are not empty. Together they may expand to about so many characters. */
  static List<Object> documents(InputStream content, int maxSize) {
    LoaderOptions options = new LoaderOptions();
    options.setAllowDuplicateKeys(false);
    options.setCodePointLimit(maxSize);
    options.setNestingDepthLimit(MAX_DEPTH);
    options.setMaxAliasesForCollections(MAX_ALIASES);
    DumperOptions unused = new DumperOptions();
    Yaml yaml =
        new Yaml(
            new SafeConstructor(options), new Representer(unused), unused, options, new Scalars());
    KubectlYaml budget = new KubectlYaml(maxSize);
    List<Object> documents = new ArrayList<>();
    for (Object document : yaml.loadAll(content)) {
      if (document != null) {
        budget.spend(document, 0);
        documents.add(document);
      }
    }
    return documents;
  }

  /** A few aliases can stand for a value too large to write out, or for one that holds itself. */
  private void spend(@Nullable Object value, int depth) {
    sizeLeft -= value instanceof String text ? text.length() + 1 : 1;
    if (sizeLeft < 0 || depth > MAX_DEPTH) {
      throw new YAMLException("its aliases expand to too much");
    }
    if (value instanceof Map<?, ?> map) {
      map.forEach(
          (key, entry) -> {
            if (key == null || key instanceof Map || key instanceof List) {
              throw new YAMLException("a key is not text; quote any value that starts with {{");
            }
            spend(key, depth + 1);
            spend(entry, depth + 1);
          });
    } else if (value instanceof Iterable<?> items) {
      items.forEach(item -> spend(item, depth + 1));
    }
  }

  /** YAML 1.1, without its timestamps and its numbers in base 60. */
  private static final class Scalars extends Resolver {
    @Override
    public void addImplicitResolver(Tag tag, Pattern pattern, String first, int limit) {
      if (tag.equals(Tag.INT) || tag.equals(Tag.FLOAT)) {
        super.addImplicitResolver(tag, Pattern.compile("(?!.*:)" + pattern), first, limit);
      } else if (!tag.equals(Tag.TIMESTAMP)) {
        super.addImplicitResolver(tag, pattern, first, limit);
      }
    }
  }
}
