package io.coxswain.cache;

import io.coxswain.cache.ChildDecoder.DecodedChild;
import io.coxswain.kube.ThreadOwner;
import io.coxswain.model.ChildKind;
import io.coxswain.model.Job;
import io.coxswain.model.JobKey;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.ObservedPod;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds the jobs and their children, as the watches and the responses to our own writes have shown
 * them. It remembers a write until the watch catches up, so that a pass never repeats the work of
 * the one before. The operator's event loop owns it.
 */
public final class JobCache {
  /** The job and the children of one job name. Children can arrive first, or outlive the job. */
  private static final class Entry {
    final JobKey key;
    final Map<String, DecodedChild> children = new HashMap<>(4);
    @Nullable Job job;

    Entry(JobKey key) {
      this.key = key;
    }

    boolean awaitsVerdictOn(ObservedPod pod) {
      return job != null
          && !job.isFinished()
          && !job.isUnmanaged()
          && pod.owner().equals(job.id().uid());
    }
  }

  private final ThreadOwner owner = new ThreadOwner();
  private final Consumer<ResourceEvent> publisher;
  private final Map<JobKey, Entry> byKey = new HashMap<>();

  /** Finds an entry by the UID of its job or of any of its children. */
  private final Map<String, Entry> byUid = new HashMap<>();

  private final PendingStatusWrites statusWrites = new PendingStatusWrites();
  private final SortedJobs sorted = new SortedJobs();
  private final JobsByNode byNode = new JobsByNode();

  /** The resourceVersion that the watch on each kind of child has reached. */
  private final Map<ChildKind, Long> watchedUpTo = new EnumMap<>(ChildKind.class);

  /**
   * The UIDs of the objects that have not changed since a list of their kind began. The list
   * overrides them even if its versions are lower, as they are after etcd has been restored.
   */
  private final Set<String> olderThanList = new HashSet<>();

  /**
   * Creates an empty cache.
   *
   * @param publisher is called for every change while it is being made, so it must not use the
   *     cache before it returns
   */
  public JobCache(Consumer<ResourceEvent> publisher) {
    this.publisher = publisher;
  }

  public PendingStatusWrites statusWrites() {
    return statusWrites;
  }

  public Optional<Job> job(JobKey key) {
    Entry entry = entryOf(key);
    return Optional.ofNullable(entry == null ? null : entry.job);
  }

  public Optional<Job> job(String uid) {
    Entry entry = entryOf(uid);
    return Optional.ofNullable(entry == null ? null : entry.job)
        .filter(job -> job.id().uid().equals(uid));
  }

  public Stream<Job> jobs() {
    return entries().map(entry -> entry.job).filter(Objects::nonNull);
  }

  /** Returns a view of the jobs by namespace, name and kind: all of them, or those after a key. */
  public Collection<Job> jobsAfter(@Nullable JobKey key) {
    assert owner.isCurrent();
    return sorted.after(key);
  }

  /** Returns the namespaces that have at least one job of each kind. */
  public Map<ResourceKind, Set<String>> namespacesByKind() {
    assert owner.isCurrent();
    return sorted.namespacesByKind();
  }

  public List<Job> jobsWithPodsOn(Set<String> nodes) {
    return byNode.on(nodes).flatMap(key -> job(key).stream()).toList();
  }

  /** Returns a job's children, with its deleted pods until {@link #forgetDeletedPods}. */
  public List<ChildResource> children(JobKey key) {
    Entry entry = entryOf(key);
    return entry == null
        ? List.of()
        : entry.children.values().stream().map(DecodedChild::child).toList();
  }

  /** Returns whether a job or a child has this UID. */
  public boolean contains(String uid) {
    return entryOf(uid) != null;
  }

  /** Stores a version of a job, unless the cache has a later one. */
  public void put(Job job) {
    Job before = job(job.id().key()).orElse(null);
    if (before == null || before.version() < job.version()) {
      replace(before, job);
    }
  }

  /**
   * Stores a job from a list or a watch. The job is decoded only if its version is needed, because
   * most watch events merely repeat our own status write.
   */
  void put(String uid, long version, boolean listed, Supplier<Job> decoder) {
    Job known = job(uid).orElse(null);
    if (known != null && known.version() == version) {
      olderThanList.remove(uid);
    } else if (known == null
        || known.version() < version
        || (listed && olderThanList.contains(uid))) {
      Job job = decoder.get();
      Job before = job(job.id().key()).orElse(null);
      if (listed && before != null && olderThanList.contains(before.id().uid())) {
        replace(before, job);
      } else {
        put(job);
      }
    }
  }

  /** Stores a child from a response, unless the watch is already past that version. */
  public void remember(DecodedChild found) {
    if (found.version() > watchedUpTo.getOrDefault(found.child().kind(), 0L)) {
      putChild(found, false);
    }
  }

  void putWatched(DecodedChild found) {
    watchedUpTo.put(found.child().kind(), found.version());
    putChild(found, true);
  }

  void putListed(DecodedChild found) {
    String uid = found.child().uid();
    Entry entry = olderThanList.contains(uid) ? entryOf(uid) : null;
    DecodedChild known = entry == null ? null : entry.children.get(uid);
    if (entry != null && known != null && known.version() > found.version()) {
      evict(entry, uid);
    }
    putChild(found, false);
  }

  /** Removes a job or a child. A pod's last state is kept until its job has a verdict on it. */
  public void remove(String uid) {
    Entry entry = entryOf(uid);
    if (entry == null) {
      return;
    }
    DecodedChild found = entry.children.get(uid);
    if (found == null) {
      removeJob(entry, false);
    } else if (found.child() instanceof ObservedPod pod && entry.awaitsVerdictOn(pod)) {
      store(entry.key, pod.asGone(), found.version());
    } else {
      evict(entry, uid);
      publishChildChange(entry, found.child());
    }
  }

  /** Removes and returns the jobs of a kind in namespaces that are no longer served. */
  List<Job> release(ResourceKind kind, Set<String> namespaces) {
    List<Job> jobs = jobsOf(kind).filter(job -> namespaces.contains(job.id().namespace())).toList();
    jobs.forEach(job -> removeJob(Objects.requireNonNull(entryOf(job.id().key())), true));
    return jobs;
  }

  /** Drops the last state of the deleted pods among these children. It publishes no event. */
  public void forgetDeletedPods(List<ChildResource> children) {
    for (ChildResource child : children) {
      Entry entry = child instanceof ObservedPod pod && pod.gone() ? entryOf(child.uid()) : null;
      if (entry != null) {
        evict(entry, child.uid());
      }
    }
  }

  void beginList(ResourceKind kind) {
    jobsOf(kind).forEach(job -> olderThanList.add(job.id().uid()));
  }

  void beginList(ChildKind kind) {
    childrenOf(kind).forEach(found -> olderThanList.add(found.child().uid()));
  }

  /** Ends a list of jobs, and removes those that it lacks, unless they are newer than the list. */
  void retain(ResourceKind kind, Set<String> listed, long listVersion) {
    jobsOf(kind)
        .filter(job -> !listed.contains(job.id().uid()))
        .filter(job -> job.version() <= listVersion || olderThanList.contains(job.id().uid()))
        .toList()
        .forEach(job -> remove(job.id().uid()));
  }

  /** Ends a list of children in the same way. */
  void retain(ChildKind kind, Set<String> listed, long listVersion) {
    watchedUpTo.put(kind, listVersion);
    childrenOf(kind)
        .filter(each -> !listed.contains(each.child().uid()))
        .filter(each -> each.version() <= listVersion || olderThanList.contains(each.child().uid()))
        .toList()
        .forEach(each -> remove(each.child().uid()));
  }

  private void replace(@Nullable Job before, Job job) {
    olderThanList.remove(job.id().uid());
    if (before != null && !before.id().equals(job.id())) {
      remove(before.id().uid());
      before = null;
    }
    Entry entry = byKey.computeIfAbsent(job.id().key(), Entry::new);
    entry.job = job;
    byUid.put(job.id().uid(), entry);
    sorted.put(job);
    if (job.isFinished() || job.isUnmanaged()) {
      forgetDeletedPods(children(entry.key));
    }
    publisher.accept(new JobChange(before, job));
  }

  private void removeJob(Entry entry, boolean released) {
    Job job = Objects.requireNonNull(entry.job);
    entry.job = null;
    sorted.remove(job);
    evict(entry, job.id().uid());
    forgetDeletedPods(children(entry.key));
    publisher.accept(new JobChange(job, null, released));
  }

  private void putChild(DecodedChild found, boolean fromWatch) {
    ChildResource child = found.child();
    Entry entry = entryOf(child.uid());
    DecodedChild known = entry == null ? null : entry.children.get(child.uid());
    if (known != null && known.version() > found.version()) {
      return;
    }
    if (known != null && !known.job().equals(found.job())) {
      remove(child.uid());
    }
    if (child instanceof ObservedPod pod) {
      ObservedPod seen = fromWatch ? pod.withStateAtDeletion() : pod;
      child =
          known != null && known.child() instanceof ObservedPod old ? seen.mergedWith(old) : seen;
    }
    store(found.job(), child, found.version());
  }

  /** A new version that changes nothing which the planner reads gives no event. */
  private void store(JobKey key, ChildResource child, long version) {
    Entry entry = byKey.computeIfAbsent(key, Entry::new);
    DecodedChild known = entry.children.get(child.uid());
    boolean same = known != null && known.child().equals(child);
    entry.children.put(
        child.uid(),
        new DecodedChild(entry.key, known != null && same ? known.child() : child, version));
    byUid.put(child.uid(), entry);
    byNode.replace(entry.key, known == null ? null : known.child(), child);
    olderThanList.remove(child.uid());
    if (!same) {
      publishChildChange(entry, child);
    }
  }

  /** A child without a job needs no event, because the job's own arrival will give one. */
  private void publishChildChange(Entry entry, ChildResource child) {
    if (entry.job != null) {
      publisher.accept(new ResourceEvent.ChildChange(entry.job.id(), child));
    }
  }

  private void evict(Entry entry, String uid) {
    byUid.remove(uid);
    olderThanList.remove(uid);
    DecodedChild removed = entry.children.remove(uid);
    byNode.replace(entry.key, removed == null ? null : removed.child(), null);
    if (entry.job == null && entry.children.isEmpty()) {
      byKey.remove(entry.key);
    }
  }

  private Stream<Job> jobsOf(ResourceKind kind) {
    return jobs().filter(job -> job.id().kind().equals(kind));
  }

  private Stream<DecodedChild> childrenOf(ChildKind kind) {
    return entries()
        .flatMap(entry -> entry.children.values().stream())
        .filter(found -> found.child().kind() == kind);
  }

  private Stream<Entry> entries() {
    assert owner.isCurrent();
    return byKey.values().stream();
  }

  private @Nullable Entry entryOf(JobKey key) {
    assert owner.isCurrent();
    return byKey.get(key);
  }

  private @Nullable Entry entryOf(String uid) {
    assert owner.isCurrent();
    return byUid.get(uid);
  }
}
