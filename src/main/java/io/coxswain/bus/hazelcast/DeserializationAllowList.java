package io.coxswain.bus.hazelcast;

import com.hazelcast.config.ClassFilter;
import com.hazelcast.config.Config;
import com.hazelcast.config.JavaSerializationFilterConfig;

/**
 * Limits the classes that Hazelcast deserializes, because its peers are not authenticated. Members
 * need to exchange only Hazelcast's own messages and exceptions, and Vert.x's subscriptions.
 */
final class DeserializationAllowList extends ClassLoader {
  private static final ClassFilter ALLOWED =
      new ClassFilter()
          .addPackages("java.lang", "io.vertx.spi.cluster.hazelcast.impl")
          .addPrefixes("com.hazelcast.")
          .addClasses(
              "[Ljava.lang.StackTraceElement;",
              "java.util.ArrayList",
              "java.util.Collections$EmptyList",
              "java.util.Collections$UnmodifiableCollection",
              "java.util.Collections$UnmodifiableList");

  /** Third-party libraries that are shaded into Hazelcast's jar. */
  private static final ClassFilter DENIED =
      new ClassFilter().addPrefixes("com.hazelcast.shaded.", "com.hazelcast.org.");

  private DeserializationAllowList() {
    super(DeserializationAllowList.class.getClassLoader());
  }

  static void applyTo(Config config) {
    config
        .getSerializationConfig()
        .setJavaSerializationFilterConfig(
            new JavaSerializationFilterConfig()
                .setDefaultsDisabled(true)
                .setWhitelist(ALLOWED)
                .setBlacklist(DENIED));
    // Compact serialization ignores that filter, and instantiates by reflection any class that it
    // can load. So the class loader has to enforce the list too.
    config.setClassLoader(new DeserializationAllowList());
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    Class<?> found = super.loadClass(name, resolve);
    if (!ALLOWED.isListed(name) || DENIED.isListed(name)) {
      // After a ClassNotFoundException, Hazelcast would try another class loader.
      throw new SecurityException(name + " is not for members of the event bus to name");
    }
    return found;
  }
}
