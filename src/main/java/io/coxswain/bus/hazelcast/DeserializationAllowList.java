package io.coxswain.bus.hazelcast;

import com.hazelcast.config.ClassFilter;
import com.hazelcast.config.Config;
import com.hazelcast.config.JavaSerializationFilterConfig;

/**
 * The classes that a Hazelcast peer, which nobody has authenticated, may have us build. Members
 * exchange only Hazelcast's own messages and exceptions, and Vert.x's subscriptions.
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

  /** Other people's libraries, inside Hazelcast's jar. */
  private static final ClassFilter REFUSED =
      new ClassFilter().addPrefixes("com.hazelcast.shaded.", "com.hazelcast.org.");

  private DeserializationAllowList() {
    super(DeserializationAllowList.class.getClassLoader());
  }

  static void restrict(Config config) {
    config
        .getSerializationConfig()
        .setJavaSerializationFilterConfig(
            new JavaSerializationFilterConfig()
                .setDefaultsDisabled(true)
                .setWhitelist(ALLOWED)
                .setBlacklist(REFUSED));
    // Compact serialization heeds no filter, and builds by reflection any class that it can load.
    config.setClassLoader(new DeserializationAllowList());
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    Class<?> found = super.loadClass(name, resolve);
    if (!ALLOWED.isListed(name) || REFUSED.isListed(name)) {
      // Told that it was not found, Hazelcast would ask another loader.
      throw new SecurityException(name + " is not for members of the event bus to name");
    }
    return found;
  }
}
