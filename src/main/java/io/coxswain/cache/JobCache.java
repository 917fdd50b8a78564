package io.coxswain.cache;

import io.coxswain.cache.ChildDecoder.Found;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.watch.ResourceHandler;
import io.coxswain.model.ChildKind;
import io.coxswain.model.Job;
import io.coxswain.model.JobKey;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.ObservedPod;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The jobs and their children, as the watches and our own writes have shown them. A write is
 * remembered until the watch has caught up with it, so a pass never repeats the one before.
 */
public final class JobCache {
  /** Hears of each change as it is made. */
  public interface Listener {
    /** The two are versions of one job. Null means that it is new to the cache, or gone. */
    void jobChanged(@Nullable Job before, @Nullable Job after);

    void childrenChanged(JobKey job);
  }

  /** All that bears one job's name. */
  private static final class Family {
    final JobKey key;
    final Map<String, Found> children = new HashMap<>(4);
    @Nullable Job job;

    Family(JobKey key) {
      this.key = key;
    }

    boolean awaitsVerdictOn(ObservedPod pod) {
      return job != null
          && !job.isFinished()
          && !job.isUnmanaged()
          && pod.owner().equals(job.id().uid());
    }
  }

  private final Map<JobKey, Family> families = new HashMap<>();
  private final Map<String, Family> byUid = new HashMap<>();
  private final Map<ChildKind, Long> watchedUpTo = new EnumMap<>(ChildKind.class);
  private final List<Listener> listeners = new ArrayList<>();

  /**
   * The UIDs of what has not changed since a list of its kind began. That list is the truth about
   * them even if its versions are lower, as they are after etcd has been restored.
   */
  private final Set<String> beforeList = new HashSet<>();

  public void listen(Listener listener) {
    listeners.add(listener);
  }

  public Optional<Job> job(JobKey key) {
    Family family = families.get(key);
    return Optional.ofNullable(family == null ? null : family.job);
  }

  public Optional<Job> job(String uid) {
    Family family = byUid.get(uid);
    return Optional.ofNullable(family == null ? null : family.job)
        .filter(job -> job.id().uid().equals(uid));
  }

  public Stream<Job> jobs() {
    return families.values().stream().map(family -> family.job).filter(Objects::nonNull);
  }

  /** Includes the job's pods that have gone, until they are {@link #forget forgotten}. */
  public List<ChildResource> children(JobKey key) {
    Family family = families.get(key);
    return family == null
        ? List.of()
        : family.children.values().stream().map(Found::child).toList();
  }

  public boolean holds(String uid) {
    return byUid.containsKey(uid);
  }

  public List<JobKey> jobsWithPodsOn(Set<String> nodes) {
    return families.values().stream()
        .filter(
            family ->
                family.children.values().stream()
                    .anyMatch(
                        found ->
                            found.child() instanceof ObservedPod pod && nodes.contains(pod.node())))
        .map(family -> family.key)
        .toList();
  }

  /** Takes a version of a job from a watch or from our own write, unless it has a later one. */
  public void put(Job job) {
    Job before = job(job.id().key()).orElse(null);
    if (before == null || before.version() < job.version()) {
      replace(before, job);
    }
  }

  /** As {@link ResourceHandler#beginList}, for one kind of job. */
  public void beginList(ResourceKind kind) {
    jobs()
        .filter(job -> job.id().kind().equals(kind))
        .forEach(job -> beforeList.add(job.id().uid()));
  }

  /**
   * Takes a job from a list or a watch. It is read only if it is news, since most events are the
   * echo of our own status write.
   */
  public void put(String uid, long version, boolean listed, Supplier<Job> reader) {
    Job known = job(uid).orElse(null);
    if (known != null && known.version() == version) {
      beforeList.remove(uid);
    } else if (known == null || known.version() < version || (listed && beforeList.contains(uid))) {
      Job job = reader.get();
      Job before = job(job.id().key()).orElse(null);
      if (listed && before != null && beforeList.contains(before.id().uid())) {
        replace(before, job);
      } else {
        put(job);
      }
    }
  }

  private void replace(@Nullable Job before, Job job) {
    beforeList.remove(job.id().uid());
    if (before != null && !before.id().equals(job.id())) {
      remove(before.id().uid());
      before = null;
    }
    Family family = families.computeIfAbsent(job.id().key(), Family::new);
    family.job = job;
    byUid.put(job.id().uid(), family);
    if (job.isFinished() || job.isUnmanaged()) {
      forget(children(family.key));
    }
    tell(before, job);
  }

  /** Takes a child from a watch. */
  void put(Found found, boolean witnessed) {
    ChildResource child = found.child();
    if (witnessed) {
      watchedUpTo.put(child.kind(), found.version());
    }
    Family family = byUid.get(child.uid());
    Found earlier = family == null ? null : family.children.get(child.uid());
    if (earlier != null && earlier.version() > found.version()) {
      return;
    }
    if (earlier != null && !earlier.job().equals(found.job())) {
      remove(child.uid());
    }
    if (child instanceof ObservedPod pod) {
      ObservedPod seen = witnessed ? pod.withStateAtDeletion() : pod;
      child =
          earlier != null && earlier.child() instanceof ObservedPod old
              ? seen.mergedWith(old)
              : seen;
    }
    store(found.job(), child, found.version());
  }

  /** Takes a child from a reply. If the watch is past it already, the watch knows better. */
  public void remember(Found found) {
    if (found.version() > watchedUpTo.getOrDefault(found.child().kind(), 0L)) {
      put(found, false);
    }
  }

  /** A job or a child is gone. A pod's last state stays until its job has passed a verdict. */
  public void remove(String uid) {
    Family family = byUid.get(uid);
    if (family == null) {
      return;
    }
    Found found = family.children.get(uid);
    if (found == null) {
      Job job = family.job;
      family.job = null;
      drop(family, uid);
      forget(children(family.key));
      tell(job, null);
    } else if (found.child() instanceof ObservedPod pod && family.awaitsVerdictOn(pod)) {
      store(family.key, pod.asGone(), found.version());
    } else {
      drop(family, uid);
      listeners.forEach(listener -> listener.childrenChanged(family.key));
    }
  }

  /** Lets go of those of these children that are pods which have gone. */
  public void forget(List<ChildResource> children) {
    for (ChildResource child : children) {
      Family family =
          child instanceof ObservedPod pod && pod.gone() ? byUid.get(child.uid()) : null;
      if (family != null) {
        drop(family, child.uid());
      }
    }
  }

  /** As {@link ResourceHandler#retain}, for one kind of job. */
  public void retain(ResourceKind kind, Set<String> uids, long version) {
    jobs()
        .filter(
            job ->
                job.id().kind().equals(kind)
                    && (job.version() <= version || beforeList.contains(job.id().uid()))
                    && !uids.contains(job.id().uid()))
        .toList()
        .forEach(job -> remove(job.id().uid()));
  }

  /** Feeds the cache with one kind of child. */
  public ResourceHandler sinkOf(ChildKind kind) {
    return new ResourceHandler() {
      @Override
      public void beginList() {
        all().forEach(found -> beforeList.add(found.child().uid()));
      }

      @Override
      public void put(JsonNode object, boolean witnessed) {
        ChildDecoder.read(kind, object)
            .ifPresentOrElse(found -> take(found, witnessed), () -> remove(ApiPaths.uidOf(object)));
      }

      private void take(Found found, boolean witnessed) {
        String uid = found.child().uid();
        Family family = !witnessed && beforeList.contains(uid) ? byUid.get(uid) : null;
        Found earlier = family == null ? null : family.children.get(uid);
        if (family != null && earlier != null && earlier.version() > found.version()) {
          drop(family, uid);
        }
        JobCache.this.put(found, witnessed);
      }

      private Stream<Found> all() {
        return families.values().stream()
            .flatMap(family -> family.children.values().stream())
            .filter(found -> found.child().kind() == kind);
      }

      @Override
      public void remove(String uid) {
        JobCache.this.remove(uid);
      }

      @Override
      public void retain(Set<String> uids, long version) {
        watchedUpTo.put(kind, version);
        all()
            .filter(found -> !uids.contains(found.child().uid()))
            .filter(found -> found.version() <= version || beforeList.contains(found.child().uid()))
            .toList()
            .forEach(found -> remove(found.child().uid()));
      }
    };
  }

  private void store(JobKey key, ChildResource child, long version) {
    Family family = families.computeIfAbsent(key, Family::new);
    Found earlier = family.children.get(child.uid());
    boolean same = earlier != null && earlier.child().equals(child);
    family.children.put(
        child.uid(),
        new Found(family.key, earlier != null && same ? earlier.child() : child, version));
    byUid.put(child.uid(), family);
    beforeList.remove(child.uid());
    if (!same) {
      listeners.forEach(listener -> listener.childrenChanged(family.key));
    }
  }

  private void drop(Family family, String uid) {
    byUid.remove(uid);
    beforeList.remove(uid);
    family.children.remove(uid);
    if (family.job == null && family.children.isEmpty()) {
      families.remove(family.key);
    }
  }

  private void tell(@Nullable Job before, @Nullable Job after) {
    listeners.forEach(listener -> listener.jobChanged(before, after));
  }
}
