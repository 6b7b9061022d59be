package dev.dovetail.engine.internal.channel.tcp;

import dev.dovetail.rendezvous.Rendezvous;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Keeps this rank's entry in the rendezvous for as long as it starts, and reads the others'. A
 * shutdown hook takes the entry back if the process is told to end meanwhile, hence the lock.
 */
final class RendezvousEntry implements AutoCloseable {
  private final Member self;
  private final Rendezvous.Meeting meeting;
  private final ReentrantLock lock = new ReentrantLock();
  private final Thread hook = new Thread(this::withdrawAtExit, "dovetail-rendezvous-exit");
  private Endpoint own;
  private boolean withdrawn;

  /** Takes ownership of the meeting. */
  RendezvousEntry(Member self, Rendezvous.Meeting meeting) {
    this.self = self;
    this.meeting = meeting;
    this.own = self.endpoint();
  }

  void open() throws IOException {
    Runtime.getRuntime().addShutdownHook(hook);
    publish();
  }

  boolean mayHoldLeftovers() {
    return meeting.mayHoldLeftovers();
  }

  /** Changes this rank's entry, which shows its readers that the rank is alive. */
  void republish() throws IOException {
    own = own.nextRevision();
    publish();
  }

  /** Returns the entries of those ranks that have one; empty stands for one that is unreadable. */
  Map<Integer, Optional<Endpoint>> read(Set<Integer> ranks) throws IOException {
    Set<Integer> wanted = new HashSet<>(ranks);
    wanted.add(self.rank());
    Map<Integer, Optional<Endpoint>> found = new HashMap<>();
    lock.lock();
    try {
      if (!withdrawn) {
        meeting.read(wanted).forEach((rank, entry) -> found.put(rank, Endpoint.parse(entry)));
      }
    } finally {
      lock.unlock();
    }
    Optional<Endpoint> mine = found.getOrDefault(self.rank(), Optional.empty());
    if (mine.isEmpty()) {
      publish();
    } else if (mine.get().incarnation() != own.incarnation()) {
      throw new IOException(
          "%s cannot start: another process (%s) claims the same rank; give each job its own DOVETAIL_JOB"
              .formatted(self, mine.get()));
    }
    found.keySet().retainAll(ranks);
    return found;
  }

  private void publish() throws IOException {
    lock.lock();
    try {
      if (!withdrawn) {
        meeting.publish(own.entry());
      }
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void close() {
    // A pending interrupt would abort the file operations that remove the entry.
    boolean interrupted = Thread.interrupted();
    lock.lock();
    try {
      withdraw();
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException exiting) {
      // The hook is already running, and will find nothing left to do.
    } finally {
      lock.unlock();
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void withdrawAtExit() {
    try {
      if (lock.tryLock(1, TimeUnit.SECONDS)) {
        try {
          withdraw();
        } finally {
          lock.unlock();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void withdraw() {
    if (withdrawn) {
      return;
    }
    withdrawn = true;
    try {
      meeting.close();
    } catch (IOException | RuntimeException e) {
      System.getLogger(RendezvousEntry.class.getName())
          .log(System.Logger.Level.WARNING, self + " left a harmless rendezvous entry: " + e);
    }
  }
}
